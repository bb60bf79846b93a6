package outline

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The edits return the file's new text, or its old text where the syntax allows no safe edit.
// They leave the outline as it is, so the new text has to be read again before the next one.

// Respell replaces a name, on the line of the node that holds it.
func (f *File) Respell(n *manifest.Node, old, name string) string {
	lines := slices.Clone(f.lines)
	lines[n.Line-1] = strings.Replace(lines[n.Line-1], old, name, 1)
	return strings.Join(lines, "")
}

// Hoist moves an entry out of its map, to stand just before that map under the given key.
// With no key it removes the entry. A map that is left empty goes.
func (f *File) Hoist(entry *manifest.Node, key string) string {
	var chain []*manifest.Node
	for m, above := range f.Maps() {
		if slices.Contains(m.Children, entry) {
			chain = slices.Concat(above, []*manifest.Node{m, entry})
		}
	}
	for i, n := range slices.Backward(chain) {
		if d, ok := f.documents[n]; ok {
			return f.hoistYAML(d, chain[i:], key)
		}
	}
	if len(chain) < 3 || key == "" {
		return f.Text
	}
	return f.hoistHCL(chain[len(chain)-2], entry, key)
}

// hoistYAML edits a fresh reading of the document, since the outline's tree has grafts in it.
func (f *File) hoistYAML(d document, chain []*manifest.Node, key string) string {
	if d.text == "" || len(chain) < 3 {
		return f.Text
	}
	file := manifest.ParseText(d.text, f.at(d.line))
	objects := slices.Clone(file.Objects)
	objects[d.index] = objects[d.index].Parsed().Edit()
	outer := objects[d.index].Root
	for i := range len(chain) - 3 {
		outer = outer.Children[slices.Index(chain[i].Children, chain[i+1])]
	}
	inner, old := outer.Get(chain[len(chain)-2].Key), chain[len(chain)-1].Key
	switch index := slices.Index(outer.Children, inner); {
	case key == "":
		inner.Remove(old)
		outer.RemoveFunc(func(n *manifest.Node) bool { return n == inner && n.Empty() })
	case len(inner.Children) == 1: // the last entry takes the map's place and its comments
		outer.Children[index] = inner.Take(old).Named(key).Succeed(inner)
	default:
		outer.SetAt(index, key, inner.Take(old))
	}
	data, err := file.Rewrite(objects)
	if err != nil {
		return f.Text // the printer could not vouch for its text, so the entry stays and is reported
	}
	var edited []string
	for line := range strings.Lines(string(data)) {
		if strings.TrimSpace(line) != "" {
			line = d.margin + line
		}
		edited = append(edited, line)
	}
	end := d.line - 1 + len(slices.Collect(strings.Lines(d.text)))
	return strings.Join(slices.Concat(f.lines[:d.line-1], edited, f.lines[end:]), "")
}

// hoistHCL moves lines, so the entry must have its lines to itself.
func (f *File) hoistHCL(inner, entry *manifest.Node, key string) string {
	outer, own := f.ranges[inner], f.ranges[entry]
	shares := func(other *manifest.Node) bool {
		return other != entry && f.ranges[other].Start.Line <= own.End.Line && f.ranges[other].End.Line >= own.Start.Line
	}
	if own.Start.Line <= outer.Start.Line || own.End.Line >= outer.End.Line || slices.ContainsFunc(inner.Children, shares) ||
		!strings.HasPrefix(strings.TrimSpace(f.lines[outer.Start.Line-1]), strings.Fields(f.source(outer))[0]) {
		return f.Text
	}
	open, first, end, closing := outer.Start.Line-1, own.Start.Line-1, own.End.Line, outer.End.Line-1
	moved := slices.Clone(f.lines[first:end])
	moved[0] = strings.Replace(moved[0], entry.Key, key, 1)
	for isComment(f.lines[first-1]) {
		first--
		moved = slices.Insert(moved, 0, f.lines[first])
	}
	for i, line := range moved {
		if rest, ok := strings.CutPrefix(line, indentation(f.lines[own.Start.Line-1])); ok {
			moved[i] = indentation(f.lines[open]) + rest
		}
	}
	rest := slices.Concat(f.lines[open:first], f.lines[end:closing+1])
	if _, value, _ := strings.Cut(strings.Join(rest, ""), "{"); strings.Trim(value, " \t\r\n,") == "}" {
		rest = nil
	}
	text := strings.Join(slices.Concat(f.lines[:open], moved, rest, f.lines[closing+1:]), "")
	// A file that passed terraform fmt still has to.
	if string(hclwrite.Format([]byte(f.Text))) == f.Text {
		return string(hclwrite.Format([]byte(text)))
	}
	return text
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}
