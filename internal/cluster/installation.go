package cluster

import (
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An Installation is a release of the controller's chart.
type Installation struct {
	// Position is where the release is declared.
	finding.Position
	// Values are those that the repository gives the chart, merged as Helm merges them, without the chart's defaults.
	// Each key has the position at which it is written. One that is known only at apply time is a placeholder.
	Values *manifest.Node
	// IsPartial says that further values come from a place that could not be read, such as a Secret.
	IsPartial bool
}

// A HelmInstall is what Flux compares to tell an upgrade from another release (helm-controller's ReleaseTargetChanged).
type HelmInstall struct {
	Name, Namespace, StorageNamespace, Chart string
	// RenamesInPlace says that a chart of another name is only an upgrade.
	RenamesInPlace bool
}

// Replaces reports whether Flux uninstalls an earlier release before it installs this one.
func (h HelmInstall) Replaces(old HelmInstall) bool {
	isMoved := h.Name != old.Name || h.Namespace != old.Namespace || h.StorageNamespace != old.StorageNamespace
	return h.Name != "" && old.Name != "" && (isMoved || h.Chart != old.Chart && !h.RenamesInPlace)
}
