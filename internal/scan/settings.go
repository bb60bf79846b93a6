package scan

import (
	"cmp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// removedSettings checks the keys of the settings ConfigMap and the variables of the controller's container.
func removedSettings(f *outline.File, target release.Release) finding.List {
	var findings finding.List
	for m := range f.Maps() {
		if m.Get("env").Exists() && (cluster.Container{Spec: m}).IsController() {
			findings.Add(removedVariables(m.Get("env"), target)...)
		}
		if m.At("metadata.name").Text() != karpenter.GlobalSettings {
			continue
		}
		for _, entry := range m.Get("data").Entries() {
			name := entry.Key
			if strings.HasPrefix(name, "aws.tags.") {
				name = "aws.tags"
			}
			if change, ok := target.Removed(release.ControllerSetting, "", name); ok {
				if change.Note == "" {
					value, _ := target.Removed(release.ChartValue, "", "settings."+name)
					change.Note = "Use the variable " + change.New + ", which is the chart's " + cmp.Or(value.New, "settings."+name) + "."
				}
				findings.Add(report(change, finding.DeadSetting, entry.Position))
			}
		}
	}
	return findings
}

func removedVariables(env *manifest.Node, target release.Release) finding.List {
	var findings finding.List
	for _, variable := range env.Items() {
		name := variable.Get("name").Text()
		if name == "FEATURE_GATES" && strings.Contains(","+variable.Get("value").Text(), ",Drift=") {
			name = release.DriftGate
		}
		if change, ok := target.Removed(release.ControllerSetting, "", name); ok {
			findings.Add(report(change, finding.DeadSetting, variable.Get("name").Position))
		}
	}
	return findings
}
