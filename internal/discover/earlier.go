package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// Earlier says what was delivered before a change, by the names that the files have now. The layout
// alone cannot tell a base that is no longer used from an app. The zero value knows nothing.
type Earlier struct {
	// apps holds the files of the apps that had Karpenter's objects, and pools the names of their NodePools.
	apps, pools map[string]bool
	// readers holds the files of the apps that read each file.
	readers map[string][]string
	// linkTargets holds the LinkTarget of each app.
	linkTargets map[string]string
	// declared holds the keys of the delivery tools' apps that had Karpenter's objects.
	declared map[string]bool
	// declarers is that of the Result.
	declarers map[string]declarer
	// declaring holds the files that had apps or cluster Secrets, and says for each whether a kustomization listed it.
	declaring map[string]bool
}

// EarlierOf describes what a search found. The function gives the name that a file has now.
func EarlierOf(found Result, now func(file string) string) Earlier {
	e := Earlier{
		apps: map[string]bool{}, pools: map[string]bool{}, readers: map[string][]string{}, linkTargets: map[string]string{},
		declared: map[string]bool{}, declarers: map[string]declarer{}, declaring: map[string]bool{},
	}
	for name, isListed := range found.declaring {
		e.declaring[now(name)] = isListed
	}
	for name, d := range found.declarers {
		d.file = now(d.file)
		e.declarers[now(name)] = d
	}
	for _, c := range found.Clusters {
		for _, app := range c.Sources() {
			if app.LinkTarget != "" {
				e.linkTargets[now(app.File)] = now(app.LinkTarget)
			}
			if !slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider) {
				continue
			}
			file := now(app.File)
			if app.IsDeclared() {
				e.declared[app.Key()] = true
			} else {
				e.apps[file] = true
			}
			for _, name := range app.Reads {
				e.readers[now(name)] = append(e.readers[now(name)], file)
			}
			for _, o := range app.Objects {
				e.pools[o.Name()] = e.pools[o.Name()] || karpenter.IsNodePool(o)
			}
		}
	}
	return e
}

// withoutLeftOvers also drops what a folder delivered until a new kustomization, which does not list it, took the folder over.
func (e Earlier) withoutLeftOvers(apps []*cluster.App) []*cluster.App {
	var takenOver []*cluster.App
	for _, app := range apps {
		wasInFolder := func(file string) bool { return e.apps[file] && cluster.IsWithin(path.Dir(app.File), file) }
		isNew := !e.apps[app.File] && len(e.readers[app.File]) == 0
		if app.Kind == cluster.Kustomization && isNew && slices.ContainsFunc(app.Reads, wasInFolder) {
			takenOver = append(takenOver, app)
		}
	}
	return slices.DeleteFunc(apps, func(app *cluster.App) bool {
		hides := func(top *cluster.App) bool { return e.apps[app.File] && cluster.IsWithin(path.Dir(top.File), app.File) }
		return e.isLeftOver(app) || slices.ContainsFunc(takenOver, hides)
	})
}

// isLeftOver finds what only looks like an app because the change has switched it off: the
// kustomization or link that read it no longer does, or it has been moved to a hidden name.
func (e Earlier) isLeftOver(app *cluster.App) bool {
	if e.apps[app.File] || !slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider) {
		return false
	}
	readers := e.readers[app.File]
	for _, reader := range readers {
		// Without its kustomization, a folder is delivered as the files that are in it.
		if !exists(reader) && kustomize.IsKustomization(reader) && cluster.IsWithin(path.Dir(reader), app.File) {
			return false
		}
	}
	hadPool := slices.ContainsFunc(app.Objects, func(o *manifest.Object) bool { return karpenter.IsNodePool(o) && e.pools[o.Name()] })
	return len(readers) > 0 || hadPool && isHidden(app.File) && !e.hasAppBeside(app.File)
}

// hasAppBeside reports whether a file's first hidden folder already held an app, as .deploy may.
func (e Earlier) hasAppBeside(file string) bool {
	folder := file
	for isHidden(path.Dir(folder)) {
		folder = path.Dir(folder)
	}
	for name := range e.apps {
		if cluster.IsWithin(folder, name) {
			return true
		}
	}
	return false
}

func isHidden(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") && name != "." && name != ".."
	})
}
