package manifest

import (
	"slices"
	"strings"
)

// keepEnding keeps a | or > block that ends the file with no final newline at the end, by putting
// new keys above it. kubectl reads such a block with a newline and kustomize without one, so only
// there does it keep its value for both, and one byte of userData replaces every node.
func (d document) keepEnding(objects []*Object) []*Object {
	old := d.objects()
	owner := old[len(old)-1]
	block := owner.openBlock()
	if block == nil {
		return objects
	}
	objects = slices.Clone(objects)
	if i := slices.Index(objects, owner); i >= 0 && !strings.HasSuffix(block.Value, "\n") {
		objects[i] = owner.Edit() // its own text may lack the - that stripOpenBlock gave it
	}
	if last := objects[len(objects)-1]; last.text == "" && last.Root != nil && strings.HasSuffix(block.Value, "\n") {
		reordered := last.Edit()
		moveLast(reordered.Root, block.spelling)
		objects[len(objects)-1] = reordered
	}
	return objects
}

// stripOpenBlock gives an open block the value that kustomize reads, and a header that keeps that value anywhere.
func (o *Object) stripOpenBlock() {
	n := o.openBlock()
	if n == nil || !strings.HasSuffix(n.Value, "\n") {
		return
	}
	n.Value = strings.TrimSuffix(n.Value, "\n")
	stripped := *n.spelling
	if strings.ContainsAny(stripped.text, "|>") { // with its header on a line of its own, it is printed anew
		stripped.text, stripped.sum = strings.ReplaceAll(stripped.text, "+", "")+"-", n.sum()
	}
	n.spelling = &stripped
}

// openBlock returns the | or > block whose last line is the object's last and has no newline, or nil.
func (o *Object) openBlock() *Node {
	n := o.Root
	if n == nil || strings.HasSuffix(o.text, "\n") {
		return nil
	}
	for len(n.Children) > 0 {
		n = n.Children[len(n.Children)-1]
	}
	s := n.spelling
	if s == nil || !s.literal && !s.folded || len(s.more) == 0 {
		return nil
	}
	if last := s.more[len(s.more)-1].text; last == "" || strings.TrimLeft(o.text[strings.LastIndexByte(o.text, '\n')+1:], " ") != last {
		return nil
	}
	return n
}

// moveLast reorders maps so that the value with the given spelling is printed last, and reports whether it is.
func moveLast(n *Node, s *spelling) bool {
	if n.spelling == s {
		return true
	}
	for i, child := range slices.Backward(n.Children) {
		if moveLast(child, s) {
			n.Children = append(slices.Delete(n.Children, i, i+1), child)
			return true
		}
		if n.Kind == List {
			break
		}
	}
	return false
}
