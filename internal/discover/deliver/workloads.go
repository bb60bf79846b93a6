package deliver

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// SeeksWorkloads reports whether the search is for workloads.
func (b *Builder) SeeksWorkloads() bool { return b.options.Wants != nil }

// Wants reports whether the search is for workloads, and some text may hold one that matters.
func (b *Builder) Wants(text string) bool { return b.SeeksWorkloads() && b.options.Wants(text) }

// HasReached reports whether an app may read a file, whether or not that app was built.
func (b *Builder) HasReached(name string) bool {
	_, ok := b.files.values.Load(name)
	return ok
}

// WithPodsParsed returns the objects with those that may hold pods parsed, if the search is for workloads.
func (b *Builder) WithPodsParsed(objects []*manifest.Object) []*manifest.Object {
	if !b.SeeksWorkloads() {
		return objects
	}
	objects = slices.Clone(objects)
	for i, o := range objects {
		objects[i] = fit.Parsed(o)
	}
	return objects
}

// KeepWorkloads gives an app those of its objects that hold pods, if the search is for workloads.
// Build calls it, but not for Flux, which goes on to change the objects.
func (b *Builder) KeepWorkloads(app *cluster.App, objects ...*manifest.Object) {
	if !b.SeeksWorkloads() {
		return
	}
	for _, o := range b.WithPodsParsed(objects) {
		if len(fit.Pods(o, manifest.Placeholders{})) > 0 {
			app.Workloads = append(app.Workloads, o)
		}
	}
}

// keepValues takes the selectors in the values of a chart that cannot be rendered, unless further values may change them.
func (b *Builder) keepValues(app *cluster.App, r Release, chart string, values *manifest.Node) {
	// A HelmRelease's own values win over those of its Secrets.
	if !b.SeeksWorkloads() || r.IsPartial && app.Kind != cluster.HelmRelease || values.Empty() || chart == "karpenter" {
		return
	}
	o := fit.Values(chart, values, r.IsPartial)
	o.Position = r.Position
	b.KeepWorkloads(app, o)
}
