package overlay

import (
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/migrate/workload"
	"github.com/karpenter-render/karpenter-render/internal/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// An Engine is the settings with which objects are converted.
type Engine struct {
	Target  release.Release
	Options config.Options
}

// convert migrates objects that need not be complete, and counts the errors. What an error left
// unknown is left out, for an overlay to supply.
func (t *Translation) convert(objects []*manifest.Object) (converted []*manifest.Object, problems int) {
	converted, findings := migrate.Run(objects, t.Engine.Target, t.Engine.Options)
	for i, o := range converted {
		if o.Root != nil && !migrate.IsKarpenter(o) && !render.IsCRD(o) {
			converted[i], _ = workload.Migrate(o, t.Engine.Target, t.Engine.Options)
		}
		if o.Edited() && findings.Failed() {
			migrate.DropUnknown(o.Root)
		}
	}
	for _, f := range findings {
		if entry, _ := f.Code.Entry(); f.Severity == finding.Error && (entry.Allowed == "" || !t.Engine.Options.Allows(f.Code)) {
			problems++
		}
	}
	return converted, problems
}

// retires reports whether a patch names a kind or an API version that the target has left behind.
func (e Engine) retires(kind string, document *manifest.Object) bool {
	if isKarpenters(document) && document.Kind() == kind {
		return kind != "" && !e.Target.Serves(document.APIVersion(), kind)
	}
	return (kind == migrate.Provisioner || kind == migrate.AWSNodeTemplate) && e.Target.Storage(kind) == ""
}
