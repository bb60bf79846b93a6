package plan

import (
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// An objectFilter holds for some objects.
type objectFilter = map[*manifest.Object]bool

// asWritten returns the objects of one side that nothing converts, if a release is that side's own.
// Any other release is a question from the user, and its answer assumes the conversion.
func (p *planner) asWritten(side cluster.Cluster, at release.Release) objectFilter {
	written := side.AsWritten()
	if len(written) == 0 {
		return nil
	}
	own := side.Settings(cluster.Layers{Defaults: p.layers.Defaults}).Release
	if own == at || own.IsZero() && p.from == p.to {
		return written
	}
	return nil
}

// startSide is the side that the cluster has received.
func (p *planner) startSide() cluster.Cluster {
	if p.base != nil {
		return p.pair.base
	}
	return p.pair.head
}

// checkServedNow keeps the error on what the cluster's own release refuses, when the plan is for another.
func (p *planner) checkServedNow() {
	if own := p.own.Release; !own.IsZero() && own != p.to {
		written := p.pair.head.AsWritten()
		p.findings.Add(convert.NotServed(manifest.Filter(p.objects, func(o *manifest.Object) bool { return written[o] }), own)...)
	}
}
