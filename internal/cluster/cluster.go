// Package cluster says what one cluster receives, and chooses its Karpenter version. No other
// package does. It reads no file: package discover fills these types in.
package cluster

import (
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Cluster is the apps that can be applied together, and the controller that serves them.
type Cluster struct {
	Name string
	// Destination is zero if only the layout of the repository makes it a cluster.
	Destination Destination
	// KubeVersion is the version of Kubernetes that the repository declares for it, if any.
	KubeVersion config.Setting
	// ControlPlanes are those that may be its own. KubeVersionIsGuessed says that only their place or agreement gives KubeVersion.
	ControlPlanes        []ControlPlane
	KubeVersionIsGuessed bool
	// KubernetesEdit is set if a change may upgrade it in a file that is not evaluated.
	KubernetesEdit *KubernetesEdit
	// SelectionEdits are those of a change that may concern its EC2NodeClasses.
	SelectionEdits []SelectionEdit
	Apps           []App
	// Inherited holds the KarpenterRender object, the global settings and the NodeClasses of EKS Auto Mode that
	// apply to the cluster, and lie outside its apps.
	Inherited []*manifest.Object
	// Workloads are the pod templates that may depend on its NodePools. Only check and plan look for them.
	Workloads []fit.Workload
	// Pins are the places in its files, or near them, that set a Karpenter version.
	Pins []Pin
	// Unread holds a finding for each source of its objects that could not be read or built.
	Unread finding.List
	// Conflicts holds a finding for each object of which another cluster has a different one in the same folder.
	Conflicts finding.List
	// Notes say which of its parts come from elsewhere in the repository, or that its version is not known.
	Notes finding.List
	// Policies are the IAM policies of its controller, if the repository has them.
	Policies []iam.Policy

	// configObjects and versionSetters are those of its objects that Resolve reads.
	configObjects, versionSetters []*manifest.Object
	// ownPins are those of its apps, and borrowedPins those of the controllers elsewhere in the repository.
	ownPins, borrowedPins []Pin
}

// An AppKind says how an app's objects are made.
type AppKind string

// The kinds of app.
const (
	// Files are plain manifests and manifests in ConfigMaps.
	Files         AppKind = "files"
	Kustomization AppKind = "kustomization"
	Chart         AppKind = "chart"

	// The others are declared to a delivery tool.
	Application       AppKind = "Application"
	ApplicationSet    AppKind = "ApplicationSet"
	FluxKustomization AppKind = "Kustomization"
	HelmRelease       AppKind = "HelmRelease"
	Terraform         AppKind = "terraform"
	Helmfile          AppKind = "helmfile"
)

// KnownRepository stands for a git remote of this repository, or for one that the user has supplied.
const KnownRepository = "."

// An App is the objects of one render.
type App struct {
	Name string  `json:"name"`
	Kind AppKind `json:"kind"`
	// Position is where the app is declared.
	finding.Position
	// Destination is zero if only the layout of the repository says which cluster gets the app.
	Destination Destination `json:"-"`
	// AsWritten says that a delivery tool applies the objects without karpenter-render, so that nothing converts them.
	AsWritten bool `json:"-"`
	// KeepsObjects says that removing the app leaves its objects in the cluster.
	KeepsObjects bool `json:"-"`
	// Tips are the commits of the branches that it tracks, where the working files were read in their place.
	Tips []string `json:"-"`
	// Repositories are those that it and the apps that lead to it take files from. One that is
	// taken for this repository only because a path exists here is named, as host/path. Any other is KnownRepository.
	Repositories []string `json:"-"`
	// Parents are the keys of the Flux apps that lead to it, nearest first. PrunedBy are those whose pruning reaches its objects.
	Parents, PrunedBy []string `json:"-"`
	// Release is set for a HelmRelease whose objects are deleted when it is uninstalled.
	Release HelmInstall `json:"-"`
	// Terraform is set for an app of that kind.
	Terraform *TerraformResource `json:"-"`
	// Pins are the versions at which it installs the controller or its CRDs, and Installations the controller's values.
	Pins          []Pin          `json:"-"`
	Installations []Installation `json:"-"`
	// Paths are what render takes for the app. There are none if it has objects in ConfigMaps.
	Paths []string `json:"-"`
	// Reads are the files that its objects are made from.
	Reads []string `json:"-"`
	// Parameters are the files that an ApplicationSet took its parameters from.
	Parameters []string `json:"-"`
	// HasDefaultValues marks a chart that the user neither named nor gave values.
	HasDefaultValues bool `json:"-"`
	// LinkTarget is the folder that it lies in, if that holds nothing but what symbolic links lead to.
	LinkTarget string `json:"-"`
	// Unread says why it has no objects, if it could not be built.
	Unread  finding.List       `json:"-"`
	Objects []*manifest.Object `json:"-"`
	// Workloads are its objects with pods. Only the search for those fills it in.
	Workloads []*manifest.Object `json:"-"`
	// Unbuilt are the objects that a kustomization which does not build starts from. They tell it from its siblings.
	Unbuilt []*manifest.Object `json:"-"`

	// files has an app for each of the plain files that this one joins.
	files []App
}

// IsDeclared reports whether a delivery tool knows the app, as opposed to its being only a place in the repository.
func (a App) IsDeclared() bool {
	return a.Kind != Files && a.Kind != Kustomization && a.Kind != Chart
}

// IsEmpty reports whether the app gives its cluster nothing, not even a finding.
func (a App) IsEmpty() bool {
	return len(a.Objects)+len(a.Workloads)+len(a.Installations)+len(a.Pins)+len(a.Unread) == 0
}

// Key tells the app from the others of its cluster, and is the same before and after a change.
func (a App) Key() string {
	if a.IsDeclared() {
		return string(a.Kind) + " " + a.Name
	}
	return a.File
}

// Sources returns the apps, with one for each plain file.
func (c Cluster) Sources() []App {
	var apps []App
	for _, app := range c.Apps {
		if len(app.files) == 0 {
			apps = append(apps, app)
		}
		apps = append(apps, app.files...)
	}
	return apps
}

// Objects returns the objects of all the apps, in order, and then those that are inherited.
func (c Cluster) Objects() []*manifest.Object {
	var objects []*manifest.Object
	for _, app := range c.Apps {
		objects = append(objects, app.Objects...)
	}
	return append(objects, c.Inherited...)
}

// Installations returns the releases of the controller's chart in all the apps. A sound cluster has at most one.
func (c Cluster) Installations() []Installation {
	var all []Installation
	for _, app := range c.Apps {
		all = append(all, app.Installations...)
	}
	return all
}
