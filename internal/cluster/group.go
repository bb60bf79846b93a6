package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Where no delivery tool says which apps go to which cluster, the layout does. Folders join from the
// inside out, unless they conflict: each holds something of which a cluster has only one.

// A group is apps that can be applied to one cluster.
type group struct {
	apps []*App
	// names holds what there can be only one of in a cluster.
	names map[string]bool
	// conflicts says that another group has one of those names, so that the two are different clusters.
	conflicts bool
	// own is how many of the apps are not borrowed from another group.
	own int

	// destination is zero for a group that the layout has made.
	destination Destination
	// borrowedPins are those of the controllers elsewhere in the repository, for a group that has none.
	borrowedPins []Pin
	// isSharedBy is the number of clusters that a group without a controller is a part of.
	isSharedBy int
	notes      finding.List
}

// controllerName stands for the controller among a group's names.
const controllerName = "controller"

// groupsOf divides apps by the folders of their files.
func groupsOf(apps []*App) []*group {
	sorted := slices.SortedStableFunc(slices.Values(apps), func(a, b *App) int { return cmp.Compare(a.File, b.File) })
	return groupsBelow(sorted, 0)
}

// groupsAndTargets keeps the folders that links lead to out of the other groups, which have copies of their apps.
func groupsAndTargets(apps []*App) (groups, targets []*group) {
	byTarget := map[string][]*App{}
	for _, app := range apps {
		byTarget[app.LinkTarget] = append(byTarget[app.LinkTarget], app)
	}
	for _, folder := range slices.Sorted(maps.Keys(byTarget)) {
		for _, g := range groupsOf(byTarget[folder]) {
			if g.own = len(g.apps); folder == "" {
				groups = append(groups, g)
			} else {
				targets = append(targets, g)
			}
		}
	}
	return groups, targets
}

// groupsBelow returns the groups of the apps whose files agree up to an offset.
func groupsBelow(apps []*App, offset int) []*group {
	var own, below []*group
	for len(apps) > 0 {
		slash := strings.IndexByte(apps[0].File[offset:], '/')
		if slash < 0 {
			// Two API versions of one object may lie side by side in a folder.
			own = append(own, &group{apps: apps[:1:1], names: uniqueNames(apps[:1], versionedKind)})
			apps = apps[1:]
			continue
		}
		folder, end := apps[0].File[:offset+slash+1], 1
		for end < len(apps) && strings.HasPrefix(apps[end].File, folder) {
			end++
		}
		below = append(below, groupsBelow(apps[:end], len(folder))...)
		apps = apps[end:]
	}
	own = joinCompatible(own)
	for _, g := range own {
		g.names = uniqueNames(g.apps, karpenter.CurrentKind)
	}
	return joinCompatible(append(own, below...))
}

func versionedKind(o *manifest.Object) string {
	return o.APIVersion() + " " + o.Kind()
}

// uniqueNames has those of the apps too, since a delivery tool holds one app of a name.
func uniqueNames(apps []*App, kind func(*manifest.Object) string) map[string]bool {
	names := objectNames(apps, kind)
	for _, app := range apps {
		if app.IsDeclared() {
			names[app.Key()] = true
		}
	}
	return names
}

func objectNames(apps []*App, kind func(*manifest.Object) string) map[string]bool {
	names := map[string]bool{}
	for _, app := range apps {
		if len(app.Installations)+len(FindControllers(app.Objects)) > 0 || slices.ContainsFunc(app.Objects, installsController) {
			names[controllerName] = true
		}
		for _, o := range slices.Concat(app.Objects, app.Unbuilt) {
			switch {
			case config.IsObject(o) && app.IsDeclared(): // each app has its own
			case config.IsObject(o), karpenter.IsGlobalSettings(o):
				names[o.Kind()] = true
			case karpenter.IsAnyProvider(o):
				names[kind(o)+"/"+o.Name()] = true
				// Two overlays of one base are two clusters, whatever prefix they give its names.
				if origin := o.Origin(); app.Kind == Kustomization && origin.Line > 0 {
					names[origin.Place()] = true
				}
			}
		}
	}
	return names
}

// installsController leaves out the objects that only say where the chart comes from.
func installsController(o *manifest.Object) bool {
	return (o.Kind() == "HelmRelease" || o.Kind() == "Application") && len(chartPins([]*manifest.Object{o})) > 0
}

// joinCompatible makes one group of those that conflict with no other.
func joinCompatible(groups []*group) []*group {
	count := map[string]int{}
	for _, g := range groups {
		for name := range g.names {
			count[name]++
		}
	}
	var apart []*group
	joined := &group{names: map[string]bool{}}
	for _, g := range groups {
		for name := range g.names {
			g.conflicts = g.conflicts || count[name] > 1
		}
		if g.conflicts {
			apart = append(apart, g)
		} else {
			joined.apps = append(joined.apps, g.apps...)
			maps.Copy(joined.names, g.names)
		}
	}
	if len(joined.apps) > 0 {
		apart = append(apart, joined)
	}
	return apart
}

func (g *group) conflictsWith(other *group) bool {
	for name := range g.names {
		if other.names[name] {
			return true
		}
	}
	return false
}

func (g *group) has(match func(*manifest.Object) bool) bool {
	return slices.ContainsFunc(g.apps, func(app *App) bool { return slices.ContainsFunc(app.Objects, match) })
}

// A location is the app and the group of an object.
type location struct {
	object *manifest.Object
	app    *App
	group  *group
}

// A link is a NodePool whose group lacks its EC2NodeClass, and the nearest classes of that name.
type link struct {
	pool    location
	classes []location
}

func linksOf(groups []*group) []link {
	var pools []location
	classes := map[string][]location{}
	for _, g := range groups {
		for _, app := range g.apps {
			for _, o := range app.Objects {
				name := karpenter.NodeClassName(o)
				switch {
				case karpenter.CurrentKind(o) == karpenter.EC2NodeClass:
					classes[o.Name()] = append(classes[o.Name()], location{o, app, g})
				case name != nil && !g.names[karpenter.EC2NodeClass+"/"+name.Value]:
					pools = append(pools, location{o, app, g})
				}
			}
		}
	}
	var links []link
	for _, pool := range pools {
		var candidates []location
		for _, class := range classes[karpenter.NodeClassName(pool.object).Value] {
			if !pool.group.conflictsWith(class.group) {
				candidates = append(candidates, class)
			}
		}
		if len(candidates) > 0 {
			links = append(links, link{pool, Nearest(pool.app.File, candidates, func(l location) string { return l.app.File })})
		}
	}
	return links
}

// ConversionSets divides the objects of plain files into the sets that have to be converted
// together: each cluster's, joined with those of the clusters that share its EC2NodeClasses.
func ConversionSets(objects []*manifest.Object) [][]*manifest.Object {
	groups := groupsOf(FileApps(objects))
	joined := map[*group]*group{}
	find := func(g *group) *group {
		for joined[g] != nil {
			g = joined[g]
		}
		return g
	}
	for _, l := range linksOf(groups) {
		// Several classes that are equally near matter only if a kubelet has to move. The conversion
		// then reports the reference as ambiguous.
		if len(l.classes) > 1 && !HasKubelet(l.pool.object) &&
			!slices.ContainsFunc(l.classes, func(class location) bool { return class.group.has(HasKubelet) }) {
			continue
		}
		for _, class := range l.classes {
			if into, from := find(l.pool.group), find(class.group); into != from {
				joined[from] = into
			}
		}
	}
	var sets [][]*manifest.Object
	index := map[*group]int{}
	for _, g := range groups {
		if _, seen := index[find(g)]; !seen {
			index[find(g)] = len(sets)
			sets = append(sets, nil)
		}
		for _, app := range g.apps {
			sets[index[find(g)]] = append(sets[index[find(g)]], app.Objects...)
		}
	}
	return sets
}

// FileApps makes an app of each file that holds some of the objects.
func FileApps(objects []*manifest.Object) []*App {
	var apps []*App
	byFile := map[string]*App{}
	for _, o := range objects {
		app := byFile[o.File]
		if app == nil {
			app = &App{Name: o.File, Kind: Files, Paths: []string{o.File}, Reads: []string{o.File}}
			app.File = o.File
			byFile[o.File], apps = app, append(apps, app)
		}
		app.Objects = append(app.Objects, o)
	}
	return apps
}

// HasKubelet reports whether a NodePool or a Provisioner has kubelet settings of its own, which v1 keeps on the EC2NodeClass.
func HasKubelet(pool *manifest.Object) bool {
	return !pool.Root.At("spec.kubeletConfiguration").Empty() || !pool.Root.At("spec.template.spec.kubelet").Empty() ||
		pool.Annotation(karpenter.KubeletAnnotation) != nil
}
