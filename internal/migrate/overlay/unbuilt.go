package overlay

import (
	"errors"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// ReportUnbuilt adds a finding for each root that has to do with Karpenter's objects and does not
// build, unless Prove has reported it. The severity is for one that no flag would make build.
func (t *Translation) ReportUnbuilt(builder Builder, severity finding.Severity) {
	for _, root := range t.Roots {
		reported := slices.ContainsFunc(t.Findings, func(f finding.Finding) bool {
			return f.Code == finding.OverlayUnproven && f.File == root.Path
		})
		if root.isComponent() || reported || root.Before(builder).Err == nil {
			continue
		}
		err := root.before.Err
		layers := t.layersOf(root)
		reaches := t.reachesKarpenter(root)
		failure, _ := errors.AsType[*kustomize.Error](err)
		switch {
		case failure != nil && failure.Code != finding.BuildFailed && reaches:
			t.Findings.Add(failure.Finding)
		case failure != nil && failure.Obstacle != nil && (reaches || slices.ContainsFunc(layers, (*Layer).fetchesKarpenter)):
			t.Findings.Add(finding.NotRead.New(
				"This kustomization was not built, because "+failure.Obstacle.Cause+". Objects that only its build gives are not checked.",
				"Pipe kustomize build, with the flags that you deploy it with, into karpenter-render render -.").At(root.place()))
		case reaches:
			t.Findings.Add(finding.BuildFailed.New(err.Error()+" Its Karpenter objects cannot be deployed from it.",
				"Fix it until kustomize build succeeds.").At(finding.Position{File: root.Path}).As(severity))
		}
	}
}

func (t *Translation) layersOf(root *Layer) []*Layer {
	var layers []*Layer
	for _, l := range t.graph.Layers {
		if root.Reads(l.Path) {
			layers = append(layers, l)
		}
	}
	return layers
}

// reachesKarpenter reports whether a build has one of Karpenter's objects, or a patch for one.
func (t *Translation) reachesKarpenter(root *Layer) bool {
	for name := range root.reach {
		if slices.ContainsFunc(t.graph.objects([]string{name}), func(o *manifest.Object) bool {
			return karpenter.IsAnyProvider(o) || o.IsBrokenKarpenter()
		}) {
			return true
		}
	}
	for _, l := range t.layersOf(root) {
		for _, p := range l.patches {
			if slices.ContainsFunc(p.documents(), func(document *manifest.Object) bool { return len(use{p, document}.kinds()) > 0 }) {
				return true
			}
		}
	}
	return false
}

// fetchesKarpenter reports whether a chart or a remote base of the layer is named after Karpenter.
func (l *Layer) fetchesKarpenter() bool {
	sources := slices.Clone(l.absent)
	for _, chart := range l.charts() {
		sources = append(sources, describe(chart))
	}
	return slices.ContainsFunc(sources, manifest.MentionsKarpenter)
}

func (l *Layer) charts() []*manifest.Node {
	return slices.Concat(l.draft.Root.Get("helmCharts").Items(), l.draft.Root.Get("helmChartInflationGenerator").Items())
}

func unbuildable(l *Layer, err error) finding.Finding {
	fix := "Fix it, or allow " + string(finding.OverlayUnproven) + " to migrate its files unchecked."
	switch failure, _ := errors.AsType[*kustomize.Error](err); {
	case failure != nil && failure.Code == finding.LimitExceeded:
		return failure.Finding
	case failure == nil || failure.Obstacle == nil:
	case failure.Obstacle.Need == kustomize.NeedsNetwork:
		fix = "Run it without --offline."
	case failure.Obstacle.Need == kustomize.NeedsHelmFlag:
		fix = "Pass --enable-helm."
	case failure.Obstacle.Need == kustomize.NeedsHelm:
		fix = "Install Helm 3 or 4."
	case failure.Obstacle.Need == kustomize.NeedsLoadRestrictor:
		fix = "It names a file outside its folder, so pass --load-restrictor LoadRestrictionsNone."
	}
	return finding.OverlayUnproven.New("Its migration cannot be checked. "+err.Error(), fix).At(l.place())
}
