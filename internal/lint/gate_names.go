package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// gateNames finds a gate in FEATURE_GATES that the controller does not know, and so ignores.
func gateNames() Rule {
	return Rule{
		Name: "gate_names", Code: finding.DeadSetting, Grade: Likely, Releases: ">=" + release.V1API,
		Source: "core:pkg/operator/options/options.go",
		Run:    checkGateNames,
	}
}

func checkGateNames(p *Pass) {
	const variable = "FEATURE_GATES"
	setting, _ := p.Setup.Setting(variable, "settings.featureGates")
	if setting.Name != variable || !p.Release.Known() {
		return
	}
	// The controller may know a gate before its chart does.
	var names []string
	for _, gate := range release.Newest().FeatureGates() {
		names = append(names, gate.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(cluster.ParseGates(setting.Text))) {
		if _, wasRemoved := p.Release.Removed(release.Gate, "", variable+"="+name); !wasRemoved && !slices.Contains(names, name) {
			p.ReportAt(Likely, setting.Position, variable+"="+name,
				fmt.Sprintf("Karpenter has no feature gate %q. The controller ignores it.", name),
				didYouMean(name, names, "Remove it."))
		}
	}
}
