package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
)

// placeAtLinks puts a copy of each app where a symbolic link leads to it, since the link's folder is what gets delivered.
// It also returns, for each app that a link leads to, the folder that holds it or is the link's target.
func (s search) placeAtLinks(apps []*cluster.App) ([]*cluster.App, map[*cluster.App]string) {
	targets := map[*cluster.App]string{}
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
			apps, targets[app] = append(apps, &placed), link.Target
			if link.Target == app.File {
				targets[app] = path.Dir(app.File)
			}
		}
	}
	return apps, targets
}

// setTargetsApart marks the folders that hold nothing but what links lead to. Such a folder may be a library, or a cluster
// that others copy, so it is reviewed by itself. What only a link brought in from outside the paths is dropped.
func (s search) setTargetsApart(apps []*cluster.App, targets map[*cluster.App]string) []*cluster.App {
	hasOwnApp := map[string]bool{}
	for _, app := range apps {
		if targets[app] = cmp.Or(targets[app], s.earlier.linkTargets[app.File]); targets[app] == "" {
			hasOwnApp[path.Dir(app.File)] = true
		}
	}
	var kept []*cluster.App
	for _, app := range apps {
		if targets[app] != "" && !slices.ContainsFunc(s.named, func(name string) bool { return cluster.IsWithin(name, app.File) }) {
			continue
		}
		if !hasOwnApp[path.Dir(app.File)] {
			app.LinkTarget = targets[app]
		}
		kept = append(kept, app)
	}
	return kept
}
