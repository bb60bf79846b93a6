package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
)

// translate migrates each group of kustomizations. Their objects are checked as the outermost
// layers build them, so each of those is a unit.
func (j *job) translate(groups []*overlay.Group) (translations []*overlay.Translation, units []unit) {
	for _, g := range groups {
		all, agreed := j.rootSettings(g)
		if !agreed {
			continue
		}
		t := g.Translate(slices.MaxFunc(all, func(a, b settings) int { return a.Release.Compare(b.Release) }).engine())
		translations = append(translations, t)
		crds := crdWriter{translation: t, objects: g.Objects()}
		for i, root := range g.Roots {
			objects := manifest.Filter(t.Built(root, j.build), func(o *manifest.Object) bool {
				return discover.IsRelevant(o) && !config.IsObject(o) && !karpenter.IsCRD(o)
			})
			own := manifest.Filter(crds.objects, func(o *manifest.Object) bool { return karpenter.IsCRD(o) && root.Reads(o.File) })
			units = append(units, unit{settings: all[i], objects: append(objects, own...), take: crds.take})
		}
	}
	return translations, units
}

// rootSettings returns the settings of each root, and whether the same files can serve them all.
func (j *job) rootSettings(g *overlay.Group) (all []settings, agreed bool) {
	for _, root := range g.Roots {
		s := j.settingsOf(root.Path, j.builtBefore(g, root))
		all = append(all, s)
		if s.Release.IsZero() {
			return nil, j.accept(s)
		}
		if s.Release != all[0].Release && !canShareFiles(g, s, all[0]) {
			j.result.Findings.Add(finding.ConflictingSetup.New(
				fmt.Sprintf("This kustomization is for Karpenter %s and %s is for %s, but they share files.", s.Release, g.Roots[0].Dir,
					all[0].Release),
				"Give both the same version, or keep the files as they are and render each for its own.").At(finding.Position{File: root.Path}))
			return nil, false
		}
	}
	return all, true
}

// canShareFiles allows a staged upgrade within v1. Those versions convert alike, and each root is still validated at its own.
func canShareFiles(g *overlay.Group, roots ...settings) bool {
	for _, s := range roots {
		if s.Release.Before(release.BetaRemoved) || s.Options.CRDs == config.CRDsAlways {
			return false
		}
	}
	return !slices.ContainsFunc(g.Objects(), karpenter.IsCRD)
}

// A crdWriter puts rendered CRDs into a group's files.
type crdWriter struct {
	translation *overlay.Translation
	objects     []*manifest.Object
	added       bool
}

func (w *crdWriter) take(made map[*manifest.Object][]*manifest.Object, newCRDs []byte) {
	for _, o := range manifest.Filter(w.objects, karpenter.IsCRD) {
		if made[o] != nil {
			w.translation.Replace(o, made[o])
		}
	}
	if home := crdHome(w.objects); newCRDs != nil && home != nil && !w.added {
		w.translation.CreateBeside(home, crdFile, newCRDs)
		w.added = true
	}
}

// verify builds the translated kustomizations, and compares them with renders of the old ones.
func (j *job) verify(t *overlay.Translation) error {
	if err := t.Prove(j.build); err != nil {
		return err
	}
	// The verification refuses a build that reaches a changed file. Any other is no reason not to write.
	severity := finding.Warning
	if j.migrator.Check {
		severity = finding.Error
	}
	t.ReportUnbuilt(j.build, severity)
	j.result.Findings.Add(t.Engine.Options.Policy().Apply(t.Findings)...)
	changed, err := t.Files()
	maps.Copy(j.changed, changed)
	return err
}
