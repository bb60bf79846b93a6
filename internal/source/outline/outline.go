// Package outline reads the structure of a repository's files into one kind of tree, whatever
// their syntax: YAML, JSON, templates of those, Terraform, and helm commands in scripts. YAML
// inside a string or a heredoc becomes part of the tree around it.
//
// An outline is for finding things. What cannot be read is left out, and nothing is evaluated.
package outline

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Masked stands for a template's action in a value.
const Masked = "$TEMPLATE"

// wholeFile is the size up to which documents that do not mention Karpenter are read as well.
const wholeFile = 1 << 20

// A File is a file's text and the trees in it. Each node has its line in the file.
type File struct {
	Path, Text string
	Roots      []*manifest.Node
	// Broken holds the documents that could not be read, templates aside.
	Broken []Broken

	lines []string
	// starts has the offset of each line, and then of the file's end.
	starts []int
	// documents, ranges and spans lead from a node back to its text: a YAML document's root, an
	// entry of an HCL object, and a key or string in HCL or in a command.
	documents map[*manifest.Node]document
	ranges    map[*manifest.Node]hcl.Range
	spans     map[place]span
}

// A Broken document is text that has no outline, and the problem with it.
type Broken struct {
	Text    string
	Problem finding.Finding
}

// A block is whole lines of a file that hold YAML, without the margin that they share.
type block struct {
	line         int
	margin, text string
}

// A document is one of a block's objects. The zero document has no lines of its own in the file.
type document struct {
	block *block
	index int
	// text is what was parsed, from line on.
	text string
	line int
	// editable says that it can be printed again: it is no template, and has no key twice.
	editable bool
}

// Read outlines a file. The syntax is taken from its name.
func Read(name, text string) *File {
	f := &File{
		Path: name, Text: text, lines: slices.Collect(strings.Lines(text)),
		documents: map[*manifest.Node]document{}, ranges: map[*manifest.Node]hcl.Range{}, spans: map[place]span{},
		starts: []int{0},
	}
	for i, line := range f.lines {
		f.starts = append(f.starts, f.starts[i]+len(line))
	}
	switch {
	case isHCL(name):
		f.Roots = f.readHCL()
	case IsYAML(name):
		f.Roots = f.readYAML(block{line: 1, text: text}, true)
	}
	f.Roots = append(f.Roots, f.readCommands()...)
	return f
}

func isHCL(name string) bool {
	return slices.Contains([]string{".tf", ".tfvars", ".tofu", ".hcl"}, strings.ToLower(path.Ext(name)))
}

var yamlName = regexp.MustCompile(`(?i)\.(ya?ml|json)(\.\w+)?$|\.(tpl|tmpl|gotmpl|tftpl|j2)$|(^|/)Kustomization$`)

// IsYAML reports whether a file is named as YAML or JSON, or as a template that may hold them.
func IsYAML(name string) bool {
	return yamlName.MatchString(name)
}

// IsProse reports whether a file is documentation, which no program acts on.
func IsProse(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(name)))
}

// Maps yields every map in the file, parents first, each with the nodes above it from its root down.
func (f *File) Maps() iter.Seq2[*manifest.Node, []*manifest.Node] {
	return func(yield func(*manifest.Node, []*manifest.Node) bool) {
		var visit func(nodes, above []*manifest.Node) bool
		visit = func(nodes, above []*manifest.Node) bool {
			for _, n := range nodes {
				if n.Is(manifest.Map) && !yield(n, above) || len(n.Children) > 0 && !visit(n.Children, append(slices.Clip(above), n)) {
					return false
				}
			}
			return true
		}
		visit(f.Roots, nil)
	}
}

// Flatten returns a node itself or, for a list, its items at any depth.
func Flatten(n *manifest.Node) []*manifest.Node {
	if !n.Is(manifest.List) {
		return slices.DeleteFunc([]*manifest.Node{n}, func(n *manifest.Node) bool { return !n.Exists() })
	}
	var items []*manifest.Node
	for _, item := range n.Children {
		items = append(items, Flatten(item)...)
	}
	return items
}

func (f *File) at(line int) finding.Position {
	return finding.Position{File: f.Path, Line: line}
}

func (f *File) readYAML(b block, verbatim bool) []*manifest.Node {
	var roots []*manifest.Node
	for index, o := range manifest.ParseText(b.text, f.at(b.line)).Objects {
		if len(b.text) <= wholeFile {
			o.Parsed()
		}
		text, _ := o.YAML() // an object that was not edited gives its own text
		root, editable := o.Root, o.Problem == nil && len(o.Repeats) == 0
		source := document{block: &b, index: index, text: text, line: o.Line, editable: editable}
		if o.Problem != nil {
			source.text = MaskTemplate(text)
			if masked := manifest.ParseText(source.text, o.Position).Objects; len(masked) > 0 {
				root = masked[0].Parsed().Root
			}
			if root == nil && b.line == 1 && !strings.Contains(text, "{{") {
				f.Broken = append(f.Broken, Broken{text, *o.Problem})
			}
		}
		if !verbatim {
			source = document{}
		}
		if root.Is(manifest.Map) || root.Is(manifest.List) {
			f.expandAllInline(root)
			f.documents[root], roots = source, append(roots, root)
		}
	}
	return roots
}

var (
	action     = regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}|[$%]\{.*?\}`)
	actionLine = regexp.MustCompile(`(?m)^[ \t]*(?:\$TEMPLATE[ \t]*)+\r?$`)
)

// MaskTemplate makes a template readable as YAML, with every line in its place.
func MaskTemplate(template string) string {
	masked := action.ReplaceAllStringFunc(template, func(a string) string {
		return Masked + strings.Repeat("\n", strings.Count(a, "\n"))
	})
	return actionLine.ReplaceAllString(masked, "")
}

func (f *File) expandAllInline(n *manifest.Node) {
	for _, child := range n.Children {
		f.expandAllInline(child)
	}
	if n.Is(manifest.String) {
		f.expandInline(n)
	}
}

// expandInline replaces a string by the YAML in it, if that is what it holds. A single line counts only as
// a map in braces, and under the keys that Argo CD has for a chart's values.
func (f *File) expandInline(n *manifest.Node) {
	inBraces := (n.Key == "values" || n.Key == "string") && strings.HasPrefix(n.Value, "{") && !strings.HasPrefix(n.Value, "{{")
	if !strings.Contains(n.Value, "\n") && !inBraces || !strings.Contains(n.Value, ":") {
		return
	}
	b, verbatim := f.blockAt(n.Line+1, n.Value)
	roots := f.readYAML(b, verbatim)
	if len(roots) == 0 {
		return
	}
	n.Kind, n.Value, n.Children = manifest.List, "", roots
	if !verbatim {
		for _, inner := range n.Walk() {
			inner.Position = n.Position
		}
	}
}

// blockAt looks for a string's lines in the file, where a literal block or a heredoc has them.
func (f *File) blockAt(line int, value string) (b block, verbatim bool) {
	wanted := slices.Collect(strings.Lines(value))
	if line < 1 || line-1+len(wanted) > len(f.lines) {
		return block{line: line, text: value}, false
	}
	b.line = line
	var text strings.Builder
	found := false
	for i, want := range wanted {
		have := f.lines[line-1+i]
		if strings.TrimSpace(want) != "" {
			margin, ok := strings.CutSuffix(strings.TrimRight(have, "\r\n"), strings.TrimRight(want, "\r\n"))
			if !ok || strings.TrimSpace(margin) != "" || found && margin != b.margin {
				return block{line: line, text: value}, false
			}
			b.margin, found = margin, true
		}
		text.WriteString(strings.TrimPrefix(have, b.margin))
	}
	b.text = text.String()
	return b, true
}
