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
	// controlPlanes include those that are no cluster's.
	controlPlanes []ControlPlane
}

// NewRepository sorts apps into clusters. Each plain file comes as an app of its own. The pins are those that
// were found in the files' text, and the entries those of the repository's own list of clusters.
func NewRepository(apps []*App, pins []Pin, entries ...config.Cluster) *Repository {
	r := &Repository{Pins: pins, readers: map[string]*Cluster{}}
	var guessed, destined []*App
	for _, app := range apps {
		if app.Destination.IsZero() {
			guessed = append(guessed, app)
		} else {
			destined = append(destined, app)
		}
	}
	groups, targets := groupsAndTargets(guessed)
	for _, g := range groups {
		r.share(g)
	}
	for _, g := range append(join(append(destinedGroups(destined), lendClasses(groups)...)), targets...) {
		c := r.newCluster(g, guessed)
		isOurs := g.has(karpenter.IsAnyProvider) || g.has((*manifest.Object).IsBrokenKarpenter) ||
			c.Unread.Count(finding.Info) < len(c.Unread) || c.Destination.IsZero() && len(c.Unread) > 0
		switch {
		case g.apps[0].LinkTarget != "" && r.isLibrary(c):
		case isOurs, !c.Destination.IsZero() && (g.names[controllerName] || len(c.ownPins) > 0):
			r.Clusters = append(r.Clusters, c)
		default:
			r.Others = append(r.Others, c)
		}
	}
	// A change that removes every object leaves a cluster that still has its version. A NodeClass may serve Auto Mode's built-in NodePools.
	if len(r.Clusters) == 0 {
		isGuessed := func(c Cluster) bool {
			return c.Destination.IsZero() && len(pins)+len(c.ownPins)+len(c.configObjects)+len(c.versionSetters) > 0 ||
				karpenter.OnlyAutoMode(c.Objects())
		}
		r.Clusters = slices.DeleteFunc(slices.Clone(r.Others), func(c Cluster) bool { return !isGuessed(c) })
		r.Others = slices.DeleteFunc(r.Others, isGuessed)
	}
	r.lendAutoModeClasses()
	makeNamesUnique(r.Clusters)
	slices.SortStableFunc(r.Clusters, func(a, b Cluster) int { return cmp.Compare(a.Name, b.Name) })
	r.assignPins(apps, entries)
	r.findConflicts()
	return r
}

func (r *Repository) newCluster(g *group, guessed []*App) Cluster {
	c := Cluster{
		Name: g.label(), Destination: g.destination, Apps: g.mergedApps(guessed), Notes: g.notes,
		ownPins: g.pins(), borrowedPins: g.borrowedPins,
	}
	for _, app := range g.apps {
		c.Unread.Add(app.Unread...)
	}
	// What lies near an app is no part of it, once a delivery tool says what that app reads.
	if i := slices.IndexFunc(g.apps, func(app *App) bool { return !app.IsDeclared() }); i >= 0 {
		c.Inherited = r.Inherited(g.apps[i].File, c.Objects())
	}
	if !g.destination.IsZero() {
		c.mergeOptions()
	}
	objects := c.Objects()
	c.configObjects, c.versionSetters = manifest.Filter(objects, config.IsObject), manifest.Filter(objects, setsVersion)
	return c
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
