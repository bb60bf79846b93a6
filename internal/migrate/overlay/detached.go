package overlay

import (
	"cmp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/scan"
)

// A component that no kustomization includes may still be added by Argo CD or Flux. Its patches
// have no objects to be translated from, so they are checked by the fields that they name.

// kinds returns those of Karpenter's kinds that a patch is meant for.
func (u use) kinds() []karpenter.Kind {
	selector := u.patch.target()
	if selector == nil {
		selector = manifest.NewMap(entry("group", u.document.Group()), entry("kind", u.document.Kind()))
	}
	if selector.Get("kind").Text()+selector.Get("group").Text() == "" {
		return nil
	}
	var kinds []karpenter.Kind
	for _, kind := range karpenter.Kinds() {
		if kind.Converted && matchesPattern(selector.Get("group"), kind.Group) && matchesPattern(selector.Get("kind"), kind.Name) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// patchesKarpenter finds a component whose targets name Karpenter's kinds, and never Karpenter.
func (l *Layer) patchesKarpenter() bool {
	if !l.isComponent() {
		return false
	}
	for _, p := range l.patches {
		for _, document := range p.documents() {
			if len(use{p, document}.kinds()) > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(l.components, (*Layer).patchesKarpenter)
}

// checkDetached tells what is outdated in a patch, if no kustomization includes its component.
func (t *Translation) checkDetached(u use) (findings finding.List) {
	kinds := u.kinds()
	includes := func(root *Layer) bool { return !root.isComponent() && root.Reads(u.patch.layer.Path) }
	if len(kinds) == 0 || slices.ContainsFunc(t.Roots, includes) {
		return nil
	}
	report := func(at finding.Position, subject, problem string) {
		findings.Add(finding.PatchUnused.New("No kustomization here includes this component, so the patch is not translated. "+problem,
			"Edit it by hand, or list the component in a kustomization beside its base before you migrate.").At(at).About(subject))
	}
	selector, target := cmp.Or(u.patch.target(), u.document.Root), t.Engine.Target
	if kind := kinds[0]; kind.ReplacedBy != "" {
		if target.AtLeast(release.BetaAPI) {
			report(selector.Position, kind.Name,
				"It selects the kind "+kind.Name+", and does not apply to the "+kind.ReplacedBy+" that replaces it.")
		}
		return findings
	}
	if version := selector.Get("version"); version.Text() != "" && target.AtLeast(release.V1API) && !matchesPattern(version, "v1") {
		report(version.Position, kinds[0].Group+"/"+version.Text(), "Its target selects "+version.Text()+", and the objects are v1.")
	}
	for _, f := range scan.Patch(u.document.Root, kinds, target) {
		report(f.Position, f.Subject, f.Message+" "+f.Fix)
	}
	return findings
}
