package check

import (
	"cmp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkWorkloads names the workloads that fit no NodePool. It returns again, as old, those that the base has too. The base may be nil.
func (c *checker) checkWorkloads(checked []checkedCluster, before *base) (all, old finding.List) {
	add := func(earlier *fit.Side, side fit.Side, policy finding.Policy, name string) {
		for _, s := range fit.Strands(earlier, side) {
			found := policy.Apply(finding.List{s.Finding})
			if name != "" {
				found = found.In(name)
			}
			if all.Add(found...); s.IsOld {
				old.Add(found...)
			}
		}
	}
	for _, one := range checked {
		side := sideOf(one.cluster, one.own)
		if c.flags.Version != "" || side.Release.IsZero() {
			side.Release = c.target
		}
		add(before.sideOf(one.cluster.Name, c.everyCluster, side), side, one.own.Options.Policy(), one.cluster.Name)
	}
	if !slices.Contains(c.chosen, false) {
		var earlier *fit.Side
		if before != nil {
			earlier = &fit.Side{Workloads: before.checker.found.Workloads}
		}
		add(earlier, fit.Side{Workloads: c.found.Workloads}, c.flags.Policy(), "")
	}
	return all, old
}

func sideOf(one cluster.Cluster, settings cluster.Settings) fit.Side {
	return fit.Side{
		Release: settings.Release, Pools: fit.Pools(one.Objects(), manifest.Placeholders{Extra: settings.Options.Placeholders}),
		Workloads: one.Workloads, IsPartial: one.MayLackNodePools(),
	}
}

// sideOf returns a cluster as the base has it, or nil. It takes the release of the other side if it sets none.
func (b *base) sideOf(name string, clusters func() []Cluster, after fit.Side) *fit.Side {
	if b == nil || len(after.Workloads) == 0 {
		return nil
	}
	i := slices.IndexFunc(b.clusters, func(old Cluster) bool { return old.Name == name })
	if i < 0 {
		renamed := renamedClusters(b.clusters, clusters())
		i = slices.IndexFunc(b.clusters, func(old Cluster) bool { return renamed[old.Name] == name })
	}
	if i < 0 {
		return nil
	}
	side := sideOf(b.checker.found.Clusters[i], b.checked[i].own)
	side.Release = cmp.Or(side.Release, after.Release)
	return &side
}
