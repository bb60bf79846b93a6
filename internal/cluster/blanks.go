package cluster

import (
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// ExcuseBlanks lowers the errors on objects that a chart's default values leave partly blank, since each cluster's own
// values may fill them in. It returns those objects.
func (c Cluster) ExcuseBlanks(findings finding.List) []finding.Resource {
	hasBlank := map[finding.Resource]bool{}
	for _, app := range c.Apps {
		for _, o := range app.Objects {
			hasBlank[o.Resource()] = hasBlank[o.Resource()] || app.HasDefaultValues && isPartlyBlank(o)
		}
	}
	var excused []finding.Resource
	for i, f := range findings {
		if f.Severity == finding.Error && hasBlank[f.Resource] {
			findings[i].Severity = finding.Warning
			findings[i].Message += " The chart was rendered with its default values, which leave part of this object blank."
			excused = append(excused, f.Resource)
		}
	}
	return excused
}

func isPartlyBlank(o *manifest.Object) bool {
	for _, n := range o.Root.Get("spec").Walk() {
		if n.Kind < manifest.Map && n.Empty() {
			return true
		}
	}
	return o.Name() == ""
}
