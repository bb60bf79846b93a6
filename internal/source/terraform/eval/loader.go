package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// Files are a repository's. A name has slashes, and starts at the top of the repository.
type Files struct {
	// Names lists them all.
	Names []string
	// Read gives fs.ErrNotExist for a file that is absent, and another error for one that it may not read.
	Read func(name string) (string, error)
	// Named are those that the user gave. Where another declares the same block, they win.
	Named []string
	// Path is what a finding calls a file.
	Path func(name string) string
}

// A Loader parses each file once, for all the root modules of a repository.
type Loader struct {
	files   Files
	own     map[string]ownFunction
	library map[string]function.Function
	// folders holds the names of the files in each folder, and sources the text of each parsed file by its path.
	folders   map[string][]string
	sources   map[string]string
	bodies    map[string]parsed
	modules   map[string]*Module
	templates map[templateKey]parsedTemplate
	// outputs holds what outputBasis has found, by unit and output.
	outputs map[[2]string]string
}

// A Problem is why a file cannot be parsed.
type Problem struct {
	At   finding.Position
	Text string
}

type parsed struct {
	body    *hclsyntax.Body
	problem *Problem
}

type templateKey struct {
	text  string
	start finding.Position
}

type parsedTemplate struct {
	expression hclsyntax.Expression
	problem    *Problem
}

// NewLoader reads nothing yet.
func NewLoader(files Files) *Loader {
	files.Names = slices.Sorted(slices.Values(files.Names))
	l := &Loader{
		files: files, own: ownFunctions(), library: library(), folders: map[string][]string{}, sources: map[string]string{},
		bodies: map[string]parsed{}, modules: map[string]*Module{}, templates: map[templateKey]parsedTemplate{},
		outputs: map[[2]string]string{},
	}
	for _, name := range files.Names {
		l.folders[path.Dir(name)] = append(l.folders[path.Dir(name)], name)
	}
	return l
}

// In returns the files of one folder, in order.
func (l *Loader) In(dir string) []string { return l.folders[dir] }

func (l *Loader) has(name string) bool {
	_, found := slices.BinarySearch(l.files.Names, name)
	return found
}

// below returns the files at any depth of a folder.
func (l *Loader) below(dir string) []string {
	if dir == "." {
		return l.files.Names
	}
	start, _ := slices.BinarySearch(l.files.Names, dir+"/")
	end, _ := slices.BinarySearch(l.files.Names, dir+"0") // the character after the slash
	return l.files.Names[start:end]
}

func (l *Loader) read(name string) (string, error) { return l.files.Read(name) }

// body parses a file. One with a problem still has the blocks that could be read.
func (l *Loader) body(name string) (*hclsyntax.Body, *Problem) {
	p, done := l.bodies[name]
	if !done {
		text, err := l.read(name)
		if err != nil {
			p = parsed{&hclsyntax.Body{}, &Problem{finding.Position{File: l.files.Path(name)}, "The file is not read: " + err.Error() + "."}}
		} else {
			p = l.parse(name, text)
		}
		l.bodies[name] = p
	}
	return p.body, p.problem
}

func (l *Loader) parse(name, text string) parsed {
	start := finding.Position{File: l.files.Path(name), Line: 1}
	if problem := tooDeep(text, start); problem != nil {
		return parsed{&hclsyntax.Body{}, problem}
	}
	if path.Ext(name) == ".json" {
		return parseJSON(text, start, strings.HasSuffix(name, ".tfvars.json"))
	}
	l.sources[start.File] = text
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), start.File, hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body) // it is never another type
	return parsed{body, problemOf(diagnostics, start)}
}

func (l *Loader) template(text string, start finding.Position) (hclsyntax.Expression, *Problem) {
	p, done := l.templates[templateKey{text, start}]
	if done {
		return p.expression, p.problem
	}
	if p.problem = tooDeep(text, start); p.problem == nil {
		var diagnostics hcl.Diagnostics
		p.expression, diagnostics = hclsyntax.ParseTemplate([]byte(text), start.File, hcl.Pos{Line: start.Line, Column: 1})
		p.problem = problemOf(diagnostics, start)
	}
	if _, isKnown := l.sources[start.File]; !isKnown {
		l.sources[start.File] = text
	}
	l.templates[templateKey{text, start}] = p
	return p.expression, p.problem
}

func problemOf(diagnostics hcl.Diagnostics, at finding.Position) *Problem {
	if !diagnostics.HasErrors() {
		return nil
	}
	if subject := diagnostics[0].Subject; subject != nil {
		at = positionOf(*subject)
	}
	return &Problem{at, "This is not valid HCL: " + diagnostics[0].Summary + "."}
}

// tooDeep keeps a file from HCL's parser.
func tooDeep(text string, at finding.Position) *Problem {
	if len(text) > maxText {
		return &Problem{at, "The file is larger than the limit of 4 MiB."}
	}
	if terraform.IsTooDeep(text) {
		return &Problem{at, terraform.TooDeep + "."}
	}
	return nil
}
