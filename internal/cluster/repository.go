package cluster

import (
	"cmp"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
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
