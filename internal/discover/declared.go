package discover

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// readDeclared reads the repository's own list of clusters: the one nearest above the first path.
func (s search) readDeclared() (declared config.Clusters, tree deliver.Tree, findings finding.List) {
	if len(s.named) == 0 {
		return declared, tree, nil
	}
	from := path.Join(s.named[0], config.ClustersFile)
	for _, candidate := range slices.Backward(s.workspace.Trees(from)) {
		tree = deliver.Tree{Tree: candidate}
		file := tree.Join(config.ClustersFile)
		if text, ok := tree.Read(file); ok {
			declared, findings = config.ReadClusters(file, text)
			break
		}
	}
	return declared, tree, findings
}

// applyDeclared sends to each declared cluster the apps that were found in its sources, and builds the sources in which none was.
func (s search) applyDeclared(ctx context.Context, apps []*cluster.App, entries []config.Cluster,
	tree deliver.Tree,
) ([]*cluster.App, error) {
	var added []*cluster.App
	taken, isRead := map[*cluster.App]bool{}, map[string]bool{}
	for _, entry := range entries {
		for _, given := range entry.Sources {
			dir, _ := tree.Path(given.Path)
			if !slices.ContainsFunc(s.named, func(name string) bool { return cluster.IsWithin(name, dir) || cluster.IsWithin(dir, name) }) {
				continue
			}
			found := s.appsOf(entry, given, tree, apps)
			for _, app := range found {
				taken[app] = true
			}
			if len(found) == 0 {
				app, err := s.buildDeclared(ctx, given, tree)
				if err != nil {
					return nil, err
				}
				found = []*cluster.App{app}
				for _, name := range app.Reads {
					isRead[name] = true
				}
			}
			for _, app := range found {
				sent := *app
				sent.Destination = cluster.Destination{Name: entry.Name}
				if !slices.ContainsFunc(added, func(a *cluster.App) bool { return isSameApp(a, &sent) }) {
					added = append(added, &sent)
				}
			}
		}
	}
	isReplaced := func(app *cluster.App) bool { return taken[app] || !app.IsDeclared() && isRead[app.File] }
	return append(slices.DeleteFunc(apps, isReplaced), added...), nil
}

func isSameApp(a, b *cluster.App) bool {
	return a.Destination == b.Destination && a.Key() == b.Key() && a.Position == b.Position && slices.Equal(a.Reads, b.Reads)
}

// appsOf returns the apps that a source stands for: those that are declared in it, or else those that deliver it.
// It does not take an app that a tool sends to another cluster by name, unless all in the source go to that one.
func (s search) appsOf(entry config.Cluster, given config.Source, tree deliver.Tree, apps []*cluster.App) []*cluster.App {
	dir, _ := tree.Path(given.Path)
	var values []string
	for _, name := range given.Values {
		values = append(values, tree.Join(name))
	}
	_, isKustomization := tree.Kustomization(dir)
	isBuild := isKustomization || helm.Is(dir)
	var declaredIn, delivering []*cluster.App
	for _, app := range apps {
		readsValues := !slices.ContainsFunc(values, func(name string) bool {
			return !slices.Contains(app.Reads, name) && app.Destination.Folder != name
		})
		readsSource := slices.ContainsFunc(app.Reads, func(name string) bool { return name == dir || path.Dir(name) == dir })
		switch {
		case !readsValues || app.IsEmpty():
		case !app.IsDeclared():
			if cluster.IsWithin(dir, app.File) && !isBuild || app.Kind == cluster.Kustomization && app.Name == dir {
				declaredIn = append(declaredIn, app)
			}
		case cluster.IsWithin(dir, app.File) && app.Destination.Folder == "",
			app.Destination.Folder != "" && cluster.IsWithin(dir, app.Destination.Folder),
			cluster.IsWithin(dir, app.File) && (app.Destination.IsLoose || len(values) > 0):
			declaredIn = append(declaredIn, app)
		case readsSource && (app.Destination.Name == entry.Name || !app.Destination.IsNamed()):
			delivering = append(delivering, app)
		}
	}
	return append(forCluster(entry.Name, declaredIn, true), forCluster(entry.Name, delivering, false)...)
}

// forCluster narrows apps that go to several clusters to those for one. With keepsParts, several without names are taken for its parts.
func forCluster(name string, apps []*cluster.App, keepsParts bool) []*cluster.App {
	isOther := func(app *cluster.App) bool { return !app.Destination.IsZero() && app.Destination.Name != name }
	differs := func(app *cluster.App) bool { return app.Destination != apps[0].Destination }
	switch {
	case !slices.ContainsFunc(apps, differs):
		return apps
	case !keepsParts || slices.ContainsFunc(apps, func(app *cluster.App) bool { return app.Destination.Name == name }):
		return slices.DeleteFunc(apps, isOther)
	}
	return slices.DeleteFunc(apps, func(app *cluster.App) bool { return app.Destination.IsNamed() })
}

// buildDeclared reads a source as render would, with its values.
func (s search) buildDeclared(ctx context.Context, given config.Source, tree deliver.Tree) (*cluster.App, error) {
	dir, _ := tree.Path(given.Path)
	app := &cluster.App{Name: dir, Kind: cluster.Files, Position: finding.Position{File: dir}}
	root, isKustomization := tree.Kustomization(dir)
	switch {
	case !tree.Exists(dir):
		app.Position = given.Position
		app.Unread.Add(finding.BuildFailed.New("The source "+given.Path+" is not in the repository.", "Correct the path, or remove the entry.").
			At(given.Position))
		return app, nil
	case isKustomization:
		app.Kind, app.File, app.Paths = cluster.Kustomization, root.Path, []string{dir}
	case helm.Is(dir):
		app.Kind, app.File = cluster.Chart, path.Join(dir, "Chart.yaml")
		return app, s.installDeclared(ctx, app, given, tree)
	}
	if len(given.Values) > 0 {
		app.Unread.Add(finding.InvalidOption.New("The source "+given.Path+" is no chart or Terraform root that takes these values.",
			"Correct the path, or remove values.").At(given.Position))
	}
	spec := source.Spec{Path: dir}
	objects, err := s.builder.Build(ctx, app, tree, spec, s.builder.Reach(tree, spec))
	deliver.Keep(app, objects)
	return app, err
}

func (s search) installDeclared(ctx context.Context, app *cluster.App, given config.Source, tree deliver.Tree) error {
	r := deliver.Release{Position: given.Position, Source: config.ClustersKind, Tree: tree, Dir: app.Name}
	for _, name := range given.Values {
		if problem := s.builder.AddValuesFile(app, &r, tree, tree.Join(name)); problem != nil {
			app.Unread.Add(*problem)
			s.builder.Claim(app, tree, deliver.Reach{Files: []string{app.File}})
			return nil
		}
	}
	objects, err := s.builder.Install(ctx, app, r)
	deliver.Keep(app, objects)
	return err
}

// unmatchedEntries reports those that only give a version, to a cluster that the whole repository does not have.
func (s search) unmatchedEntries(found Result, tree deliver.Tree) finding.List {
	var findings finding.List
	for _, entry := range found.Declared.Clusters {
		isFound := slices.ContainsFunc(found.Clusters, func(c cluster.Cluster) bool { return entry.Names(c.Name) })
		if len(entry.Sources) == 0 && !isFound && slices.Contains(s.named, tree.Top) {
			findings.Add(finding.InvalidOption.New(fmt.Sprintf("No cluster is named %q, so this entry has no effect.", entry.Name),
				"Use a name that check lists, or give the entry its sources.").At(entry.Position).As(finding.Warning))
		}
	}
	return findings
}
