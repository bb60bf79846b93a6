package outline

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// hoistYAML gives one splice for each block, from the steps for each document's root.
func (f *File) hoistYAML(byRoot map[*manifest.Node][]step) []splice {
	byBlock := map[*block][]step{}
	for root, steps := range byRoot {
		if d := f.documents[root]; d.editable {
			byBlock[d.block] = append(byBlock[d.block], steps...)
		}
	}
	var splices []splice
	for b, steps := range byBlock {
		// The parsed file has its inline YAML expanded, so a fresh reading is edited.
		file := manifest.ParseText(b.text, f.at(b.line))
		objects := slices.Clone(file.Objects)
		for _, s := range steps {
			root, rest := f.documentOf(s.path)
			index := f.documents[root].index
			if !objects[index].Edited() {
				objects[index] = objects[index].Parsed().Edit()
			}
			s.change(descend(objects[index].Root, rest))
		}
		data, err := file.Rewrite(objects)
		if err != nil {
			continue // the printer could not vouch for its text, so the entries stay and are reported
		}
		var text strings.Builder
		for line := range strings.Lines(string(data)) {
			if strings.TrimSpace(line) != "" {
				text.WriteString(b.margin)
			}
			text.WriteString(line)
		}
		end := b.line - 1 + len(slices.Collect(strings.Lines(b.text)))
		splices = append(splices, splice{span{f.starts[b.line-1], f.starts[end]}, text.String(), steps})
	}
	return splices
}

// hoistHCL moves lines, so the entry must have its lines to itself.
func (f *File) hoistHCL(s step) []splice {
	inner := descend(manifest.NewList(f.Roots...), s.path).Get(s.from)
	entry := inner.Get(s.Old)
	outer, own := f.ranges[inner], f.ranges[entry]
	shares := func(other *manifest.Node) bool {
		return other != entry && f.ranges[other].Start.Line <= own.End.Line && f.ranges[other].End.Line >= own.Start.Line
	}
	if s.New == "" || own.Start.Line <= outer.Start.Line || own.End.Line >= outer.End.Line || slices.ContainsFunc(inner.Children, shares) ||
		strings.TrimSpace(f.Text[f.starts[outer.Start.Line-1]:outer.Start.Byte]) != "" {
		return nil
	}
	open, first, end, closing := outer.Start.Line-1, own.Start.Line-1, own.End.Line, outer.End.Line-1
	key, ok := f.within(f.spans[place{entry, true}], s.Old)
	if !ok {
		return nil
	}
	moved := slices.Clone(f.lines[first:end])
	moved[0] = f.Text[f.starts[first]:key.start] + s.New + f.Text[key.end:f.starts[first+1]]
	for isComment(f.lines[first-1]) {
		first--
		moved = slices.Insert(moved, 0, f.lines[first])
	}
	for i, line := range moved {
		if rest, ok := strings.CutPrefix(line, indentation(f.lines[own.Start.Line-1])); ok {
			moved[i] = indentation(f.lines[open]) + rest
		}
	}
	rest := strings.Join(slices.Concat(f.lines[open:first], f.lines[end:closing+1]), "")
	if _, value, _ := strings.Cut(rest, "{"); strings.Trim(value, " \t\r\n,") == "}" {
		rest = ""
	}
	return []splice{{span{f.starts[open], f.starts[closing+1]}, strings.Join(moved, "") + rest, []step{s}}}
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}
