package migrate

import (
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A unit is the objects of one render: plain files that are converted together, or the build of a kustomization.
type unit struct {
	settings settings
	objects  []*manifest.Object
	// take is handed what was made from each object, and the CRDs that are new.
	take func(made map[*manifest.Object][]*manifest.Object, newCRDs []byte)
}

func (j *job) plainUnits() []unit {
	var units []unit
	for _, set := range cluster.ConversionSets(j.manifests.Objects) {
		file := set[0].File
		if i := slices.IndexFunc(set, karpenter.IsKarpenter); i >= 0 {
			file = set[i].File
		}
		u := unit{settings: j.settingsOf(file, set), objects: slices.Clone(set)}
		for _, o := range manifest.Filter(j.clusters.Inherited(file, set), karpenter.IsGlobalSettings) {
			u.objects = append(u.objects, manifest.New(o.Root))
		}
		u.take = func(made map[*manifest.Object][]*manifest.Object, newCRDs []byte) {
			for _, o := range set {
				j.rendered[o] = made[o]
			}
			if newCRDs != nil {
				j.changed[j.graph.FreeName(path.Dir(crdHome(set).File), crdFile, j.changed)] = newCRDs
			}
		}
		units = append(units, u)
	}
	return units
}

const crdFile = "karpenter-crds"

// crdHome returns the object beside which new CRDs are put, or nil.
func crdHome(objects []*manifest.Object) *manifest.Object {
	for _, is := range []func(*manifest.Object) bool{karpenter.IsOwnCRD, karpenter.IsKarpenter, config.IsObject} {
		if i := slices.IndexFunc(objects, is); i >= 0 {
			return objects[i]
		}
	}
	return nil
}

// crdMode keeps CRDs out of a repository that has none, unless the user insists.
func crdMode(u unit, repositoryHasCRDs bool) string {
	mode := u.settings.Options.CRDs
	hasOwn := slices.ContainsFunc(u.objects, karpenter.IsOwnCRD)
	if hasOwn && mode != config.CRDsNever ||
		!hasOwn && mode == config.CRDsAlways && !repositoryHasCRDs && slices.ContainsFunc(u.objects, karpenter.IsKarpenter) {
		return config.CRDsAlways
	}
	return config.CRDsNever
}

func (j *job) renderAll(units []unit) error {
	hasCRDs := slices.ContainsFunc(units, func(u unit) bool { return slices.ContainsFunc(u.objects, karpenter.IsOwnCRD) })
	for _, u := range units {
		if !j.accept(u.settings) {
			continue
		}
		for _, o := range u.objects {
			j.byFile[o.File] = u.settings
		}
		if err := j.render(u, crdMode(u, hasCRDs)); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) render(u unit, crds string) error {
	request := j.migrator.Request
	request.Objects = slices.Clone(u.objects)
	for _, o := range u.settings.configs {
		if !slices.Contains(request.Objects, o) {
			request.Objects = append(request.Objects, o)
		}
	}
	request.Defaults = request.Defaults.With("version", u.settings.Release.String()).With("from", u.settings.Options.From.String())
	request.Overrides = request.Overrides.With("crds", crds)
	for _, f := range u.settings.Findings {
		// The render is told the version, so only this says where it came from.
		if (f.Code == finding.VersionChosen || f.Code == finding.VersionFloats) && u.settings.Options.Version == "" {
			request.Known.Add(f)
		}
	}
	result, err := render.Run(request)
	j.result.Findings.Add(result.Findings...)
	if err != nil || result.Findings.Failed() {
		return err
	}
	made := map[*manifest.Object][]*manifest.Object{}
	for _, o := range result.Objects {
		made[o.Source()] = append(made[o.Source()], o)
	}
	var newCRDs []byte
	if added := manifest.Filter(result.Objects, func(o *manifest.Object) bool { return o.Root == nil && o.File == "" }); len(added) > 0 {
		if newCRDs, err = manifest.Print(added); err != nil {
			return err
		}
	}
	u.take(made, newCRDs)
	return nil
}
