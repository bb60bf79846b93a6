package plan

import (
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// settingChanges has the one setting of the controller that is part of every EC2NodeClass's hash.
func (d *diff) settingChanges() []Change {
	if d.planner.base == nil || !d.from.HashesCABundle() || !d.to.HashesCABundle() {
		return nil
	}
	before, wasKnown := caBundle(d.planner.pair.base.Installations())
	after, isKnown := caBundle(d.planner.pair.head.Installations())
	if !wasKnown || !isKnown || before.Text() == after.Text() {
		return nil
	}
	c := Change{
		Object: "Karpenter's chart", Field: "settings.clusterCABundle", Effect: Hashed, before: before, after: after,
		Before: when(before.Text() != "", withheld), After: when(after.Text() != "", withheld),
	}
	if c.Before == "" || c.After == "" || d.placeholders().In(before.Text()) || d.placeholders().In(after.Text()) {
		c.Effect, c.why = Depends, "Every node is replaced unless the bundle stays the same. Without the setting, Karpenter uses the cluster's."
	}
	return []Change{c}
}

func caBundle(installations []cluster.Installation) (value *manifest.Node, known bool) {
	if len(installations) != 1 {
		return nil, false
	}
	return installations[0].Values.At("settings.clusterCABundle"), true
}
