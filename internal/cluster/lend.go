package cluster

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// lendClasses gives each group the apps that hold the EC2NodeClasses which it lacks. NodePools that
// could use any of several classes go to the cluster of each. A group that has lent all it had is dropped.
func lendClasses(groups []*group) []*group {
	borrowed, lent := map[*group][]*App{}, map[*App]bool{}
	lend := func(app *App, to *group) {
		if lent[app] = true; !slices.Contains(borrowed[to], app) {
			borrowed[to] = append(borrowed[to], app)
		}
	}
	for _, l := range linksOf(groups) {
		if len(l.classes) == 1 {
			lend(l.classes[0].app, l.pool.group)
			continue
		}
		for _, class := range l.classes {
			lend(l.pool.app, class.group)
		}
	}
	shared, controllers := sharedByControllers(groups)
	for _, g := range controllers {
		for _, app := range shared.apps {
			lend(app, g)
		}
	}
	var kept []*group
	for _, g := range groups {
		if len(borrowed[g]) == 0 && g.isSpentBy(lent) {
			g.apps = slices.DeleteFunc(slices.Clone(g.apps), func(app *App) bool { return lent[app] })
		}
		if len(g.apps) > 0 {
			g.own, g.apps = len(g.apps), append(slices.Clip(g.apps), borrowed[g]...)
			kept = append(kept, g)
		}
	}
	return kept
}

// sharedByControllers finds the one group of NodePools in a repository, if it has no controller and several others are as near to it.
func sharedByControllers(groups []*group) (shared *group, controllers []*group) {
	for _, g := range groups {
		switch {
		case g.has(karpenter.IsAnyProvider) && (shared != nil || g.names[controllerName] || g.names[config.Kind]):
			return nil, nil
		case g.has(karpenter.IsAnyProvider):
			shared = g
		case g.names[controllerName]:
			controllers = append(controllers, g)
		}
	}
	if shared == nil {
		return nil, nil
	}
	if controllers = Nearest(shared.apps[0].File, controllers, func(g *group) string { return g.apps[0].File }); len(controllers) < 2 {
		return nil, nil
	}
	return shared, controllers
}

// isSpentBy reports whether every app of the group that holds Karpenter's objects is lent, and no NodePool is left behind.
func (g *group) isSpentBy(lent map[*App]bool) bool {
	return !slices.ContainsFunc(g.apps, func(app *App) bool {
		return !lent[app] && slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider)
	})
}
