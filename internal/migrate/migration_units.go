package migrate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A unit is the objects of one cluster: a tree of plain files, or the build of a kustomization.
type unit struct {
	settings
	objects []*manifest.Object
	// take is handed what was made from each object, and the CRDs that are new.
	take func(made map[*manifest.Object][]*manifest.Object, newCRDs []byte)
}

// settings are what the flags, the config objects and the controller settle for a unit.
type settings struct {
	overlay.Engine
	configs []*manifest.Object
	// problems say why there is no target.
	problems finding.List
}

// settle finds the settings of the objects at a path.
func (j *job) settle(file string, objects []*manifest.Object) settings {
	s := settings{configs: filter(objects, config.IsObject)}
	if len(s.configs) == 0 {
		s.configs = j.inherited(file, config.IsObject)
	}
	request := j.Request
	request.Objects = append(filter(objects, func(o *manifest.Object) bool { return o.Kind() == "Deployment" }), s.configs...)
	resolved := request.Settings()
	s.Target, s.Options, s.problems = resolved.Release, resolved.Options, resolved.Options.Policy().Apply(resolved.Findings)
	unpinned := slices.IndexFunc(s.problems, func(f finding.Finding) bool { return f.Code == finding.NoVersion })
	switch {
	case unpinned < 0 || j.fallback.IsZero():
	case slices.ContainsFunc(objects, karpenter.IsKarpenter) && slices.ContainsFunc(j.shared, func(o sharedObject) bool { return config.IsObject(o.Object) }):
		// Another cluster's pin says nothing about these pools.
		s.problems[unpinned].File = file
	default:
		s.Target = j.fallback
	}
	return s
}

// findFallback goes by the config objects and the controllers.
func (j *job) findFallback(objects []*manifest.Object) {
	for _, o := range filter(objects, func(o *manifest.Object) bool { return config.IsObject(o) || o.Kind() == "Deployment" }) {
		request := j.Request
		request.Objects = []*manifest.Object{o}
		if target := request.Settings().Release; !target.IsZero() && (j.fallback.IsZero() || target.Compare(j.fallback) < 0) {
			j.fallback = target
		}
	}
}

// aim records a release that the migration is for.
func (j *job) aim(target release.Release) {
	if i, known := slices.BinarySearchFunc(j.Releases, target, release.Release.Compare); !known {
		j.Releases = slices.Insert(j.Releases, i, target)
	}
	j.Release = j.Releases[0]
}

func filter(objects []*manifest.Object, keep func(*manifest.Object) bool) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return !keep(o) })
}

func (j *job) plainUnits(trees [][]*manifest.Object) []unit {
	claimed := map[*manifest.Object]bool{}
	for _, tree := range trees {
		if slices.ContainsFunc(tree, karpenter.IsKarpenter) {
			for _, o := range tree {
				claimed[o] = true
			}
		}
	}
	for i, s := range j.shared {
		j.shared[i].claimed = claimed[s.Object]
	}
	var units []unit
	for _, tree := range trees {
		u := unit{settings: j.settle(tree[0].File, tree), objects: slices.Clone(tree)}
		if !slices.ContainsFunc(tree, karpenter.IsGlobalSettings) {
			for _, o := range j.inherited(tree[0].File, karpenter.IsGlobalSettings) {
				u.objects = append(u.objects, manifest.New(o.Root))
			}
		}
		u.take = func(made map[*manifest.Object][]*manifest.Object, newCRDs []byte) {
			for _, o := range tree {
				j.rendered[o] = made[o]
			}
			if newCRDs != nil {
				j.changed[j.graph.FreeName(path.Dir(crdHome(tree).File), crdFile, j.changed)] = newCRDs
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

// writesCRDs keeps CRDs out of a repository that has none, unless the user insists.
func (j *job) writesCRDs(u unit) bool {
	if slices.ContainsFunc(u.objects, karpenter.IsOwnCRD) {
		return u.Options.CRDs != config.CRDsNever
	}
	return u.Options.CRDs == config.CRDsAlways && !j.hasCRDs && slices.ContainsFunc(u.objects, karpenter.IsKarpenter)
}

// render runs the units that have the same settings as one, each in its own tree, because compiling
// a release's schemas takes far longer than using them.
func (j *job) render(units []unit) error {
	type key struct {
		target  release.Release
		configs string
		// alone sets apart a unit that gets CRDs.
		alone int
	}
	var order []key
	batches := map[key][]unit{}
	for i, u := range units {
		if u.Target.IsZero() {
			j.Findings.Add(u.problems...)
			continue
		}
		k := key{target: u.Target, configs: places(u.configs)}
		if j.writesCRDs(u) {
			k.alone = i + 1
		}
		if batches[k] == nil {
			order = append(order, k)
		}
		batches[k] = append(batches[k], u)
		j.aim(u.Target)
		for _, o := range u.objects {
			j.targets[o.File] = u.Target
		}
	}
	for _, k := range order {
		if err := j.renderBatch(batches[k], k.alone > 0); err != nil {
			return err
		}
	}
	return nil
}

func places(objects []*manifest.Object) string {
	var all []string
	for _, o := range objects {
		all = append(all, o.Place())
	}
	return strings.Join(all, " ")
}

func (j *job) renderBatch(units []unit, withCRDs bool) error {
	request := j.Request
	request.Objects, request.Defaults = nil, request.Defaults.With("version", units[0].Target.String())
	for i, u := range units {
		for _, o := range u.objects {
			o.Tree = fmt.Sprint(i)
		}
		request.Objects = append(request.Objects, u.objects...)
	}
	for _, o := range units[0].configs {
		if !slices.Contains(request.Objects, o) {
			request.Objects = append(request.Objects, o)
		}
	}
	mode := config.CRDsNever
	if withCRDs {
		mode = config.CRDsAlways
	}
	request.Overrides = request.Overrides.With("crds", mode)
	result, err := render.Run(request)
	if j.Findings.Add(result.Findings...); err != nil || result.Findings.Failed() {
		return err
	}
	made := map[*manifest.Object][]*manifest.Object{}
	for _, o := range result.Objects {
		made[o.Source()] = append(made[o.Source()], o)
	}
	var newCRDs []byte
	if added := filter(result.Objects, func(o *manifest.Object) bool { return o.Root == nil && o.File == "" }); len(added) > 0 {
		if newCRDs, err = manifest.Print(added); err != nil {
			return err
		}
	}
	for _, u := range units {
		u.take(made, newCRDs)
	}
	return nil
}
