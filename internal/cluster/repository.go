package cluster

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Repository is the clusters that some apps make up.
type Repository struct {
	// Clusters are sorted by name. An app that several need, such as a shared EC2NodeClass, is in each.
	Clusters []Cluster
	// Others hold no object of Karpenter's and belong to no one cluster, as shared workloads do.
	Others []Cluster
	// Pins are all the places that set a Karpenter version.
	Pins []Pin

	// shared are the KarpenterRender objects and global settings that may apply beyond their own cluster.
	shared []sharedObject
	// readers holds the first cluster that reads each file.
	readers map[string]*Cluster
}

type sharedObject struct {
	*manifest.Object
	// claimed says that its own cluster has NodePools or EC2NodeClasses, so that it is meant for those.
	claimed bool
}

// NewRepository sorts apps into clusters. Each plain file comes as an app of its own.
func NewRepository(apps []*App, pins []Pin) *Repository {
	r := &Repository{Pins: pins, readers: map[string]*Cluster{}}
	groups, targets := groupsAndTargets(apps)
	for _, g := range groups {
		r.share(g)
	}
	for _, g := range append(lendClasses(groups), targets...) {
		c := Cluster{Name: g.name(), Apps: g.mergedApps(apps)}
		for _, app := range g.apps {
			c.Unread.Add(app.Unread...)
		}
		c.Inherited = r.Inherited(g.apps[0].File, c.Objects())
		objects := c.Objects()
		c.configObjects, c.versionSetters = manifest.Filter(objects, config.IsObject), manifest.Filter(objects, setsVersion)
		if g.apps[0].LinkTarget != "" && r.isLibrary(c) {
			continue
		}
		if g.has(karpenter.IsAnyProvider) || g.has((*manifest.Object).IsBrokenKarpenter) || len(c.Unread) > 0 {
			r.Clusters = append(r.Clusters, c)
		} else {
			r.Others = append(r.Others, c)
		}
	}
	// A change that removes every object leaves a cluster that still has its version.
	if len(r.Clusters) == 0 {
		r.Clusters, r.Others = r.Others, nil
	}
	r.makeNamesUnique()
	slices.SortStableFunc(r.Clusters, func(a, b Cluster) int { return cmp.Compare(a.Name, b.Name) })
	r.assignPins()
	r.findConflicts()
	return r
}

// isLibrary finds a link's target that sets no version, in a repository whose clusters each set their own.
func (r *Repository) isLibrary(c Cluster) bool {
	isBeside := func(pin Pin) bool { return IsWithin(c.Name, pin.File) }
	if len(c.configObjects)+len(c.versionSetters) > 0 || slices.ContainsFunc(r.Pins, isBeside) {
		return false
	}
	_, agreed := Agreed(controllerPins(r.Pins))
	return len(r.Pins) > 0 && !agreed
}

func (r *Repository) share(g *group) {
	claimed := g.has(karpenter.IsKarpenter)
	for _, app := range g.apps {
		for _, o := range app.Objects {
			// What a kustomization or a chart builds is its own.
			if app.Kind == Files && (config.IsObject(o) || karpenter.IsGlobalSettings(o)) {
				r.shared = append(r.shared, sharedObject{o, claimed})
			}
		}
	}
}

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
		case g.has(karpenter.IsAnyProvider) && (shared != nil || g.names["controller"] || g.names[config.Kind]):
			return nil, nil
		case g.has(karpenter.IsAnyProvider):
			shared = g
		case g.names["controller"]:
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

// name is the folder that the group's own objects have in common.
func (g *group) name() string {
	var files []string
	for _, app := range g.apps[:g.own] {
		if slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider) || len(app.Unread) > 0 {
			files = append(files, app.File)
		}
	}
	if len(files) == 0 {
		files = []string{g.apps[0].File}
	}
	return commonFolder(files)
}

func commonFolder(files []string) string {
	folder := path.Dir(files[0])
	for _, file := range files {
		for !IsWithin(folder, file) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
	return folder
}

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

// makeNamesUnique names the clusters that share a folder after their first files.
func (r *Repository) makeNamesUnique() {
	count := map[string]int{}
	for _, c := range r.Clusters {
		count[c.Name]++
	}
	for i, c := range r.Clusters {
		if count[c.Name] > 1 {
			r.Clusters[i].Name = c.Apps[0].File
		}
	}
}

// assignPins gives a pin to the clusters that read its file, or else to the nearest.
func (r *Repository) assignPins() {
	var all []*Cluster
	readers := map[string][]*Cluster{}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		all = append(all, c)
		for _, app := range c.Apps {
			for _, file := range app.Reads {
				readers[file] = append(readers[file], c)
				r.readers[file] = cmp.Or(r.readers[file], c)
			}
		}
	}
	for _, pin := range r.Pins {
		owners := readers[pin.File]
		if len(owners) == 0 && pin.Source != config.Kind {
			owners = Nearest(pin.File, all, func(c *Cluster) string { return c.Apps[0].File })
		}
		for _, c := range owners {
			if !c.overrides(pin) {
				c.Pins = append(c.Pins, pin)
			}
		}
	}
	// Teams split one cluster across tools, so one that sets no version takes that on which the others agree.
	controllers := controllerPins(r.Pins)
	if _, agreed := Agreed(controllers); agreed {
		for _, c := range all {
			if len(c.Pins) == 0 {
				c.Pins = controllers
			}
		}
	}
}

// overrides reports whether a kustomization reads the object that holds a pin, and patches that value away.
func (c *Cluster) overrides(pin Pin) bool {
	isOverridden := false
	for _, app := range c.Apps {
		for _, o := range app.Objects {
			if app.Kind != Kustomization || o.Kind() != pin.Source || !slices.Contains(app.Reads, pin.File) {
				continue
			}
			for _, n := range o.Root.Walk() {
				if n.Position == pin.Position && strings.Contains(n.Value, pin.Version) {
					return false
				}
			}
			isOverridden = isOverridden || o.Origin().File == pin.File && len(chartPins([]*manifest.Object{o})) > 0
		}
	}
	return isOverridden
}

// controllerPins leaves out the KarpenterRender objects, which apply only where they are read or inherited.
func controllerPins(pins []Pin) []Pin {
	var kept []Pin
	for _, pin := range pins {
		if pin.Source != config.Kind {
			kept = append(kept, pin)
		}
	}
	return kept
}

// Inherited returns the KarpenterRender object and the global settings that apply to some objects
// and are not among them: the nearest in a folder above their file, else the only one that is in no cluster.
func (r *Repository) Inherited(file string, objects []*manifest.Object) []*manifest.Object {
	var inherited []*manifest.Object
	for _, isKind := range []func(*manifest.Object) bool{config.IsObject, karpenter.IsGlobalSettings} {
		if slices.ContainsFunc(objects, isKind) {
			continue
		}
		var above, unclaimed []*manifest.Object
		for _, s := range r.shared {
			switch {
			case !isKind(s.Object):
			case IsWithin(path.Dir(s.File), file):
				above = append(above, s.Object)
			case !s.claimed:
				unclaimed = append(unclaimed, s.Object)
			}
		}
		if len(above) == 0 && len(unclaimed) == 1 {
			above = unclaimed
		}
		inherited = append(inherited, Nearest(file, above, func(o *manifest.Object) string { return path.Dir(o.File) + "/-" })...)
	}
	return inherited
}

// SettingsAt returns the version and options for a file, and for the objects that are made from it.
// It also returns the KarpenterRender objects that they come from.
//
// A file that no cluster reads, such as a shared workload or an alert, may be for any of them. Unless a
// KarpenterRender object applies to it, it gets the oldest version, whose names the newer ones still read.
func (r *Repository) SettingsAt(file string, objects []*manifest.Object, layers Layers) (Settings, []*manifest.Object) {
	c := r.readers[file]
	var configs []*manifest.Object
	for _, candidates := range [][]*manifest.Object{objects, c.configs(), r.Inherited(file, nil)} {
		if len(configs) == 0 {
			configs = manifest.Filter(candidates, config.IsObject)
		}
	}
	relevant := slices.Concat(manifest.Filter(objects, setsVersion), manifest.Filter(objects, mayHoldVersion), configs)
	var pins []Pin
	if c != nil {
		pins = c.Pins
	}
	if c != nil && !slices.ContainsFunc(objects, setsVersion) {
		relevant = append(relevant, c.versionSetters...)
	}
	s := Resolve(relevant, pins, layers)
	s.MoveFrom(Resolve(relevant, pins, Layers{Defaults: layers.Defaults}).Release)
	if s.Release.IsZero() && !slices.ContainsFunc(objects, karpenter.IsKarpenter) {
		if oldest := r.oldest(layers); !oldest.IsZero() {
			s.Release = oldest
			s.Findings = slices.DeleteFunc(s.Findings, func(f finding.Finding) bool { return f.Code == finding.NoVersion })
		}
	}
	return s, configs
}

func (c *Cluster) configs() []*manifest.Object {
	if c == nil {
		return nil
	}
	return c.configObjects
}

// setsVersion finds the controller's Deployment, and the objects that install its chart.
func setsVersion(o *manifest.Object) bool {
	alone := []*manifest.Object{o}
	return len(FindControllers(alone)) > 0 || len(chartPins(alone)) > 0
}

// oldest is the oldest version of any cluster or pin, and zero if there is none.
func (r *Repository) oldest(layers Layers) release.Release {
	releases := PinnedReleases(r.Pins)
	for _, c := range r.Clusters {
		if s := Resolve(slices.Concat(c.configObjects, c.versionSetters), nil, layers); !s.Release.IsZero() {
			releases = append(releases, s.Release)
		}
	}
	if len(releases) == 0 {
		return release.Release{}
	}
	return slices.MinFunc(releases, release.Release.Compare)
}
