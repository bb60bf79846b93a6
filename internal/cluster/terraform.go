package cluster

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// A TerraformResource is what Terraform knows an app by, and what makes it delete the app's objects.
type TerraformResource struct {
	// Root is the folder that Terraform or Terragrunt is run in, from the top of the repository. Folder is the same, spelt as a file is.
	Root, Folder string
	// IsLibrary says that Root is a module which is meant to be called, and which nothing in the repository calls.
	IsLibrary bool
	// Address is empty if no resource is known to apply the objects.
	Address string
	// Moves are the root module's, and those of the modules below it.
	Moves []Move
	// IsUndecided says that its count or for_each is unknown, so that Address lacks a key.
	IsUndecided bool

	// Release is the namespace and name of a Helm release. HasCRDs says that its chart is karpenter-crd.
	Release string
	HasCRDs bool
	// Text is a digest of a manifest as it is written.
	Text string
	// ForceNew and UpdatesVersion are kubectl_manifest's force_new and upgrade_api_version. Its apply_only is App.KeepsObjects.
	ForceNew, UpdatesVersion bool
	IgnoresChanges           bool

	// Hidden holds, for each placeholder, a digest of all in the repository that decides its value.
	Hidden map[string]string
	// Settings is a digest of the lines in scripts and pipelines that may override the root module's variables.
	Settings string
	// Unread is a digest of what else it depends on and could not be evaluated, such as its count or a file that does not parse.
	Unread string
	// Rivals describes the EC2NodeClasses that a cluster may have instead of this one, which it has borrowed.
	Rivals string
}

// A Move is a moved block. With no To it is a removed block that leaves the objects in the cluster.
type Move struct{ From, To string }

// isRunAbove reports whether a folder lies in the root module or unit that applies the app, or beside its variables.
func (a *App) isRunAbove(folder string) bool {
	return a.Terraform != nil && (IsWithin(a.Terraform.Folder, folder) || IsWithin(a.Destination.Folder, folder))
}

// IsEnvironmentOf reports whether the cluster comes from a root module that the other has as a whole, with no named variables
// or workspace. When a root module gets its first environments, any of them may be the cluster that is running.
func (c Cluster) IsEnvironmentOf(whole Cluster) bool {
	return slices.ContainsFunc(c.Apps, func(app App) bool {
		t := app.Terraform
		return t != nil && app.Destination == c.Destination && whole.Destination == Destination{Name: path.Base(t.Root), Folder: t.Folder}
	})
}

// RunsRootOf reports whether the cluster has apps of the root module that another app is from.
func (c Cluster) RunsRootOf(other App) bool {
	return other.Terraform != nil && slices.ContainsFunc(c.Apps, func(app App) bool {
		return app.Terraform != nil && app.Terraform.Root == other.Terraform.Root
	})
}

// standFor makes a borrowed EC2NodeClass depend on the others that could be meant, such as those of a root module's other environments.
func (a *App) standFor(holders []location) {
	if a.Terraform == nil {
		return
	}
	resource := *a.Terraform
	for _, h := range holders {
		spec, _ := h.object.Root.Get("spec").MarshalJSON() // one that cannot be printed has a finding when it is checked
		if t := h.app.Terraform; t != nil && len(holders) > 1 {
			resource.Rivals += fmt.Sprint(string(spec), t.Hidden, t.Unread)
		}
	}
	a.Terraform = &resource
}

// sharesController reports whether two groups have both been given the same release of Karpenter.
func (g *group) sharesController(other *group) bool {
	isShared := func(app *App) bool { return len(app.Installations) > 0 && slices.Contains(other.apps, app) }
	return g != other && slices.ContainsFunc(g.apps, isShared)
}

// usualSpelling gives the usual spellings of an environment's name as one.
func usualSpelling(name string) string {
	name = strings.ToLower(name)
	short := map[string]string{"production": "prod", "prd": "prod", "development": "dev", "staging": "stage", "stg": "stage"}
	return cmp.Or(short[name], name)
}

// joinBeside gives the files that no app delivers to the root modules that they lie in, even if these install no controller.
func joinBeside(groups []*group) []*group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		if !g.destination.IsZero() || !g.has(karpenter.IsAnyProvider) || g.names[controllerName] {
			return false
		}
		isAbove := func(app *App) bool { return app.isRunAbove(g.name()) }
		roots := slices.DeleteFunc(slices.Clone(groups), func(root *group) bool {
			return root.destination.IsZero() || root.names[controllerName] || !slices.ContainsFunc(root.apps, isAbove)
		})
		if slices.ContainsFunc(roots, func(root *group) bool { return !root.mayJoin(g) }) {
			return false
		}
		for _, root := range roots {
			root.absorb(g, "their folders lie together")
		}
		return len(roots) > 0
	})
}
