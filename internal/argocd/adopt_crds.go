package argocd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const crdsOption = "crds"

// crdOwner returns the one chosen source that gets crds: always, or "" if no source has to be picked. Argo CD
// keeps only the last of the objects that several sources give, and raises RepeatedResourceWarning.
func (a *adopter) crdOwner(spec string, chosen []string) string {
	all := a.sourcePaths(spec)
	if len(all) < 2 || !isAlways(a.Options) {
		return ""
	}
	owners := slices.DeleteFunc(all, func(source string) bool { return !ownsCRDs(a.app.Root.At(source)) })
	for _, owner := range owners {
		if !slices.Contains(chosen, owner) {
			a.report(finding.NotAdoptable, owner, `This source already has crds "always". With a second one, Argo CD would get each CRD twice.`,
				"First run adopt with --crds auto and the --source of this one.")
		}
	}
	if len(chosen) == 1 {
		return chosen[0]
	}
	// Karpenter's charts bring CRDs of their own, which only the pinned ones of the same source replace.
	for _, name := range []string{"karpenter-crd", "karpenter"} {
		for _, source := range chosen {
			if n := a.app.Root.At(source); cmp.Or(n.Get("chart").Text(), path.Base(n.Get("path").Text())) == name && isChart(n) {
				return source
			}
		}
	}
	if len(owners) == 1 {
		return owners[0]
	}
	a.report(finding.NotAdoptable, spec+".sources",
		`The app has several sources, and none is Karpenter's chart. With crds "always" on each, Argo CD would get each CRD more than once.`,
		"Run adopt without --crds, and then with --crds always and the --source that is to hold the CRDs.")
	return ""
}

// optionsFor leaves crds as it is on a source that does not own the CRDs, unless it would emit them too.
func (a *adopter) optionsFor(source, owner string) config.Layer {
	if owner == "" || source == owner {
		return a.Options
	}
	var options config.Layer
	for _, setting := range a.Options {
		if setting.Name != crdsOption {
			options = append(options, setting)
		}
	}
	if ownsCRDs(a.app.Root.At(source)) {
		return options.With(crdsOption, config.CRDsAuto)
	}
	return options
}

// isChart tells a chart from a folder of manifests with the same name, as far as the Application shows it.
func isChart(source *manifest.Node) bool {
	return source.Get("chart").Exists() || source.Get(helmSource).Exists() ||
		slices.ContainsFunc(source.At("plugin.parameters").Items(), func(p *manifest.Node) bool {
			return strings.HasPrefix(p.Get("name").Text(), helmSource+".")
		})
}

func ownsCRDs(source *manifest.Node) bool {
	return slices.ContainsFunc(source.At("plugin.parameters").Items(), func(p *manifest.Node) bool {
		return p.Get("name").Text() == crdsOption && isAlways(config.Layer{}.With(crdsOption, p.Get(stringShape).Text()))
	})
}

// isAlways goes through the config package, which has other words for it. The command reports wrong values.
func isAlways(layer config.Layer) bool {
	options, _ := config.Resolve(layer)
	return options.CRDs == config.CRDsAlways
}
