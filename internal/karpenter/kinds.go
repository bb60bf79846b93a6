// Package karpenter holds facts about Karpenter's API: its groups and kinds here, and its releases,
// CRDs and IAM needs in the packages below.
package karpenter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Karpenter's API groups, and its kinds.
const (
	CoreGroup = "karpenter.sh"
	AWSGroup  = "karpenter.k8s.aws"

	Provisioner     = "Provisioner"
	AWSNodeTemplate = "AWSNodeTemplate"
	NodePool        = "NodePool"
	EC2NodeClass    = "EC2NodeClass"
	Machine         = "Machine"
	NodeClaim       = "NodeClaim"
	NodeOverlay     = "NodeOverlay"
	// CapacityBuffer is shipped with Karpenter, in a group that another autoscaler shares.
	CapacityBuffer = "CapacityBuffer"

	// draftGroup was the EC2NodeClass's group in a draft of the beta API, and lives on in copied examples.
	draftGroup = "compute.k8s.aws"
)

// A Kind is one of the kinds in Karpenter's API groups.
type Kind struct {
	Group, Name string
	// ReplacedBy is set for an alpha kind.
	ReplacedBy string
	// Converted says that objects of the kind are converted between API versions.
	Converted bool
}

// Kinds returns every kind in Karpenter's API groups, the alpha kinds last.
func Kinds() []Kind {
	return []Kind{
		{CoreGroup, NodePool, "", true},
		{AWSGroup, EC2NodeClass, "", true},
		{CoreGroup, NodeClaim, "", false},
		{CoreGroup, NodeOverlay, "", false},
		{CoreGroup, Provisioner, NodePool, true},
		{AWSGroup, AWSNodeTemplate, EC2NodeClass, true},
		{CoreGroup, Machine, NodeClaim, false},
	}
}

// Current is the kind's name, or that of the kind that replaced it.
func (k Kind) Current() string { return cmp.Or(k.ReplacedBy, k.Name) }

// A Generation is one of the three APIs.
type Generation int

// The generations, oldest first.
const (
	Alpha Generation = iota + 1
	Beta
	V1
)

// A Header is an object's apiVersion and kind.
type Header struct{ APIVersion, Kind string }

// HeaderOf returns an object's header.
func HeaderOf(o *manifest.Object) Header {
	return Header{o.APIVersion(), o.Kind()}
}

// NodePool is the header of the generation's NodePool or Provisioner.
func (g Generation) NodePool() Header {
	return [...]Header{
		Alpha: {CoreGroup + "/v1alpha5", Provisioner},
		Beta:  {CoreGroup + "/v1beta1", NodePool},
		V1:    {CoreGroup + "/v1", NodePool},
	}[g]
}

// NodeClass is the header of the generation's EC2NodeClass or AWSNodeTemplate.
func (g Generation) NodeClass() Header {
	return [...]Header{
		Alpha: {AWSGroup + "/v1alpha1", AWSNodeTemplate},
		Beta:  {AWSGroup + "/v1beta1", EC2NodeClass},
		V1:    {AWSGroup + "/v1", EC2NodeClass},
	}[g]
}

// GenerationOf is zero for anything but a NodePool, an EC2NodeClass or an alpha kind under a real API version.
func GenerationOf(o *manifest.Object) Generation {
	h := HeaderOf(o)
	for g := Alpha; g <= V1; g++ {
		if h == g.NodePool() || h == g.NodeClass() {
			return g
		}
	}
	return 0
}

// IsNodePool reports whether an object is a Provisioner or a NodePool, of any provider.
func IsNodePool(o *manifest.Object) bool {
	return GenerationOf(o) != 0 && o.Group() == CoreGroup
}

// IsNodeClass reports whether an object is an AWSNodeTemplate or an EC2NodeClass.
func IsNodeClass(o *manifest.Object) bool {
	return GenerationOf(o) != 0 && o.Group() == AWSGroup
}

// IsAlpha reports whether an object is a Provisioner or an AWSNodeTemplate.
func IsAlpha(o *manifest.Object) bool {
	return GenerationOf(o) == Alpha
}

// IsKarpenter reports whether an object is, or is meant to be, of one of Karpenter's own kinds.
func IsKarpenter(o *manifest.Object) bool {
	if o.Root == nil {
		return false
	}
	if slices.Contains([]string{CoreGroup, AWSGroup, draftGroup}, o.Group()) {
		return true
	}
	// Other projects have a NodePool too, so the kind alone is not enough.
	return slices.ContainsFunc(Kinds(), func(k Kind) bool { return k.Converted && k.Name == o.Kind() }) &&
		(o.Group() == "" || strings.Contains(o.APIVersion(), "karpenter"))
}

// ReferencePath returns where a NodePool or Provisioner names its node class.
func ReferencePath(pool *manifest.Object) string {
	if pool.Kind() == Provisioner {
		return "spec.providerRef"
	}
	return "spec.template.spec.nodeClassRef"
}

// IsForeign reports whether a NodePool's node class is of another provider, or of EKS Auto Mode.
// A reference that is only mistaken is ours, so that it is corrected or refused.
func IsForeign(pool *manifest.Object) bool {
	ref := pool.Root.At(ReferencePath(pool))
	group, kind := ReferenceGroup(ref), ref.Get("kind").Text()
	switch {
	case group == AutoModeGroup:
		return true
	case group == AWSGroup, group == draftGroup, strings.EqualFold(kind, EC2NodeClass), kind == AWSNodeTemplate,
		strings.ContainsAny(group+kind, "$<"):
		return false
	}
	// Every provider puts its own name before these words.
	return IsProviderGroup(group) || !slices.Contains([]string{"", "NodeClass", "NodeTemplate"}, kind)
}

// IsProviderGroup is false for no group, a bare version, and Karpenter's core group.
func IsProviderGroup(group string) bool {
	return strings.Contains(group, ".") && !strings.HasSuffix(group, CoreGroup)
}

// ReferenceGroup reads a reference's group, or the part of its apiVersion before the slash.
func ReferenceGroup(ref *manifest.Node) string {
	text := ref.Get("group").Text()
	if text == "" {
		text = ref.Get("apiVersion").Text()
	}
	group, _, _ := strings.Cut(text, "/")
	return group
}

// UsesAWS reports whether an object is a node class of the AWS provider, or a NodePool that uses one.
func UsesAWS(o *manifest.Object) bool {
	return IsNodeClass(o) || IsNodePool(o) && !IsForeign(o)
}

// KubeletAnnotation holds a NodePool's own kubelet as JSON, and on 1.0 replaces that of its EC2NodeClass.
const KubeletAnnotation = "compatibility.karpenter.sh/v1beta1-kubelet-conversion"

// GlobalSettings is the ConfigMap from which alpha objects took defaults.
const GlobalSettings = "karpenter-global-settings"

// IsGlobalSettings reports whether an object is that ConfigMap.
func IsGlobalSettings(o *manifest.Object) bool {
	return o.Kind() == "ConfigMap" && o.Name() == GlobalSettings
}

// IsCRD reports whether an object is a CRD that some Karpenter release ships.
func IsCRD(o *manifest.Object) bool {
	return o.Kind() == "CustomResourceDefinition" && !o.Fragment && release.IsCRDName(o.Name())
}

// IsOwnCRD leaves out the CRD of CapacityBuffer, which another autoscaler ships too.
func IsOwnCRD(o *manifest.Object) bool {
	return IsCRD(o) && strings.Contains(o.Name(), ".karpenter.")
}

// IsLocal reports whether an object is marked as not for the cluster. A host drops it only after the
// render, where its kubelet would have had a say in those of real NodePools.
func IsLocal(o *manifest.Object) bool {
	mark := o.Annotation("config.kubernetes.io/local-config")
	return mark.Exists() && mark.Value != "false"
}

// IsFreeText reports whether a path leads to text that Karpenter does not interpret.
func IsFreeText(path []string) bool {
	switch n := len(path); {
	case n == 0:
		return false
	case path[0] == "status", n > 1 && path[1] == "managedFields":
		return true
	default:
		return path[n-1] == "userData" || n > 1 && path[n-2] == "annotations"
	}
}

// IsAnyProvider reports whether one of Karpenter's CRDs defines an object, or one of another provider's.
func IsAnyProvider(o *manifest.Object) bool {
	return IsKarpenter(o) || strings.HasPrefix(o.Group(), "karpenter.") || o.Kind() == CapacityBuffer
}

// CurrentKind is an object's kind, with an alpha kind counted as the one that replaced it.
func CurrentKind(o *manifest.Object) string {
	switch o.Kind() {
	case Provisioner:
		return NodePool
	case AWSNodeTemplate:
		return EC2NodeClass
	}
	return o.Kind()
}

// NodeClassName returns the name of a NodePool's or Provisioner's class, and nil for any other object.
func NodeClassName(o *manifest.Object) *manifest.Node {
	if !IsNodePool(o) {
		return nil
	}
	return o.Root.At(ReferencePath(o)).Get("name")
}
