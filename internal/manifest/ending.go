package manifest

import (
	"slices"
	"strings"
)

// keepEnding keeps a | or > block that ends the file with no final newline at the end, by putting
// new keys above it. kubectl reads such a block with a newline and kustomize without one, so only
// there does it keep its value for both, and one byte of userData replaces every node.
func (d document) keepEnding(objects []*Object) []*Object {
	old, last := d.objects(), objects[len(objects)-1]
	if strings.HasSuffix(d.text, "\n") || last.text != "" || last.Root == nil {
		return objects
	}
	block := old[len(old)-1].openBlock()
	if block == nil {
		return objects
	}
	reordered := last.Edit()
	moveLast(reordered.Root, block.spelling)
	return append(slices.Clone(objects[:len(objects)-1]), reordered)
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
	if s == nil || !s.literal && !s.folded || len(s.more) == 0 || !strings.HasSuffix(o.text, s.more[len(s.more)-1].text) {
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
