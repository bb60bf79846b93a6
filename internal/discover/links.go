package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
)

// placeAtLinks puts a copy of each app where a symbolic link leads to it, since the link's folder is what gets delivered.
// The app itself is dropped if it lies outside the paths, or in a folder that only serves links.
func (s search) placeAtLinks(apps []*cluster.App) []*cluster.App {
	linked := map[*cluster.App]bool{}
	// A link that lies behind another was followed after it.
	for _, link := range slices.Backward(s.workspace.Links()) {
		if cluster.IsWithin(link.Target, link.Path) {
			continue // a circle
		}
		for _, app := range apps {
			if !cluster.IsWithin(link.Target, app.File) {
				continue
			}
			move := func(name string) string { return link.Path + strings.TrimPrefix(name, link.Target) }
			placed := *app
			placed.Name, placed.File = move(app.Name), move(app.File)
			if len(app.Paths) > 0 {
				placed.Paths = []string{placed.Name}
			}
			linked[app], apps = true, append(apps, &placed)
		}
	}
	if len(linked) == 0 {
		return apps
	}
	hasOwnApp := map[string]bool{}
	for _, app := range apps {
		hasOwnApp[path.Dir(app.File)] = hasOwnApp[path.Dir(app.File)] || !linked[app]
	}
	return slices.DeleteFunc(apps, func(app *cluster.App) bool {
		isNamed := slices.ContainsFunc(s.named, func(name string) bool { return cluster.IsWithin(name, app.File) })
		return linked[app] && (!isNamed || !hasOwnApp[path.Dir(app.File)])
	})
}
