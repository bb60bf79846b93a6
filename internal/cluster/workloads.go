package cluster

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Receivers returns the indexes of the clusters that get an app which holds only workloads. Where isGuess, it may be for any one of them.
func Receivers(clusters []Cluster, app *App) (indexes []int, isGuess bool) {
	where := func(test func(Cluster) bool) []int {
		var found []int
		for i, c := range clusters {
			if test(c) {
				found = append(found, i)
			}
		}
		return found
	}
	d := app.Destination
	if !d.IsZero() {
		for _, gets := range []func(Cluster) bool{
			func(c Cluster) bool { return c.Destination == d },
			func(c Cluster) bool {
				return slices.ContainsFunc(c.Apps, func(own App) bool { return own.Destination == d })
			},
			func(c Cluster) bool {
				return d.Name != InCluster && strings.EqualFold(path.Base(c.Name), d.Name) && !c.isKnownApartFrom(app)
			},
		} {
			if indexes = where(gets); len(indexes) > 0 {
				indexes = nearestClusters(clusters, indexes, app)
				return indexes, len(indexes) > 1
			}
		}
	}
	mayGet := func(c Cluster) bool {
		return !c.isKnownApartFrom(app) && !areOtherStages(app.File, c.Name+"/"+c.place())
	}
	indexes = nearestClusters(clusters, where(mayGet), app)
	return indexes, len(indexes) > 1
}

// isKnownApartFrom reports whether a tool sends the app to another cluster than this one.
func (c Cluster) isKnownApartFrom(app *App) bool {
	d := app.Destination
	if d.IsNamed() && c.Destination.IsNamed() {
		return !strings.EqualFold(d.Name, c.Destination.Name)
	}
	// One cluster often has several Terraform roots.
	return !d.IsZero() && app.Kind != Terraform && slices.ContainsFunc(c.Apps, func(own App) bool {
		return !own.Destination.IsZero() && toolOf(own.Kind) == toolOf(app.Kind) && (!own.Destination.IsLoose || !d.IsLoose)
	})
}

// toolOf takes a file or a kustomization with a destination for one of those that start Flux off.
func toolOf(kind AppKind) AppKind {
	if kind == HelmRelease || kind == Files || kind == Kustomization {
		return FluxKustomization
	}
	return kind
}

// nearestClusters prefers the clusters that the app's path names, and then those whose Karpenter objects are declared nearest to it.
func nearestClusters(clusters []Cluster, candidates []int, app *App) []int {
	if len(candidates) < 2 {
		return candidates
	}
	named := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool {
		return !slices.Contains(segments(path.Dir(app.File)), path.Base(clusters[i].Name)) || clusters[i].Name == "."
	})
	if len(named) > 0 {
		candidates = named
	}
	type place struct {
		cluster int
		file    string
	}
	var places []place
	for _, i := range candidates {
		for _, own := range clusters[i].Sources() {
			if slices.ContainsFunc(own.Objects, karpenter.IsNodePool) || len(own.Unread) > 0 {
				places = append(places, place{i, path.Dir(own.File) + "/-"})
			}
		}
		places = append(places, place{i, clusters[i].folder() + "/-"})
	}
	var nearest []int
	for _, p := range Nearest(app.File, places, func(p place) string { return p.file }) {
		nearest = append(nearest, p.cluster)
	}
	return slices.Compact(nearest)
}

// MayLackNodePools reports whether a part of the cluster that may hold NodePools was not read.
func (c Cluster) MayLackNodePools() bool {
	return slices.ContainsFunc(c.Unread, func(f finding.Finding) bool {
		return f.Severity != finding.Info && (f.Code == finding.NotRead || f.Severity == finding.Error)
	}) || slices.ContainsFunc(c.Objects(), (*manifest.Object).IsBrokenKarpenter)
}
