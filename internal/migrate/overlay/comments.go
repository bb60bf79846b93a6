package overlay

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A field may move to an object of another layer, as a NodePool's kubelet does to a base's EC2NodeClass. It
// then reaches the overlay through a build, which has no comments.

// copyComments gives the fields of a layer's new patch or resource the comments that they had in a file.
func (t *Translation) copyComments(root *manifest.Node) {
	for _, o := range t.unwritten {
		for i, field := range root.Get("spec").Entries() {
			if written := o.Root.Get("spec", field.Key); o.Kind() == root.Get("kind").Text() && written.Equal(field) &&
				written.File != o.File && len(written.Comments()) > 0 {
				root.Get("spec").Children[i] = written
				t.moved = append(t.moved, written)
			}
		}
	}
}

// keepComments puts each comment that is in no file any more above the object that had it.
func (t *Translation) keepComments() {
	written := manifest.NewList(t.moved...)
	for _, successors := range t.edits.successors {
		for _, o := range successors {
			written.Append(o.Root)
		}
	}
	for old, successors := range t.edits.successors {
		if len(successors) > 0 && successors[0].Edited() && karpenter.IsAnyProvider(old) && !t.graph.patches[old.File] {
			restoreComments(old.Root, successors[0].Root, written)
		}
	}
}

// restoreComments puts above the first of the new nodes each comment of the old one that none of them has.
func restoreComments(old *manifest.Node, successors ...*manifest.Node) {
	lost := old.Comments()
	for _, n := range successors {
		if len(lost) > 0 {
			kept := n.Comments()
			lost = slices.DeleteFunc(lost, func(comment string) bool { return slices.Contains(kept, comment) })
		}
	}
	if len(successors) > 0 {
		successors[0].AddComments(lost...)
	}
}
