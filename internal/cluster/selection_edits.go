package cluster

import (
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A SelectionEdit is a line of a change that may alter what an EC2NodeClass selects in AWS.
type SelectionEdit struct {
	finding.Position
	// Text is a sentence without its full stop.
	Text string
	// Concerns reports whether an object selects what is edited.
	Concerns func(*manifest.Object) bool
}

// AssignSelectionEdits gives each edit to the nearest clusters that it concerns, unless they are named for another environment.
func (r *Repository) AssignSelectionEdits(edits []SelectionEdit) {
	for _, edit := range edits {
		place := r.belowTop([]ControlPlane{{Position: edit.Position, Folder: path.Dir(edit.File)}})[0]
		var concerned []*Cluster
		for i := range r.Clusters {
			if c := &r.Clusters[i]; slices.ContainsFunc(c.Objects(), edit.Concerns) && !c.isInOtherStage(place) {
				concerned = append(concerned, c)
			}
		}
		for _, c := range deepest(concerned, func(c *Cluster) int { return sharedFolders(c.home(), place.Folder) }) {
			c.SelectionEdits = append(c.SelectionEdits, edit)
		}
	}
}
