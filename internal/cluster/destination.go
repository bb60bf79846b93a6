package cluster

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// A Destination is the cluster that a delivery tool sends an app to. Apps with equal destinations are in one cluster.
type Destination struct {
	// Name is what the tool calls the cluster, or else the name of its folder.
	Name string
	// Folder is set if the cluster has no name of its own, and is known by the folder or file that its apps start from.
	Folder string
	// Root is the root app that they start from, if there is one.
	Root string
	// IsLoose says that nothing applies the apps of Folder together. Those that conflict are then for different clusters.
	IsLoose bool
}

// IsZero reports whether no delivery tool has given a destination.
func (d Destination) IsZero() bool { return d == Destination{} }

// IsNamed reports whether the name is the cluster's own, so that another name is another cluster.
func (d Destination) IsNamed() bool { return d.Name != "" && d.Folder == "" }

// destinedGroups makes a group of each destination's apps.
func destinedGroups(apps []*App) []*group {
	var order []Destination
	byDestination := map[Destination][]*App{}
	for _, app := range apps {
		if byDestination[app.Destination] == nil {
			order = append(order, app.Destination)
		}
		byDestination[app.Destination] = append(byDestination[app.Destination], app)
	}
	var groups []*group
	for _, d := range order {
		parts := []*group{{apps: byDestination[d]}}
		if d.IsLoose {
			parts = groupsOf(byDestination[d])
		}
		for _, g := range parts {
			g.destination, g.own, g.names = d, len(g.apps), objectNames(g.apps, karpenter.CurrentKind)
			groups = append(groups, g)
		}
	}
	return groups
}

// makeNamesUnique gives the clusters that share a name the first of their other names which tells them apart.
func makeNamesUnique(clusters []Cluster) {
	for _, other := range []func(Cluster) string{
		func(c Cluster) string { return c.Destination.Root },
		func(c Cluster) string {
			return when(c.Destination.Name == InCluster, yamlSuffix.ReplaceAllString(path.Base(c.folder()), ""))
		},
		ownFolders(clusters),
		Cluster.folder,
		func(c Cluster) string { return c.Apps[0].File },
		func(c Cluster) string { return c.Apps[0].File + "#" + c.Apps[0].Name },
	} {
		count, wanted := map[string]int{}, map[string]int{}
		for _, c := range clusters {
			count[c.Name]++
		}
		for _, c := range clusters {
			wanted[when(count[c.Name] > 1, other(c))]++
		}
		for i, c := range clusters {
			if name := other(c); count[c.Name] > 1 && name != "" && wanted[name] == 1 && count[name] == 0 && !c.Destination.IsNamed() {
				clusters[i].Name = name
			}
		}
	}
}

var yamlSuffix = regexp.MustCompile(`\.ya?ml$`)

// ownFolders names an in-cluster by the parts of its path that not all of them have.
func ownFolders(clusters []Cluster) func(Cluster) string {
	count, total := map[string]int{}, 0
	for _, c := range clusters {
		if c.Destination.Name == InCluster {
			total++
			for _, name := range slices.Compact(slices.Sorted(slices.Values(segments(c.folder())))) {
				count[name]++
			}
		}
	}
	return func(c Cluster) string {
		own := slices.DeleteFunc(segments(c.folder()), func(name string) bool { return count[name] == total })
		return when(c.Destination.Name == InCluster, strings.Join(own, "/"))
	}
}

// folder is the one that the cluster is known by, if it has no name.
func (c Cluster) folder() string {
	if !c.Destination.IsLoose {
		return c.Destination.Folder
	}
	var files []string
	for _, app := range c.Sources() {
		if app.Destination == c.Destination {
			files = append(files, app.File)
		}
	}
	if len(files) == 0 {
		return c.Destination.Folder
	}
	return commonFolder(files)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// InCluster is Argo CD's name for the cluster that it runs in.
const InCluster = "in-cluster"
