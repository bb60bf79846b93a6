package overlay

import (
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
	"github.com/karpenter-render/karpenter-render/internal/render/convert/workload"
)

// An Engine is the settings with which objects are converted.
type Engine struct {
	Target  release.Release
	Options config.Options
}

// convert migrates objects that need not be complete, and counts the errors. What an error left
// unknown is left out, for an overlay to supply.
func (t *Translation) convert(objects []*manifest.Object) (converted []*manifest.Object, problems int) {
	outcome := convert.Apply(objects, t.Engine.Target, t.Engine.Options)
	converted, findings := outcome.Objects, outcome.Findings
	for i, o := range converted {
		if o.Root != nil && !karpenter.IsKarpenter(o) && !karpenter.IsCRD(o) {
			converted[i], _ = workload.Migrate(o, t.Engine.Target, t.Engine.Options)
		}
		if o.Edited() && findings.Failed() {
			convert.DropUnknown(o.Root)
		}
	}
	for _, f := range findings {
		if entry, _ := f.Code.Entry(); f.Severity == finding.Error && (entry.Allowed == "" || !t.Engine.Options.Allows(f.Code)) {
			problems++
		}
	}
	return converted, problems
}

// isRemoved reports whether a patch names a kind or an API version that the target has left behind.
func (e Engine) isRemoved(kind string, document *manifest.Object) bool {
	if karpenter.IsAnyProvider(document) && document.Kind() == kind {
		return kind != "" && !e.Target.Serves(document.APIVersion(), kind)
	}
	return (kind == karpenter.Provisioner || kind == karpenter.AWSNodeTemplate) && e.Target.Storage(kind) == ""
}
