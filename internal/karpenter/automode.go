package karpenter

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// AutoModeGroup is that of EKS Auto Mode's NodeClass, and the prefix of its node labels.
const AutoModeGroup = "eks.amazonaws.com"

// The defaults of a NodePool on EKS Auto Mode.
const (
	AutoModeExpiry      = "336h"
	AutoModeGracePeriod = "24h"
)

// IsAutoModePool reports whether an object is a NodePool that EKS Auto Mode runs. It can share a cluster with Karpenter's own.
func IsAutoModePool(o *manifest.Object) bool {
	return IsNodePool(o) && ReferenceGroup(o.Root.At(ReferencePath(o))) == AutoModeGroup
}

// IsAutoModeClass reports whether an object is a NodeClass of EKS Auto Mode.
func IsAutoModeClass(o *manifest.Object) bool {
	return o.Group() == AutoModeGroup && o.Kind() == "NodeClass"
}

// OnlyAutoMode reports whether some objects have a NodePool or a NodeClass of EKS Auto Mode, and nothing for another controller.
func OnlyAutoMode(objects []*manifest.Object) bool {
	isAutoMode := func(o *manifest.Object) bool { return IsAutoModePool(o) || IsAutoModeClass(o) }
	isOther := func(o *manifest.Object) bool { return IsAnyProvider(o) && !isAutoMode(o) && !o.Fragment }
	return slices.ContainsFunc(objects, isAutoMode) && !slices.ContainsFunc(objects, isOther)
}
