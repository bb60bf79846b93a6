package deliver

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Parameter is one value in the syntax of Helm's --set: commas split it, and a backslash escapes.
type Parameter struct {
	Name, Value string
	// IsString is --set-string.
	IsString bool
	finding.Position
}

// Literal escapes a text, so that as a Parameter's value it is neither split nor read as a list.
func Literal(text string) string {
	return strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`).Replace(text)
}

func assignments(parameters []Parameter) (set, setString []string) {
	for _, p := range parameters {
		if p.IsString {
			setString = append(setString, p.Name+"="+p.Value)
		} else {
			set = append(set, p.Name+"="+p.Value)
		}
	}
	return set, setString
}

type parsedFile struct {
	documents []*manifest.Node
	problem   *finding.Finding
}

// documents returns the shared, parsed documents of a file, or why it cannot be read.
func (b *Builder) documents(t Tree, name string) ([]*manifest.Node, *finding.Finding) {
	parsed := b.parsed.get(name, func() parsedFile {
		text, ok := t.Read(name)
		if !ok {
			return parsedFile{problem: new(finding.BuildFailed.New(fmt.Sprintf("The repository has no file %s.", t.Relative(name)), ""))}
		}
		documents, problem := ParseValues(text, finding.Position{File: name, Line: 1})
		return parsedFile{documents, problem}
	})
	return parsed.documents, parsed.problem
}

// ParseValues reads YAML that starts at a position, within the limits on input. Helm merges the documents in order.
func ParseValues(text string, start finding.Position) ([]*manifest.Node, *finding.Finding) {
	if past := new(manifest.Budget).AdmitAll(start.File, text); past != nil {
		return nil, past
	}
	var documents []*manifest.Node
	for _, o := range manifest.ParseText(text, start).Objects {
		if o.Parsed().Problem != nil {
			return nil, o.Problem
		}
		if o.Root != nil {
			documents = append(documents, o.Root)
		}
	}
	return documents, nil
}

// AddValuesFile adds a file's values to a release. One that cannot be read leaves the release partial, and is
// returned as a finding, which the reader adds to the app if the release matters.
func (b *Builder) AddValuesFile(app *cluster.App, r *Release, t Tree, name string) *finding.Finding {
	documents, problem := b.documents(t, name)
	if problem != nil {
		r.IsPartial = true
		f := *problem
		if f.File == "" {
			f.Position, f.Fix = r.Position, "Correct the path of the values file."
		}
		return &f
	}
	b.Claim(app, t, Reach{Files: []string{name}})
	r.Values = append(r.Values, documents...)
	return nil
}

// Merge returns a new map that has the layers merged as Helm does it: maps merge, and all else is replaced.
// A null stays, since it removes one of the chart's defaults. Layers that are no maps are left out.
func Merge(layers ...*manifest.Node) *manifest.Node {
	merged := manifest.NewMap()
	for _, layer := range layers {
		mergeInto(merged, layer)
	}
	return merged
}

func mergeInto(into, layer *manifest.Node) {
	for _, entry := range layer.Entries() {
		if old := into.Get(entry.Key); old.Is(manifest.Map) && entry.Is(manifest.Map) {
			mergeInto(old, entry)
		} else {
			into.Set(entry.Key, entry.Bare()).Position = entry.Position
		}
	}
}

// AllValues returns the release's values merged, with its parameters set in them.
func (r Release) AllValues() *manifest.Node {
	return withParameters(Merge(r.Values...), r.Parameters)
}

// withParameters returns a copy of some values with the parameters set in it. Helm sets the strings last.
func withParameters(values *manifest.Node, parameters []Parameter) *manifest.Node {
	values = Merge(values)
	for _, isString := range []bool{false, true} {
		for _, p := range parameters {
			if p.IsString == isString {
				p.setIn(values)
			}
		}
	}
	return values
}

var (
	// assignment captures the name and the value of one part of a --set.
	assignment = regexp.MustCompile(`(?s)((?:\\.|[^\\=,])+)=(\{(?:\\.|[^\\}])*\}|(?:\\.|[^\\,])*)`)
	nameStep   = regexp.MustCompile(`(?s)\[(\d{1,4})\]|((?:\\.|[^\\.\[])+)`)
	listItem   = regexp.MustCompile(`(?s)(?:\\.|[^\\,])+`)
	escaped    = regexp.MustCompile(`(?s)\\(.)`)
)

func (p Parameter) setIn(values *manifest.Node) {
	for _, parts := range assignment.FindAllStringSubmatch(p.Name+"="+p.Value, -1) {
		steps := nameStep.FindAllStringSubmatch(parts[1], -1)
		parent := values
		for i, step := range steps {
			child := p.value(parts[2])
			if isLast := i == len(steps)-1; !isLast {
				child = manifest.NewMap()
				if steps[i+1][1] != "" {
					child = manifest.NewList()
				}
			}
			parent = p.place(parent, step, child, i < len(steps)-1)
		}
	}
}

// place puts a child at one step of a name, and returns it. On the way down, one of the same kind that is there already stays.
func (p Parameter) place(parent *manifest.Node, step []string, child *manifest.Node, isOnTheWay bool) *manifest.Node {
	key := escaped.ReplaceAllString(step[1]+step[2], "$1")
	if old := parent.Get(key); isOnTheWay && old.Is(child.Kind) {
		return old
	}
	if index, _ := strconv.Atoi(step[1]); parent.Is(manifest.List) {
		for len(parent.Children) <= index {
			parent.Append(&manifest.Node{})
		}
		parent.Children[index] = child
	} else {
		parent.Set(key, child)
	}
	child.Position = p.Position
	return child
}

func (p Parameter) value(text string) *manifest.Node {
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return p.scalar(text)
	}
	list := manifest.NewList()
	for _, item := range listItem.FindAllString(text[1:len(text)-1], -1) {
		list.Append(p.scalar(item))
		list.Children[len(list.Children)-1].Position = p.Position
	}
	return list
}

func (p Parameter) scalar(text string) *manifest.Node {
	text = escaped.ReplaceAllString(text, "$1")
	number, err := strconv.ParseInt(text, 10, 64)
	switch lower := strings.ToLower(text); {
	case p.IsString:
	case lower == "true" || lower == "false":
		return manifest.NewBool(lower == "true")
	case lower == "null":
		return &manifest.Node{}
	case err == nil && (text == "0" || text[0] != '0'):
		return manifest.NewInt(number)
	}
	return manifest.NewString(text)
}
