package source

import (
	"encoding/json"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// A Spec is one source and its settings, as a delivery tool gives them. At most one kind of settings is set.
// With none, Path is a file, a kustomization, a chart or a folder of those, and is read with the workspace's options.
type Spec struct {
	Path      string
	Directory *Directory
	Kustomize *Kustomize
	Helm      *Helm
	Flux      *Flux
}

// Directory reads a folder by Argo CD's rules: hidden and ignored files count, and subfolders only on request.
type Directory struct {
	Recurse bool
	// Include and Exclude are globs for the path from the folder, in which * crosses folders.
	Include, Exclude string
	// NoSkipMarker reads the files that ask Argo CD 3.1 and later to skip them.
	NoSkipMarker bool
}

// Kustomize holds the changes that are made to a kustomization, in memory, before it is built.
type Kustomize struct {
	// Edits are the arguments of `kustomize edit` commands.
	Edits   [][]string
	Patches []types.Patch
	// Components are paths from the kustomization's folder.
	Components []string
	// ManagedByLabel is --enable-managedby-label.
	ManagedByLabel bool
	// KubeVersion and APIVersions, if set, are what helmCharts see.
	KubeVersion string
	APIVersions []string
}

// Helm holds the inputs of `helm template`, in place of Options.Chart.
type Helm = helm.Options

// String gives the same text for equal specs.
func (s Spec) String() string {
	text, _ := json.Marshal(s) // it holds only strings, booleans, and lists and maps of those
	return string(text)
}
