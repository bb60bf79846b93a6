package cluster

import (
	"cmp"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// mergedApps makes one app of the group's plain files, since they are rendered together.
func (g *group) mergedApps(all []*App) []App {
	var apps []App
	files := App{Kind: Files}
	var names, rendered []string
	renderable := true
	for _, app := range g.apps {
		if app.Kind != Files {
			apps = append(apps, *app)
			continue
		}
		if slices.ContainsFunc(app.Objects, isRendered) {
			rendered, renderable = append(rendered, app.File), renderable && len(app.Paths) > 0
		}
		files.files, names = append(files.files, *app), append(names, app.File)
		files.Installations = append(files.Installations, app.Installations...)
		files.Reads = append(files.Reads, app.Reads...)
		files.Objects = append(files.Objects, app.Objects...)
		if files.File == "" && slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider) {
			files.Position = finding.Position{File: app.File}
		}
	}
	if len(files.Reads) == 0 {
		return apps
	}
	files.Name, files.File = commonFolder(names), cmp.Or(files.File, names[0])
	if renderable && len(rendered) > 0 {
		files.Paths = shortestPaths(rendered, all)
	}
	return append([]App{files}, apps...)
}

// isRendered finds the objects that a render of Karpenter's own cannot do without.
func isRendered(o *manifest.Object) bool {
	return karpenter.IsAnyProvider(o) || config.IsObject(o) || karpenter.IsGlobalSettings(o) || setsVersion(o)
}

// shortestPaths names a folder in place of many files, where no other app lies below it. A few files
// are named as they are, since a folder may hold sources that have nothing to do with Karpenter.
func shortestPaths(files []string, all []*App) []string {
	const few = 4
	if len(files) <= few {
		return files
	}
	own := map[string]bool{}
	for _, file := range files {
		own[file] = true
	}
	shared := map[string]bool{}
	for _, app := range all {
		for dir := path.Dir(app.File); !own[app.File] && !shared[dir]; dir = path.Dir(dir) {
			shared[dir] = true
		}
	}
	top := commonFolder(files)
	var paths []string
	for _, name := range files {
		for name != top && !shared[path.Dir(name)] && name != path.Dir(name) && !isHidden(name) {
			name = path.Dir(name)
		}
		if !slices.Contains(paths, name) {
			paths = append(paths, name)
		}
	}
	return paths
}

// isHidden finds what render leaves out of the folder above it.
func isHidden(name string) bool {
	return path.Base(name)[0] == '.'
}
