package cluster

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// lendAutoModeClasses gives each NodePool of EKS Auto Mode whose cluster lacks its NodeClass the nearest one that is in no cluster.
func (r *Repository) lendAutoModeClasses() {
	loose := map[string][]*manifest.Object{}
	for _, other := range r.Others {
		for _, class := range manifest.Filter(other.Objects(), karpenter.IsAutoModeClass) {
			if other.Destination.IsZero() {
				loose[class.Name()] = append(loose[class.Name()], class)
			}
		}
	}
	if len(loose) == 0 {
		return
	}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		has := map[string]bool{}
		for _, class := range manifest.Filter(c.Objects(), karpenter.IsAutoModeClass) {
			has[class.Name()] = true
		}
		for _, pool := range manifest.Filter(c.Objects(), karpenter.IsAutoModePool) {
			name := pool.Root.At(karpenter.ReferencePath(pool) + ".name").Text()
			if nearest := Nearest(pool.File, loose[name], func(o *manifest.Object) string { return o.File }); !has[name] && len(nearest) == 1 {
				has[name], c.Inherited = true, append(slices.Clip(c.Inherited), nearest[0])
			}
		}
	}
}
