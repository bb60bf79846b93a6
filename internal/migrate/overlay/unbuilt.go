package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// Flags are those with which the Builder runs kustomize.
type Flags struct{ Unrestricted, Helm, Offline bool }

// An obstacle is something that kustomize builds with other flags.
type obstacle struct{ cause, fix string }

// ReportUnbuilt adds a finding for each root that has to do with Karpenter's objects and does not
// build, unless the proof has reported it. The severity is for one that no flag would make build.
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
		switch o, blocked := t.obstacle(root, err); {
		case failure != nil && failure.Code != finding.BuildFailed && reaches:
			t.Findings.Add(failure.Finding)
		case blocked && (reaches || slices.ContainsFunc(layers, (*Layer).fetchesKarpenter)):
			t.Findings.Add(finding.NotRead.New(
				"This kustomization was not built, because "+o.cause+". Objects that only its build gives are not checked.",
				"Pipe kustomize build, with the flags that you deploy it with, into karpenter-render render -.").At(root.place()))
		case reaches:
			t.Findings.Add(finding.BuildFailed.New(err.Error()+" Its Karpenter objects cannot be deployed from it.",
				"Fix it until kustomize build succeeds.").At(root.place()).As(severity))
		}
	}
}

func (t *Translation) layersOf(root *Layer) []*Layer {
	return slices.DeleteFunc(slices.Clone(t.graph.Layers), func(l *Layer) bool { return !root.Reads(l.Path) })
}

// reachesKarpenter reports whether a build has one of Karpenter's objects, or a patch for one.
func (t *Translation) reachesKarpenter(root *Layer) bool {
	for name := range root.reach {
		if slices.ContainsFunc(t.graph.objects([]string{name}), func(o *manifest.Object) bool {
			return karpenter.IsAnyProvider(o) || o.Problem != nil && o.LooksLikeKarpenter()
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

// obstacle says why a build failed, if that is for want of a flag and no file is missing.
func (t *Translation) obstacle(root *Layer, err error) (obstacle, bool) {
	var found []obstacle
	for _, l := range t.layersOf(root) {
		for _, name := range l.absent {
			if !isRemote(name) {
				return obstacle{}, false
			} else if t.Flags.Offline {
				found = append(found, obstacle{fmt.Sprintf("%s has a remote resource, which is not fetched", l.Path), "Run it without --offline."})
			}
		}
		if slices.ContainsFunc(l.patches, func(p *patch) bool { return p.unreadable() && !isRemote(p.entry.Get("path").Text()) }) {
			return obstacle{}, false
		}
		if !t.Flags.Helm && (len(l.charts()) > 0 || l.inflates) {
			found = append(found, obstacle{fmt.Sprintf("%s uses a Helm chart, which needs --enable-helm", l.Path), "Pass --enable-helm."})
		}
		if !t.Flags.Unrestricted && l.readsOutside {
			found = append(found, obstacle{
				fmt.Sprintf("%s names a file outside its folder", l.Path),
				"It names a file outside its folder, so pass --load-restrictor LoadRestrictionsNone.",
			})
		}
	}
	// The build's own refusals name an object only where they are about a function.
	if failure, ok := errors.AsType[*kustomize.Error](err); ok && failure.Code == finding.BuildFailed && failure.Resource.Kind != "" {
		found = append(found, obstacle{cause: fmt.Sprintf("it needs the plugin %s, and none is run here", failure.Resource)})
	}
	if len(found) == 0 {
		return obstacle{}, false
	}
	return found[0], true
}

func isRemote(name string) bool {
	return strings.Contains(name, "://") || strings.HasPrefix(name, "github.com") || strings.Contains(name, "@")
}

func (l *Layer) isOutside(name string) bool {
	inside, err := filepath.Rel(l.Dir, name)
	return err != nil || !filepath.IsLocal(inside)
}

func (t *Translation) unbuildable(l *Layer, err error) finding.Finding {
	if failure, ok := errors.AsType[*kustomize.Error](err); ok && failure.Code == finding.LimitExceeded {
		return failure.Finding
	}
	o, _ := t.obstacle(l, err)
	fix := cmp.Or(o.fix, "Fix it, or allow "+string(finding.OverlayUnproven)+" to migrate its files unchecked.")
	return finding.OverlayUnproven.New("Its migration cannot be checked. "+err.Error(), fix).At(l.place())
}
