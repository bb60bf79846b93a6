package migrate

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Karpenter's API groups, and the kinds that people write.
const (
	CoreGroup = "karpenter.sh"
	AWSGroup  = "karpenter.k8s.aws"

	Provisioner     = "Provisioner"
	AWSNodeTemplate = "AWSNodeTemplate"
	NodePool        = "NodePool"
	EC2NodeClass    = "EC2NodeClass"

	// draftGroup was the class's group in a draft of the beta API, and lives on in copied examples.
	draftGroup    = "compute.k8s.aws"
	autoModeGroup = "eks.amazonaws.com"
)

// A generation is one of the three APIs.
type generation int

const (
	alpha generation = iota + 1
	beta
	v1
)

// A header is an object's apiVersion and kind.
type header struct{ apiVersion, kind string }

func headerOf(o *manifest.Object) header {
	return header{o.APIVersion(), o.Kind()}
}

func (g generation) pool() header {
	return [...]header{alpha: {CoreGroup + "/v1alpha5", Provisioner}, beta: {CoreGroup + "/v1beta1", NodePool}, v1: {CoreGroup + "/v1", NodePool}}[g]
}

func (g generation) class() header {
	return [...]header{alpha: {AWSGroup + "/v1alpha1", AWSNodeTemplate}, beta: {AWSGroup + "/v1beta1", EC2NodeClass}, v1: {AWSGroup + "/v1", EC2NodeClass}}[g]
}

// generationOf is zero for anything but a pool or class under a real API version.
func generationOf(o *manifest.Object) generation {
	h := headerOf(o)
	for g := alpha; g <= v1; g++ {
		if h == g.pool() || h == g.class() {
			return g
		}
	}
	return 0
}

// IsPool reports whether an object is a Provisioner or a NodePool, of any provider.
func IsPool(o *manifest.Object) bool {
	return generationOf(o) != 0 && o.Group() == CoreGroup
}

// IsClass reports whether an object is an AWSNodeTemplate or an EC2NodeClass.
func IsClass(o *manifest.Object) bool {
	return generationOf(o) != 0 && o.Group() == AWSGroup
}

// IsAlpha reports whether an object is a Provisioner or an AWSNodeTemplate.
func IsAlpha(o *manifest.Object) bool {
	return generationOf(o) == alpha
}

// IsKarpenter reports whether an object is, or is meant to be, of one of Karpenter's own kinds.
func IsKarpenter(o *manifest.Object) bool {
	if slices.Contains([]string{CoreGroup, AWSGroup, draftGroup}, o.Group()) {
		return true
	}
	// Other projects have a NodePool too, so the kind alone is not enough.
	return slices.Contains([]string{Provisioner, AWSNodeTemplate, NodePool, EC2NodeClass}, o.Kind()) &&
		(o.Group() == "" || strings.Contains(o.APIVersion(), "karpenter"))
}

// ReferencePath returns where a pool names its class.
func ReferencePath(pool *manifest.Object) string {
	if pool.Kind() == Provisioner {
		return "spec.providerRef"
	}
	return classRef
}

// IsForeign reports whether a pool's class is of another provider, or of EKS Auto Mode.
// A reference that is only mistaken is ours, so that it is corrected or refused.
func IsForeign(pool *manifest.Object) bool {
	ref := pool.Root.At(ReferencePath(pool))
	group, kind := referenceGroup(ref), ref.Get("kind").Text()
	switch {
	case group == autoModeGroup:
		return true
	case group == AWSGroup, group == draftGroup, strings.EqualFold(kind, EC2NodeClass), kind == AWSNodeTemplate, strings.ContainsAny(group+kind, "$<"):
		return false
	}
	// Every provider puts its own name before these words.
	return isProviderGroup(group) || !slices.Contains([]string{"", "NodeClass", "NodeTemplate"}, kind)
}

// isProviderGroup is false for no group, a bare version, and Karpenter's core group.
func isProviderGroup(group string) bool {
	return strings.Contains(group, ".") && !strings.HasSuffix(group, CoreGroup)
}

// referenceGroup reads a reference's group, or the part of its apiVersion before the slash.
func referenceGroup(ref *manifest.Node) string {
	text := ref.Get("group").Text()
	if text == "" {
		text = ref.Get("apiVersion").Text()
	}
	group, _, _ := strings.Cut(text, "/")
	return group
}

// UsesAWS reports whether an object is a class of the AWS provider, or a pool that uses one.
func UsesAWS(o *manifest.Object) bool {
	return IsClass(o) || IsPool(o) && !IsForeign(o)
}
