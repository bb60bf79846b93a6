package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An Action is a way to give something a new name.
type Action int

const (
	// RespellValue replaces the end of a string.
	RespellValue Action = iota
	// RespellKey replaces the end of an entry's key.
	RespellKey
	// Hoist moves an entry out of its map, to stand just before that map under the new key. With
	// no new key it removes the entry. A map that is left empty goes.
	Hoist
)

// A Rename is a change to one node of a file.
type Rename struct {
	Node     *manifest.Node
	Action   Action
	Old, New string
}

// A step is a rename, addressed so that it can be found again after the file has been edited.
type step struct {
	Rename
	// id is the rename's index.
	id int
	// path has the indexes from the roots down to the node. For a hoist it ends at the map that
	// the entry moves to, since hoists change the indexes below that, and from is the key of the map that it leaves.
	path []int
	from string
}

// A span is a range of a file's bytes.
type span struct{ start, end int }

// A splice is new text for a span, and the steps that it carries out.
type splice struct {
	span
	text  string
	steps []step
}

// Rename returns the file's text after the renames, and says which of them were made. One is left
// out where the syntax allows no safe edit, or where the new text would not read back as intended.
func (f *File) Rename(renames []Rename) (text string, made []bool) {
	var commands, respellings, hoists []step
	for _, s := range f.address(renames) {
		switch {
		case s.Action == Hoist:
			hoists = append(hoists, s)
		case f.Roots[s.path[0]].Key == Command:
			commands = append(commands, s)
		default:
			respellings = append(respellings, s)
		}
	}
	made = make([]bool, len(renames))
	for _, steps := range [][]step{commands, respellings, hoists} {
		for len(steps) > 0 {
			var text string
			var taken []step
			if text, taken, steps = f.apply(f.splices(steps)); len(taken) == 0 {
				continue
			}
			if next := Read(f.Path, text); f.becomes(next, taken) {
				f = next
				for _, s := range taken {
					made[s.id] = true
				}
			}
		}
	}
	return f.Text, made
}

func (f *File) address(renames []Rename) []step {
	wanted := map[*manifest.Node][]int{}
	for id, r := range renames {
		wanted[r.Node] = append(wanted[r.Node], id)
	}
	var steps []step
	var visit func(parent *manifest.Node, path []int)
	visit = func(parent *manifest.Node, path []int) {
		for i, n := range parent.Children {
			for _, id := range wanted[n] {
				if renames[id].Action != Hoist {
					steps = append(steps, step{Rename: renames[id], id: id, path: append(slices.Clone(path), i)})
				} else if len(path) > 1 {
					steps = append(steps, step{Rename: renames[id], id: id, path: slices.Clone(path[:len(path)-1]), from: parent.Key})
				}
			}
			visit(n, append(path, i))
		}
	}
	visit(manifest.NewList(f.Roots...), nil)
	return steps
}

// descend follows indexes, and returns nil if one is missing.
func descend(n *manifest.Node, path []int) *manifest.Node {
	for _, i := range path {
		if n == nil || i >= len(n.Children) {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// documentOf returns the root of the innermost YAML document on a path, if any, and the rest of the path from there.
func (f *File) documentOf(path []int) (root *manifest.Node, rest []int) {
	n := manifest.NewList(f.Roots...)
	for depth := range path {
		n = descend(n, path[depth:depth+1])
		if _, isRoot := f.documents[n]; isRoot {
			root, rest = n, path[depth+1:]
		}
	}
	return root, rest
}

func (f *File) splices(steps []step) []splice {
	var splices []splice
	inYAML, tokens := map[*manifest.Node][]step{}, tokenFinder{File: f}
	for _, s := range steps {
		root, _ := f.documentOf(s.path)
		switch {
		case s.Action != Hoist:
			if at, ok := tokens.find(s); ok {
				splices = append(splices, splice{span{at.end - len(s.Old), at.end}, s.New, []step{s}})
			}
		case root != nil:
			inYAML[root] = append(inYAML[root], s)
		default:
			splices = append(splices, f.hoistHCL(s)...)
		}
	}
	return append(splices, f.hoistYAML(inYAML)...)
}

// apply makes the splices that do not overlap, and returns the steps of the others for another round.
func (f *File) apply(splices []splice) (text string, taken, later []step) {
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.steps[0].id-b.steps[0].id) })
	var out strings.Builder
	var last splice
	for _, s := range splices {
		switch {
		case s.span == last.span && s.text == last.text: // an anchor and its alias
			taken = append(taken, s.steps...)
		case s.start < last.end:
			later = append(later, s.steps...)
		default:
			out.WriteString(f.Text[last.end:s.start] + s.text)
			last, taken = s, append(taken, s.steps...)
		}
	}
	text = out.String() + f.Text[last.end:]
	// A file that passed terraform fmt still has to.
	if len(taken) > 0 && isHCL(f.Path) && string(hclwrite.Format([]byte(f.Text))) == f.Text {
		text = string(hclwrite.Format([]byte(text)))
	}
	return text, taken, later
}

// becomes reports whether another outline is this one after some steps, and differs in nothing else.
func (f *File) becomes(next *File, steps []step) bool {
	intended := manifest.NewList(f.Roots...).Clone()
	for _, s := range steps {
		if !s.change(descend(intended, s.path)) {
			return false
		}
	}
	// The text of a command may also be a string of the YAML or HCL around it.
	onlyCommands := f.Roots[steps[0].path[0]].Key == Command
	return len(next.Broken) == len(f.Broken) && slices.EqualFunc(intended.Children, next.Roots, func(a, b *manifest.Node) bool {
		return onlyCommands && a.Key != Command || a.Equal(b)
	})
}

// change makes the step in a tree, at the node that its path leads to, and reports whether it could.
func (s step) change(n *manifest.Node) bool {
	switch {
	case n == nil:
		return false
	case s.Action == RespellValue:
		n.Value = strings.TrimSuffix(n.Value, s.Old) + s.New
		return true
	case s.Action == RespellKey:
		n.Key = strings.TrimSuffix(n.Key, s.Old) + s.New
		return true
	}
	inner := n.Get(s.from)
	switch index := slices.Index(n.Children, inner); {
	case inner.Get(s.Old) == nil:
		return false
	case s.New == "":
		inner.Remove(s.Old)
		n.RemoveFunc(func(child *manifest.Node) bool { return child == inner && child.Empty() })
	case len(inner.Children) == 1: // the last entry takes the map's place and its comments
		n.Children[index] = inner.Take(s.Old).Named(s.New).Succeed(inner)
	default:
		n.SetAt(index, s.New, inner.Take(s.Old))
	}
	return true
}
