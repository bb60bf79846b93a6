package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
)

// translate migrates each group of kustomizations. Their objects are judged as the outermost
// layers build them, so each of those is a unit.
func (j *job) translate(groups []*overlay.Group) (translations []*overlay.Translation, units []unit) {
	j.reportUnfinished(groups)
	for _, g := range groups {
		all, agreed := j.settleRoots(g)
		if !agreed {
			continue
		}
		t := g.Translate(all[0].Engine)
		t.Flags = overlay.Flags{Unrestricted: j.Unrestricted, Helm: j.Helm, Offline: j.Offline}
		translations = append(translations, t)
		crds := crdWriter{translation: t, objects: g.Objects()}
		for i, root := range g.Roots {
			objects := slices.DeleteFunc(t.Built(root, j.build), func(o *manifest.Object) bool { return isUnrelated(o) || config.IsObject(o) || karpenter.IsCRD(o) })
			own := filter(crds.objects, func(o *manifest.Object) bool { return karpenter.IsCRD(o) && root.Reads(o.File) })
			units = append(units, unit{settings: all[i], objects: append(objects, own...), take: crds.take})
		}
	}
	return translations, units
}

// settleRoots returns the settings of each root, and whether they have one target.
func (j *job) settleRoots(g *overlay.Group) (all []settings, agreed bool) {
	for _, root := range g.Roots {
		built := root.Before(j.build)
		if built.Err != nil {
			built.Objects = filter(g.Objects(), func(o *manifest.Object) bool { return root.Reads(o.File) })
		}
		s := j.settle(root.Path, built.Objects)
		switch all = append(all, s); {
		case s.Target.IsZero():
			j.Findings.Add(s.problems...)
			return nil, false
		case s.Target != all[0].Target:
			j.Findings.Add(finding.ConflictingSetup.New(
				fmt.Sprintf("This kustomization is for %s and %s is for %s, but they share files.", s.Target, g.Roots[0].Dir, all[0].Target),
				"Give both the same pin, or keep the files as they are and render each for its own release.").At(finding.Position{File: root.Path}))
			return nil, false
		}
	}
	return all, true
}

// A crdWriter puts rendered CRDs into a group's files.
type crdWriter struct {
	translation *overlay.Translation
	objects     []*manifest.Object
	added       bool
}

func (w *crdWriter) take(made map[*manifest.Object][]*manifest.Object, newCRDs []byte) {
	for _, o := range filter(w.objects, karpenter.IsCRD) {
		if made[o] != nil {
			w.translation.Replace(o, made[o])
		}
	}
	if home := crdHome(w.objects); newCRDs != nil && home != nil && !w.added {
		w.translation.CreateBeside(home, crdFile, newCRDs)
		w.added = true
	}
}

func (j *job) prove(t *overlay.Translation) error {
	if err := t.Prove(j.build); err != nil {
		return err
	}
	if j.Survey {
		t.Findings = slices.DeleteFunc(t.Findings, func(f finding.Finding) bool { return f.Code == finding.OverlayUnproven })
		t.ReportUnbuilt(j.build, finding.Error)
	} else {
		// The proof refuses a build that reaches a changed file. Any other is no reason to stop.
		t.ReportUnbuilt(j.build, finding.Warning)
	}
	j.Findings.Add(t.Engine.Options.Policy().Apply(t.Findings)...)
	changed, err := t.Files()
	maps.Copy(j.changed, changed)
	return err
}
