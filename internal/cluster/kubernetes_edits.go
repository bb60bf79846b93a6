package cluster

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// A KubernetesEdit is a line of a change that gives something like a control plane's version another minor.
type KubernetesEdit struct {
	From, To string
	finding.Position
	// Label is the words that lead to the version.
	Label string
	// IsOfEKS is false if the file does not show whose version it is.
	IsOfEKS bool
}

// AssignKubernetesEdits gives each edit that no cluster's control plane accounts for to the clusters that it may upgrade.
func (r *Repository) AssignKubernetesEdits(edits []KubernetesEdit) {
	if len(edits) == 0 {
		return
	}
	var all []*Cluster
	isKnown := map[finding.Position]bool{}
	for i := range r.Clusters {
		for _, p := range r.Clusters[i].ControlPlanes {
			isKnown[p.Position] = true
		}
		if c := &r.Clusters[i]; slices.ContainsFunc(c.Objects(), karpenter.IsAnyProvider) || c.MayLackNodePools() {
			all = append(all, c)
		}
	}
	for _, edit := range edits {
		if isKnown[edit.Position] {
			continue
		}
		planes := r.planesAt(edit)
		fitting := slices.DeleteFunc(slices.Clone(all), func(c *Cluster) bool {
			// The name of a repository's only control plane is often a default that a pipeline replaces.
			isOnly := len(r.controlPlanes) <= 1 && len(all) == 1
			return !slices.ContainsFunc(planes, func(p ControlPlane) bool { return !c.contradicts(p) || isOnly && !c.isInOtherStage(p) })
		})
		for _, c := range deepest(fitting, func(c *Cluster) int { return sharedFolders(c.home(), path.Dir(edit.File)) }) {
			if c.KubernetesEdit == nil && c.mayFollow(edit) {
				c.KubernetesEdit = &edit
			}
		}
	}
}

// planesAt returns the control planes whose version is on an edit's line, or else one that has only its place and its words.
func (r *Repository) planesAt(edit KubernetesEdit) []ControlPlane {
	if planes := keep(r.controlPlanes, func(p ControlPlane) bool { return p.Position == edit.Position }); len(planes) > 0 {
		return planes
	}
	words := strings.FieldsFunc(strings.ToLower(edit.Label), func(r rune) bool { return !unicode.IsLetter(r) })
	return r.belowTop([]ControlPlane{{Position: edit.Position, Folder: path.Dir(edit.File), Address: strings.Join(words, "/")}})
}

// mayFollow is false for a cluster whose version is settled elsewhere.
func (c *Cluster) mayFollow(edit KubernetesEdit) bool {
	isOpen := slices.ContainsFunc(c.ControlPlanes, func(p ControlPlane) bool { return p.Version == "" || p.MayBeOverridden })
	return isOpen || c.KubeVersion.Value == "" && edit.IsOfEKS
}
