package terraform

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Use is how one resource applies some manifests.
type Use struct {
	// Address and At name the resource, or whatever hands the manifests on.
	Address string
	At      finding.Position
	// Split says that the text is cut into documents.
	Split bool
	Key   InstanceKey
	// Pooled says that the resource may apply other files or heredocs too.
	Pooled bool
	// Unsure says that the resource may apply some other file instead.
	Unsure bool
	// HasInstances says that the resource has for_each or count, or is in a module that is called. Address then names no instance.
	HasInstances bool

	// resource is nil where the manifests are handed to a module that is not among the files.
	resource *hclsyntax.Block
	// templated says that Terraform fills in a file's ${...}.
	templated bool
}

// An InstanceKey is what a resource's instances are known by. Terraform deletes an instance whose key goes.
type InstanceKey int

// The keys, from the most stable to the least.
const (
	ByName InstanceKey = iota
	ByPosition
	ByAPIPath
	ByText
)

// Dir is the folder of the resource's module.
func (u Use) Dir() string { return dirOf(u.resource) }

// IsKubectl reports whether the resource is a kubectl_manifest.
func (u Use) IsKubectl() bool {
	return u.resource != nil && u.resource.Labels[0] == "kubectl_manifest"
}

// IsOn reports whether an argument of a kubectl_manifest is certain to be true.
func (u Use) IsOn(name string) bool {
	if !u.IsKubectl() {
		return false
	}
	value, _ := constant(argument(u.resource, name))
	return value == "true"
}

// MayForceNew reports whether any edit may make Terraform recreate the object.
func (u Use) MayForceNew() bool {
	if !u.IsKubectl() || argument(u.resource, "force_new") == nil {
		return false
	}
	value, _ := constant(argument(u.resource, "force_new"))
	return value != "false"
}

// CanUpdateVersion reports whether the instance would outlive a new apiVersion, given upgrade_api_version.
func (u Use) CanUpdateVersion() bool {
	return u.IsKubectl() && u.Key < ByAPIPath && !u.MayForceNew()
}

// UpdatesVersion reports whether the instance outlives a new apiVersion.
func (u Use) UpdatesVersion() bool {
	return u.CanUpdateVersion() && u.IsOn("upgrade_api_version")
}
