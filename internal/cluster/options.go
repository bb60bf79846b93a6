package cluster

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// perApp are the options that change no NodePool or EC2NodeClass, or that have a finding of their own where apps differ on them.
var perApp = []string{
	"version", "crds", "crdDigest", "webhook", "webhookService", "webhookNamespace", "webhookPort",
	"workloads", "annotate", "validate", "strict",
}

// mergeOptions gives a cluster whose apps each have their own KarpenterRender object one for all.
// The apps with NodePools and EC2NodeClasses decide.
func (c *Cluster) mergeOptions() {
	var holders []*App
	for i, app := range c.Apps {
		if slices.ContainsFunc(app.Objects, config.IsObject) {
			holders = append(holders, &c.Apps[i])
		}
	}
	if len(holders) < 2 {
		return
	}
	var merged config.Layer
	var at finding.Position
	for _, decides := range []bool{true, false} {
		for _, app := range holders {
			if slices.ContainsFunc(app.Objects, karpenter.IsKarpenter) != decides {
				continue
			}
			layer, findings := config.FromInput(app.Objects)
			c.Unread.Add(findings...)
			if len(merged) == 0 {
				at = app.Position
			}
			for _, setting := range layer {
				merged = c.withSetting(merged, setting, decides)
			}
		}
	}
	for _, app := range holders {
		app.Objects = manifest.Filter(app.Objects, func(o *manifest.Object) bool { return !config.IsObject(o) })
	}
	c.Inherited = append(c.Inherited, config.NewObject(merged, at))
}

func (c *Cluster) withSetting(merged config.Layer, setting config.Setting, decides bool) config.Layer {
	switch i := slices.IndexFunc(merged, func(s config.Setting) bool { return s.Name == setting.Name }); {
	case i < 0 && (decides || setting.Name == "version"):
		return append(merged, setting)
	case !decides || merged[i].Value == setting.Value || slices.Contains(perApp, setting.Name):
	case setting.Name == "allow":
		merged[i].Value += "," + setting.Value
	default:
		c.Unread.Add(finding.NotRead.New(
			fmt.Sprintf("Another app of this cluster sets the option %s to %q, and all are checked with that in place of %q.",
				setting.Name, merged[i].Value, setting.Value),
			"Give the apps of one cluster the same options, or check this one by its own path.").At(setting.Position))
	}
	return merged
}
