package cluster

import (
	"fmt"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A ControlPlane is an EKS cluster as Terraform, eksctl or a similar tool declares it.
type ControlPlane struct {
	// Version is that of Kubernetes, and is written at Position. It and Name are empty if they are not known.
	Version, Name string
	finding.Position
	// Folder is that of its root module or file.
	Folder string
	// Destination is that of the apps of the same Terraform run, and Address tells it from the others there.
	Destination Destination
	Address     string
	// MayBeOverridden says that a script, a parameter or a patch can give it another version.
	MayBeOverridden bool
	// HasAutoMode says that it is known to switch EKS Auto Mode on.
	HasAutoMode bool

	// top is the folder that holds all control planes and clusters. Its name says nothing of any one.
	top string
}

// AssignControlPlanes gives each cluster that declares no Kubernetes version that of its control plane.
// As with a controller in another tool's files, it is taken only where all that could be meant agree.
func (r *Repository) AssignControlPlanes(planes []ControlPlane) {
	if len(planes) == 0 {
		return
	}
	planes = r.belowTop(planes)
	r.controlPlanes = planes
	taken := map[ControlPlane]bool{}
	var left []*Cluster
	for i := range r.Clusters {
		c := &r.Clusters[i]
		own, isCertain := c.ownPlanes(planes)
		for _, plane := range own {
			taken[plane] = taken[plane] || len(own) == 1
		}
		if len(own) == 0 {
			left = append(left, c)
		}
		c.takeVersion(own, isCertain)
	}
	for _, c := range left {
		isApart := len(c.Installations()) > 0 || c.Destination.IsNamed()
		free := slices.DeleteFunc(slices.Clone(planes), func(p ControlPlane) bool { return isApart && taken[p] || c.contradicts(p) })
		if !exampleFolder.MatchString(c.home() + "/") {
			free = prefer(free, ControlPlane.isDeployed)
		}
		c.takeVersion(c.nearestPlanes(free), len(planes) == 1 && len(r.Clusters) == 1)
	}
}

// belowTop returns the control planes with their field top.
func (r *Repository) belowTop(planes []ControlPlane) []ControlPlane {
	var places []string
	for _, p := range planes {
		places = append(places, p.Folder+"/-")
	}
	for i := range r.Clusters {
		places = append(places, r.Clusters[i].home()+"/-")
	}
	planes, top := slices.Clone(planes), commonFolder(places)
	for i := range planes {
		planes[i].top = top + "/"
	}
	return planes
}

// ownPlanes returns those that the cluster's own Terraform creates, or that have its name, or that lie beside its files.
func (c *Cluster) ownPlanes(planes []ControlPlane) (own []ControlPlane, isCertain bool) {
	names := c.eksNames()
	hasName := func(p ControlPlane) bool { return p.isNamed(names) }
	inRun := func(p ControlPlane) bool { return !p.Destination.IsZero() && p.Destination == c.Destination }
	inApp := func(p ControlPlane) bool { return slices.ContainsFunc(c.Apps, p.isRunWith) }
	place := c.home()
	isBeside := func(p ControlPlane) bool { return p.Folder == place && !c.contradicts(p) }
	for _, matches := range []func(ControlPlane) bool{inRun, inApp, hasName, isBeside} {
		if own = keep(planes, matches); len(own) > 0 {
			inWorkspace := func(p ControlPlane) bool {
				return slices.ContainsFunc(c.Apps, func(app App) bool { return app.Terraform != nil && app.Destination == p.Destination })
			}
			return c.nearestPlanes(prefer(prefer(own, inWorkspace), hasName)), true
		}
	}
	hasLabel := func(p ControlPlane) bool {
		label := specificWords(path.Base(c.Name))
		return len(label) > 0 && !c.contradicts(p) &&
			(slices.Equal(label, specificWords(p.Name)) || slices.Equal(label, specificWords(p.Destination.Name)))
	}
	return c.nearestPlanes(keep(planes, hasLabel)), false
}

func (p ControlPlane) isNamed(names []string) bool {
	return p.Name != "" && slices.Contains(names, p.Name)
}

// isRunWith also finds an app that the repository's list of clusters has given another destination.
func (p ControlPlane) isRunWith(app App) bool {
	switch {
	case app.Terraform == nil || p.Destination.IsZero():
		return false
	case app.Destination.Folder != "":
		return app.Destination.Folder == p.Destination.Folder
	}
	return app.Terraform.Folder == p.Folder && (p.Destination.Folder == p.Folder || slices.Contains(app.Reads, p.Destination.Folder))
}

// nearestPlanes narrows by the names of environments and regions, and then by the folders in common.
func (c *Cluster) nearestPlanes(planes []ControlPlane) []ControlPlane {
	planes = prefer(planes, func(p ControlPlane) bool { return overlap(c.stagesBeside(p)) })
	place := c.home()
	return deepest(planes, func(p ControlPlane) int { return sharedFolders(place, p.Folder) })
}

func (c *Cluster) takeVersion(planes []ControlPlane, isCertain bool) {
	if len(planes) == 0 {
		return
	}
	if c.KubeVersion.Value != "" {
		// An upgrade may leave the declared version behind.
		names := c.eksNames()
		c.ControlPlanes = keep(planes, func(p ControlPlane) bool { return slices.ContainsFunc(c.Apps, p.isRunWith) || p.isNamed(names) })
		return
	}
	c.ControlPlanes = planes
	first := planes[0]
	if first.Version == "" || slices.ContainsFunc(planes, func(p ControlPlane) bool { return p.Version != first.Version }) {
		return
	}
	c.KubeVersion = config.Setting{Name: "kubeVersion", Value: first.Version, Position: first.Position}
	c.KubeVersionIsGuessed = !isCertain || slices.ContainsFunc(planes, func(p ControlPlane) bool { return p.MayBeOverridden })
	if !slices.ContainsFunc(c.Apps, first.isRunWith) {
		c.Notes.Add(finding.ClusterJoined.New(
			fmt.Sprintf("The cluster %s is taken to run this Kubernetes version, %s.", c.Name, first.Version),
			"If that is wrong: "+c.KubeVersionFix(first.Version)).At(first.Position))
	}
}

// KubeVersionFix shows the entry that sets the cluster's Kubernetes version.
func (c Cluster) KubeVersionFix(example string) string {
	return fmt.Sprintf(`Set it in %s, as in {apiVersion: %s, kind: %s, clusters: [{name: %q, kubeVersion: %q}]}.`,
		config.ClustersFile, config.APIVersion, config.ClustersKind, c.Name, example)
}
