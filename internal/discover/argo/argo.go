// Package argo finds what Argo CD delivers: it expands ApplicationSets, builds each Application's
// sources as the repo-server would, and follows the Applications that come out of them.
package argo

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/appset"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Start is a place that may hold Applications and ApplicationSets: a file, a kustomization, a chart or another tool's app.
type Start struct {
	// File is the one that an app has to read to deliver the place.
	File string
	// Objects gives what it holds. It is not called if an earlier start delivers the place.
	Objects func() ([]*manifest.Object, error)
	// Environments are the other ways to build it, if it is a chart.
	Environments []Environment
	// IsFile says that it is a plain file, which nothing applies together with the files beside it.
	IsFile bool
	// Host is the cluster that it is applied to, if another tool says so.
	Host cluster.Destination
}

// IsApp reports whether an object is an Application or an ApplicationSet.
func IsApp(o *manifest.Object) bool {
	return o.Group() == "argoproj.io" && (o.Kind() == "Application" || o.Kind() == "ApplicationSet")
}

// A reader is what the starts of one repository share.
type reader struct {
	*deliver.Builder
	clusters []appset.Cluster
	// byAddress holds the name of each registered cluster, by its server.
	byAddress     map[string]string
	clustersKnown bool
	globbing      sync.Once
	isNewGlobbing bool
}

// Apps returns the apps that come from the starts which no other delivers. Some only lead to others, and hold no object.
// The secrets are any objects among which Argo CD's cluster Secrets are; isComplete says that no other exists.
func Apps(ctx context.Context, b *deliver.Builder, starts []Start, secrets []*manifest.Object, isComplete bool) ([]*cluster.App, error) {
	clusters, unreadable := appset.Clusters(secrets)
	apps, total, err := newReader(b, clusters, unreadable, isComplete).followAll(ctx, starts)
	// An app may make cluster Secrets from a chart, or patch them. The generators then see those.
	built, hidden := builtClusters(apps)
	if all, differs := withClusters(clusters, built); b.Count(0) && (differs || hidden > 0 && unreadable == 0) {
		apps, total, err = newReader(b, all, unreadable+hidden, isComplete).followAll(ctx, starts)
	}
	b.Count(max(len(apps), total-deliver.MaxApps))
	return apps, err
}

// followAll also counts the apps of the starts that turn out to be delivered.
func (r *reader) followAll(ctx context.Context, starts []Start) (apps []*cluster.App, total int, err error) {
	// A start that seems to be a root may turn out to be delivered by a later one.
	found := make([][]*cluster.App, len(starts))
	lastReader := map[string]int{}
	for i, start := range starts {
		if _, isDelivered := lastReader[start.File]; isDelivered && start.Host.IsZero() || total > 2*deliver.MaxApps {
			continue
		}
		if found[i], err = r.followEach(ctx, start); err != nil {
			return nil, 0, err
		}
		total += len(found[i])
		for _, app := range found[i] {
			for _, name := range app.Reads {
				lastReader[name] = i
			}
		}
	}
	var certain, guessed [][]*cluster.App
	for i, start := range starts {
		switch {
		case lastReader[start.File] > i && start.Host.IsZero():
		case len(start.Environments) > 0:
			guessed = append(guessed, found[i])
		default:
			certain = append(certain, found[i])
		}
	}
	return withGuesses(slices.Concat(certain...), guessed), total, nil
}

// A declared Application or ApplicationSet, and the cluster whose Argo CD it is given to.
type declared struct {
	*manifest.Object
	host cluster.Destination
	// from is a file of the working tree that leads to it, and generated says that an ApplicationSet made it and may delete it.
	from      string
	generated bool
	// repositories are those of the app that delivers it.
	repositories []string
}

// follow reads a start's Applications, then theirs, and so on.
func (r *reader) follow(ctx context.Context, start Start) ([]*cluster.App, error) {
	objects, err := start.Objects()
	if err != nil {
		return nil, err
	}
	level := declaredIn(objects, declared{host: r.hostOf(start), from: start.File})
	var apps []*cluster.App
	seen := map[identity]bool{}
	for isTop := true; len(level) > 0; isTop = false {
		var applications []declared
		for _, d := range level {
			generated, unexpanded := r.applicationsOf(ctx, d, seen)
			applications, apps = append(applications, generated...), append(apps, unexpanded...)
			if len(seen) > 2*deliver.MaxApps || len(apps)+len(applications) > deliver.MaxApps {
				r.Count(deliver.MaxApps + 1)
				return nil, nil
			}
		}
		built, err := iter.MapErr(applications, func(d *declared) (*cluster.App, error) { return r.build(ctx, *d) })
		if err != nil {
			return nil, err
		}
		level = nil
		for i, app := range built {
			// What a root app's in-cluster stands for is not what another's does.
			if isTop && app.Destination.IsLoose && slices.ContainsFunc(app.Objects, IsApp) {
				app.Destination = cluster.Destination{Name: cluster.InCluster, Folder: start.File, Root: app.Name}
			}
			child := declared{host: app.Destination, from: applications[i].from, repositories: app.Repositories}
			level = append(level, declaredIn(app.Objects, child)...)
			apps = append(apps, app)
		}
	}
	return apps, nil
}

// declaredIn gives each app among some objects the other fields of d.
func declaredIn(objects []*manifest.Object, d declared) []declared {
	var all []declared
	for _, o := range objects {
		if IsApp(o) {
			d.Object = o
			all = append(all, d)
		}
	}
	return all
}

// hostOf tells one Argo CD from another where only the layout can: by the build that holds the apps, or else by their top folder.
func (r *reader) hostOf(start Start) cluster.Destination {
	switch {
	case !start.Host.IsZero():
		return start.Host
	case !start.IsFile:
		return cluster.Destination{Name: cluster.InCluster, Folder: path.Dir(start.File)}
	}
	tree := r.Here(start.File)
	top, _, _ := strings.Cut(path.Dir(tree.Relative(start.File)), "/")
	return cluster.Destination{Name: cluster.InCluster, Folder: tree.Join(top), IsLoose: true}
}

// An identity is what one Argo CD holds only one of. A root app often holds itself.
type identity struct {
	kind, name, text string
	host             cluster.Destination
}

// applicationsOf returns the Applications that an object stands for and that are new, and an app for what cannot be expanded.
func (r *reader) applicationsOf(ctx context.Context, d declared, seen map[identity]bool) ([]declared, []*cluster.App) {
	isNew := func(o *manifest.Object) bool {
		id := identity{kind: o.Kind(), name: o.Name(), text: deliver.Digest(deliver.Text(o.Root.Get("spec")))}
		if d.host.Folder == "" {
			id.host = d.host
		}
		was := seen[id]
		seen[id] = true
		return !was
	}
	switch {
	case !isNew(d.Object):
		return nil, nil
	case d.Kind() == "Application":
		return []declared{d}, nil
	}
	var applications []declared
	git := &repository{ctx: ctx, reader: r, from: d.from, trees: map[[2]string]deliver.Tree{}}
	generated, unexpanded := r.expand(git, d)
	repositories := slices.Concat(d.repositories, git.names())
	for _, o := range generated {
		if isNew(o) {
			deletes := d.Root.At("spec.syncPolicy.preserveResourcesOnDeletion").Text() != "true"
			applications = append(applications, declared{Object: o, host: d.host, from: d.from, generated: deletes, repositories: repositories})
		}
	}
	return applications, unexpanded
}
