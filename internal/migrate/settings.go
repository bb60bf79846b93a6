package migrate

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A migration edits files, not clusters. Each file takes its version and options from the cluster that reads it.

// settings are the version and options for some objects, and the KarpenterRender objects that they come from.
type settings struct {
	cluster.Settings
	configs []*manifest.Object
}

func (s settings) engine() overlay.Engine {
	options := s.Options
	options.RewritesSource = true
	return overlay.Engine{Target: s.Release, Options: options}
}

// findClusters sorts the plain files and the kustomizations into clusters, as check does.
func (j *job) findClusters(files []source.File, groups []*overlay.Group) {
	apps := cluster.FileApps(j.manifests.Objects)
	for _, g := range groups {
		paths := g.Paths()
		for _, root := range g.Roots {
			app := &cluster.App{Name: root.Dir, Kind: cluster.Kustomization, Position: finding.Position{File: root.Path},
				Objects: j.builtBefore(g, root)}
			for _, name := range paths {
				if root.Reads(name) {
					app.Reads = append(app.Reads, name)
				}
			}
			apps = append(apps, app)
		}
	}
	j.clusters = cluster.NewRepository(apps, discover.ReadFiles(files).Pins())
}

// builtBefore returns what a kustomization builds to today, or the objects of its files if it does not build.
func (j *job) builtBefore(g *overlay.Group, root *overlay.Layer) []*manifest.Object {
	if built := root.Before(j.build); built.Err == nil {
		return built.Objects
	}
	return manifest.Filter(g.Objects(), func(o *manifest.Object) bool { return root.Reads(o.File) })
}

// settingsOf finds the settings of the objects that are made from a file.
func (j *job) settingsOf(file string, objects []*manifest.Object) settings {
	layers := cluster.Layers{Defaults: j.migrator.Request.Defaults, Overrides: j.migrator.Request.Overrides}
	var s settings
	s.Settings, s.configs = j.clusters.SettingsAt(file, objects, layers)
	return s
}

// settingsAt is settingsOf for a file as a whole.
func (j *job) settingsAt(file string) settings {
	s, known := j.byFile[file]
	if !known {
		s = j.settingsOf(file, nil)
		j.byFile[file] = s
	}
	return s
}

// accept reports whether the settings have a version, and records it or the lack of one.
func (j *job) accept(s settings) bool {
	if s.Release.IsZero() {
		j.result.Findings.Add(s.Options.Policy().Apply(s.Findings)...)
		return false
	}
	if i, known := slices.BinarySearchFunc(j.result.Releases, s.Release, release.Release.Compare); !known {
		j.result.Releases = slices.Insert(j.result.Releases, i, s.Release)
	}
	j.result.Release = j.result.Releases[0]
	return true
}

// report adds findings that no render has made, each with the strict and allow of its file.
func (j *job) report(findings finding.List) {
	for _, f := range findings {
		j.result.Findings.Add(j.settingsAt(f.File).Options.Policy().Apply(finding.List{f})...)
	}
}
