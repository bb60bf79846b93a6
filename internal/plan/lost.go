package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkLost calls out the safeguards that a pool had and no longer has. None of them triggers drift, so
// nothing else would draw a reviewer's eye to them.
func (d *diff) checkLost(pool *manifest.Object, before, after *manifest.Node) {
	lost := func(path, message string) {
		d.planner.findings.Add(pool.Finding(finding.SettingLost, "spec."+path, message, "Put it back, unless that is meant."))
	}
	for _, path := range []string{"limits", "limits.resources"} {
		for _, limit := range before.At(path).Entries() {
			if !limit.Is(manifest.Map) && after.At(path).Get(limit.Key) == nil {
				lost(path+"."+limit.Key,
					fmt.Sprintf("The limit of %s on %s is gone, so the NodePool can grow without it.", limit.Text(), limit.Key))
			}
		}
	}

	// A budget that only changes is in the pool's reasons. One is lost when fewer are left, or only the default.
	const budgets = "disruption.budgets"
	old, now := before.At(budgets).Items(), after.At(budgets).Items()
	if len(now) < len(old) || pool.Root.At("spec."+budgets).Empty() {
		var gone []*manifest.Node
		for _, budget := range old {
			if !slices.ContainsFunc(now, budget.Equal) {
				gone = append(gone, budget)
			}
		}
		if len(gone) > 0 {
			lost(budgets, fmt.Sprintf("The NodePool loses the budgets %s, which leaves %s.",
				compact(manifest.NewList(gone...)), compact(manifest.NewList(now...))))
		}
	}

	for _, path := range []string{
		"disruption.consolidationPolicy", "disruption.consolidateAfter", "disruption.expireAfter",
		"template.spec.expireAfter", "template.spec.terminationGracePeriod",
		"consolidation.enabled", "ttlSecondsAfterEmpty", "ttlSecondsUntilExpired",
	} {
		switch old, now := before.At(path), after.At(path); {
		case old == nil || old.Equal(now):
		case now == nil:
			lost(path, fmt.Sprintf("The NodePool no longer sets %s, which was %s.", old.Key, old.Text()))
		case !pool.Root.At("spec." + path).Exists():
			lost(path, fmt.Sprintf("The NodePool no longer sets %s, so it goes from %s to the default, %s.", old.Key, old.Text(), now.Text()))
		}
	}
}
