package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// A clusterGroup is the clusters of a plan that have the same result. The first stands for all.
type clusterGroup struct {
	plan.Cluster
	names []string
	// differs says that the same fields change in each, but not all to the same values.
	differs bool
	pools   int
}

// groupClusters puts the most severe results first. Unless exact, it also folds clusters that differ only in values.
// Those that the change leaves alone come last, as one group.
func groupClusters(clusters []plan.Cluster, exact bool) []clusterGroup {
	var groups []clusterGroup
	for _, same := range groupBy(clusters, func(c plan.Cluster) string { return resultOf(c, exact) }) {
		g := clusterGroup{Cluster: same[0]}
		first := resultOf(g.Cluster, true)
		for _, c := range same {
			g.names, g.pools, g.differs = append(g.names, c.Name), g.pools+len(c.Pools), g.differs || resultOf(c, true) != first
		}
		groups = append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b clusterGroup) int { return cmp.Compare(rank(a.Cluster), rank(b.Cluster)) })
	return groups
}

func resultOf(c plan.Cluster, exact bool) string {
	if c.IsUntouched() && !exact {
		return ""
	}
	result := []string{releasesTitle(c), c.Note}
	for _, pool := range c.Pools {
		result = append(result, pool.Name, pool.Outcome().String(), pool.Pace.Text)
		for _, change := range pool.Changes {
			result = append(result, change.Object, change.Field)
		}
		if exact || len(pool.Changes) == 0 {
			result = append(result, pool.Reasons...)
		}
	}
	return strings.Join(result, "\n")
}

// rank goes by the most severe verdict. A cluster with errors may have any, so it comes before those that only may drift.
func rank(c plan.Cluster) int {
	switch {
	case c.Failed:
		return int(plan.Refused)
	case c.IsUntouched():
		return int(plan.Kept) + 1
	case len(c.Pools) == 0:
		return int(plan.Kept)
	}
	return int(c.Pools[0].Outcome())
}

// status follows the group's names.
func (g clusterGroup) status(exact bool) string {
	if g.IsUntouched() && !exact {
		return "no change to " + count(g.pools, "NodePool")
	}
	return releasesTitle(g.Cluster)
}

// remarks come before the group's NodePools.
func (g clusterGroup) remarks() []string {
	lines := clusterRemarks(g.Cluster)
	if g.differs {
		lines = append(lines, fmt.Sprintf("The values are those of %s. The same fields change in the others.", g.names[0]))
	}
	return lines
}
