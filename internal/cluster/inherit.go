package cluster

import (
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

type sharedObject struct {
	*manifest.Object
	// claimed says that its own cluster has NodePools or EC2NodeClasses, so that it is meant for those.
	claimed bool
}

func (r *Repository) share(g *group) {
	claimed := g.has(karpenter.IsKarpenter)
	for _, app := range g.apps {
		for _, o := range app.Objects {
			// What a kustomization or a chart builds is its own.
			if app.Kind == Files && (config.IsObject(o) || karpenter.IsGlobalSettings(o)) {
				r.shared = append(r.shared, sharedObject{o, claimed})
			}
		}
	}
}

// Inherited returns the KarpenterRender object and the global settings that apply to some objects
// and are not among them: the nearest in a folder above their file, else the only one that is in no cluster.
func (r *Repository) Inherited(file string, objects []*manifest.Object) []*manifest.Object {
	var inherited []*manifest.Object
	for _, isKind := range []func(*manifest.Object) bool{config.IsObject, karpenter.IsGlobalSettings} {
		if slices.ContainsFunc(objects, isKind) {
			continue
		}
		var above, unclaimed []*manifest.Object
		for _, s := range r.shared {
			switch {
			case !isKind(s.Object):
			case IsWithin(path.Dir(s.File), file):
				above = append(above, s.Object)
			case !s.claimed:
				unclaimed = append(unclaimed, s.Object)
			}
		}
		if len(above) == 0 && len(unclaimed) == 1 {
			above = unclaimed
		}
		inherited = append(inherited, Nearest(file, above, func(o *manifest.Object) string { return path.Dir(o.File) + "/-" })...)
	}
	return inherited
}

// SettingsAt returns the version and options for a file, and for the objects that are made from it.
// It also returns the KarpenterRender objects that they come from.
//
// A file that no cluster reads, such as a shared workload or an alert, may be for any of them. Unless a
// KarpenterRender object applies to it, it gets the oldest version, whose names the newer ones still read.
func (r *Repository) SettingsAt(file string, objects []*manifest.Object, layers Layers) (Settings, []*manifest.Object) {
	c := r.readers[file]
	var configs []*manifest.Object
	for _, candidates := range [][]*manifest.Object{objects, c.configs(), r.Inherited(file, nil)} {
		if len(configs) == 0 {
			configs = manifest.Filter(candidates, config.IsObject)
		}
	}
	relevant := slices.Concat(manifest.Filter(objects, setsVersion), manifest.Filter(objects, mayHoldVersion), configs)
	var pins []Pin
	if c != nil {
		pins = c.Pins
	}
	if c != nil && !slices.ContainsFunc(objects, setsVersion) {
		relevant = append(relevant, c.versionSetters...)
	}
	s := Resolve(relevant, pins, layers)
	s.MoveFrom(Resolve(relevant, pins, Layers{Defaults: layers.Defaults}).Release)
	if s.Release.IsZero() && !slices.ContainsFunc(objects, karpenter.IsKarpenter) {
		if oldest := r.oldest(layers); !oldest.IsZero() {
			s.Release = oldest
			s.Findings = slices.DeleteFunc(s.Findings, func(f finding.Finding) bool { return f.Code == finding.NoVersion })
		}
	}
	return s, configs
}

func (c *Cluster) configs() []*manifest.Object {
	if c == nil {
		return nil
	}
	return c.configObjects
}

// setsVersion finds the controller's Deployment, and the objects that install its chart.
func setsVersion(o *manifest.Object) bool {
	alone := []*manifest.Object{o}
	return len(FindControllers(alone)) > 0 || len(chartPins(alone)) > 0
}

// oldest is the oldest version of any cluster or pin, and zero if there is none.
func (r *Repository) oldest(layers Layers) release.Release {
	releases := PinnedReleases(r.Pins)
	for _, c := range r.Clusters {
		if s := Resolve(slices.Concat(c.configObjects, c.versionSetters), nil, layers); !s.Release.IsZero() {
			releases = append(releases, s.Release)
		}
	}
	if len(releases) == 0 {
		return release.Release{}
	}
	return slices.MinFunc(releases, release.Release.Compare)
}
