package discover

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/argo"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/discover/flux"
	"github.com/karpenter-render/karpenter-render/internal/discover/helmfile"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A reader returns the apps that one delivery tool declares in some files.
type reader struct {
	apps  func(context.Context, *deliver.Builder, []source.File) ([]*cluster.App, error)
	files []source.File
}

// readers are those of the tools that may also deliver Argo CD's Applications, which are followed afterwards.
func (s search) readers() []reader {
	helmfiles := slices.DeleteFunc(slices.Clone(s.declaring), func(f source.File) bool { return !source.IsHelmfile(f.Path) })
	return []reader{{helmfile.Apps, helmfiles}, {flux.Apps, s.declaring}}
}

// findDelivered returns the apps of all delivery tools, and claims the files that they read.
func (s search) findDelivered(ctx context.Context) ([]*cluster.App, error) {
	apps := slices.Clone(s.terraform.Apps)
	for _, name := range s.terraform.Reads {
		s.claimed[name] = true
	}
	for _, r := range s.readers() {
		found, err := r.apps(ctx, s.builder, r.files)
		if err != nil {
			return nil, err
		}
		apps = append(apps, found...)
	}
	s.claim(apps)
	applications, err := argo.Apps(ctx, s.builder, s.argoStarts(ctx, apps), s.clusterSecrets(), len(s.options.ClusterSecrets) > 0)
	if err != nil {
		return nil, err
	}
	s.claim(applications)
	releases, err := s.findReleases(ctx, slices.Concat(s.terraform.Apps, applications))
	return slices.Concat(apps, applications, releases), err
}

// clusterSecrets gives the export, and the objects of the files that may hold such a Secret as it is applied.
func (s search) clusterSecrets() []*manifest.Object {
	secrets := slices.Clone(s.options.ClusterSecrets)
	for _, f := range s.declaring {
		_, folder := chartOf(f.Path)
		if folder == "templates" && strings.Contains(f.Text(), "{{") || s.isDropped(f.Path) {
			continue
		}
		secrets = append(secrets, declarationsIn(f.Parse().Objects)...)
	}
	return secrets
}

// findReleases follows the HelmReleases in some apps that are not Flux's. The controller's version and values
// go to the app that holds the release. A release that gives objects is returned, in that app's place.
func (s search) findReleases(ctx context.Context, holders []*cluster.App) ([]*cluster.App, error) {
	var apps []*cluster.App
	var neighbours []*manifest.Object
	for _, holder := range holders {
		objects := slices.Concat(holder.Objects, s.otherObjects[holder])
		if !slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.Kind() == string(cluster.HelmRelease) }) {
			continue
		}
		if neighbours == nil {
			for _, f := range s.files {
				if source.IsManifestName(f.Path) {
					neighbours = append(neighbours, f.Parse().Objects...)
				}
			}
		}
		releases, err := flux.Releases(ctx, s.builder, objects, neighbours)
		if err != nil {
			return nil, err
		}
		s.claim(releases)
		for _, release := range releases {
			holder.Pins, holder.Installations = append(holder.Pins, release.Pins...), append(holder.Installations, release.Installations...)
			release.Pins, release.Installations, release.Destination = nil, nil, holder.Destination
			if len(release.Objects)+len(release.Workloads) == 0 {
				holder.Unread.Add(release.Unread...)
				continue
			}
			if release.Reads = append(release.Reads, holder.File); release.File != holder.File {
				release.Position = holder.Position
			}
			apps = append(apps, release)
		}
	}
	return apps, nil
}

func (s search) claim(apps []*cluster.App) {
	for _, app := range apps {
		for _, name := range app.Reads {
			s.claimed[source.Spell(name)] = true
		}
	}
}

// declarationsIn returns the objects that declare apps or clusters, parsed.
func declarationsIn(objects []*manifest.Object) []*manifest.Object {
	var kept cluster.App
	deliver.Keep(&kept, objects)
	return kept.Objects
}

// argoStarts lists the places that may hold a root app: other tools' apps, then files, kustomizations and charts.
func (s search) argoStarts(ctx context.Context, delivered []*cluster.App) []argo.Start {
	var starts []argo.Start
	given := func(objects []*manifest.Object) func() ([]*manifest.Object, error) {
		return func() ([]*manifest.Object, error) { return objects, nil }
	}
	for _, app := range delivered {
		if slices.ContainsFunc(app.Objects, argo.IsApp) {
			starts = append(starts, argo.Start{File: app.File, Objects: given(app.Objects), Host: app.Destination})
		}
	}
	var charts []string
	isDeclaring, movedAway := map[string]bool{}, s.earlier.movedAway()
	for _, f := range s.declaring {
		isDeclaring[f.Path] = true
		switch chart, folder := chartOf(f.Path); {
		case s.claimed[f.Path] || s.workspace.Kustomized(f.Path) || s.earlier.isSwitchedOff(f.Path):
		case folder == "templates" && !slices.Contains(charts, outermostChart(chart)):
			charts = append(charts, outermostChart(chart))
		case chart == "" && !source.IsTemplateName(f.Path):
			_, wasThere := s.earlier.declaring[f.Path]
			isRoot := func(o *manifest.Object) bool { return wasThere || !movedAway[appID(o)] }
			objects := manifest.Filter(declarationsIn(f.Parse().Objects), isRoot)
			starts = append(starts, argo.Start{File: f.Path, Objects: given(objects), IsFile: true})
		}
	}
	for _, root := range s.workspace.Kustomizations() {
		declares := slices.ContainsFunc(root.Reads, func(name string) bool { return isDeclaring[name] })
		if declares && !s.claimed[root.Path] && !s.earlier.isSwitchedOff(root.Path) {
			starts = append(starts, argo.Start{File: root.Path, Objects: func() ([]*manifest.Object, error) {
				return s.buildStart(ctx, root.Path, source.Spec{Path: root.Dir})
			}})
		}
	}
	for _, dir := range charts {
		starts = append(starts, s.chartStart(ctx, dir))
	}
	return starts
}

// buildStart builds a kustomization or a chart of Applications, and notes it: it may be rendered with other values, or not build.
func (s search) buildStart(ctx context.Context, file string, spec source.Spec) ([]*manifest.Object, error) {
	built, err := s.builder.Here(file).Build(ctx, spec)
	s.starts[file] = start{spec, built}
	return declarationsIn(built.Objects), err
}

// A start is a build that holds Applications.
type start struct {
	spec  source.Spec
	built source.Result
}

// brokenStarts reports those that nothing delivers, that do not build, and that may lead to Karpenter.
func (s search) brokenStarts() []*cluster.App {
	var apps []*cluster.App
	for file, start := range s.starts {
		tree := s.builder.Here(file)
		if reach := s.builder.Reach(tree, start.spec); !s.claimed[file] && start.built.Findings.Failed() && !reach.Defines {
			app := &cluster.App{Name: path.Dir(file), Kind: cluster.Kustomization}
			if app.File = file; start.spec.Helm != nil {
				app.Kind = cluster.Chart
			}
			files := slices.Concat(reach.Files, s.builder.List(tree, start.spec.Path))
			if s.builder.ReachOf(tree, files...).Mentions {
				deliver.NotRead(app, app.Position, "it holds Argo CD Applications, and does not build by itself",
					"Add the root Application that deploys it to the repository, or list the clusters in .karpenter-render.yaml.",
					s.builder.Basis(tree, files))
			}
			apps = append(apps, app)
		}
	}
	return apps
}

// withoutDeclarations takes out the objects that have been followed. A version in one is not its holder's.
func withoutDeclarations(app *cluster.App) {
	app.Objects = manifest.Filter(app.Objects, func(o *manifest.Object) bool {
		isFlux := o.Group() == "helm.toolkit.fluxcd.io" || o.Group() == "source.toolkit.fluxcd.io"
		isFollowed := argo.IsApp(o) || app.IsDeclared() && (isFlux || o.Kind() == "Secret")
		return IsRelevant(o) && !isFollowed && (!app.IsDeclared() || mentionsKarpenter(o))
	})
}

func mentionsKarpenter(o *manifest.Object) bool {
	text, _ := o.YAML() // one that cannot be printed has a finding when it is checked
	return text == "" || manifest.MentionsKarpenter(text)
}
