package plan

import (
	"github.com/karpenter-render/karpenter-render/internal/cluster"
)

// settingChanges has the one setting of the controller that is part of every EC2NodeClass's hash.
func (p *planner) settingChanges() []Change {
	if p.base == nil || !p.from.HashesCABundle() || !p.to.HashesCABundle() {
		return nil
	}
	const path = "settings.clusterCABundle"
	var bundles [2]string
	for i, side := range []cluster.Cluster{p.pair.base, p.pair.head} {
		setup := side.Settings(cluster.Layers{Defaults: p.layers.Defaults}).Setup(side.Installations(), side.Objects())
		if len(setup.Installations)+len(setup.Controllers) == 0 {
			return nil
		}
		setting, _ := setup.Setting("CLUSTER_CA_BUNDLE", path) // one that is not known is empty
		bundles[i] = setting.Text
	}
	if bundles[0] == bundles[1] {
		return nil
	}
	c := Change{Object: "Karpenter", Field: path, Effect: Hashed, Before: withheld, After: withheld}
	if bundles[0] == "" || bundles[1] == "" {
		c.Effect, c.why = Depends, "Every node is replaced unless the bundle stays the same. Without the setting, Karpenter uses the cluster's."
	}
	return []Change{c}
}
