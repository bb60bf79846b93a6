package plan

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// assumedVersion gives the release at which a change can be reviewed where none is set, or several are. The releases
// that serve the same API versions treat their objects nearly alike. It gives none if the change may be an upgrade,
// or if the user has named the manifests of a render, and so can name its version too.
func (p *planner) assumedVersion() release.Release {
	base, head := p.pair.base, p.pair.head
	isDelivered := !head.Destination.IsZero() || !base.Destination.IsZero()
	if p.base == nil || !p.isWholeChange() && !isDelivered || p.own.Options.Version != "" {
		return release.Release{}
	}
	before, after := apisOf(base.Objects()), apisOf(p.objects)
	var none release.Served
	if before != after && before != none && after != none || len(head.Pins) > 0 && !slices.Equal(versionsOf(base), versionsOf(head)) {
		return release.Release{}
	}
	if after == none {
		after = before
	}
	switch after {
	case none, release.Served{V1: true}:
		return release.Newest()
	case release.Served{Beta: true, V1: true}:
		return release.LastPatchOf(release.V1API)
	case release.Served{Beta: true}:
		return release.LastPatchOf(release.LastBeta)
	case release.Served{Alpha: true, Beta: true}:
		return release.LastPatchOf(release.BetaAPI)
	case release.Served{Alpha: true}:
		return release.LastPatchOf(release.AlphaRollback)
	}
	return release.Release{}
}

func apisOf(objects []*manifest.Object) release.Served {
	has := func(generation karpenter.Generation) bool {
		return slices.ContainsFunc(objects, func(o *manifest.Object) bool { return karpenter.GenerationOf(o) == generation })
	}
	return release.Served{Alpha: has(karpenter.Alpha), Beta: has(karpenter.Beta), V1: has(karpenter.V1)}
}

func versionsOf(c cluster.Cluster) []string {
	var versions []string
	for _, pin := range c.Pins {
		versions = append(versions, pin.Version)
	}
	slices.Sort(versions)
	return versions
}
