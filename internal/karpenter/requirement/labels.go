package requirement

import "strings"

// The labels that Karpenter sets on a node and that rules refer to by name.
const (
	Arch         = "kubernetes.io/arch"
	OS           = "kubernetes.io/os"
	WindowsBuild = "node.kubernetes.io/windows-build"
	InstanceType = "node.kubernetes.io/instance-type"
	Zone         = "topology.kubernetes.io/zone"
	ZoneID       = "topology.k8s.aws/zone-id"
	Region       = "topology.kubernetes.io/region"
	NodePool     = "karpenter.sh/nodepool"
	CapacityType = "karpenter.sh/capacity-type"

	// InstancePrefix starts each label that describes an instance type, such as instance-cpu.
	InstancePrefix = "karpenter.k8s.aws/instance-"
	Category       = InstancePrefix + "category"
	Family         = InstancePrefix + "family"
	Generation     = InstancePrefix + "generation"
	Size           = InstancePrefix + "size"
	CPU            = InstancePrefix + "cpu"
	Memory         = InstancePrefix + "memory"
	Hypervisor     = InstancePrefix + "hypervisor"
	Tenancy        = InstancePrefix + "tenancy"

	// ReservationPrefix starts each label that only a node in a capacity reservation has.
	ReservationPrefix = "karpenter.k8s.aws/capacity-reservation-"
	// PlacementGroupPrefix starts each label that only a node in a placement group has.
	PlacementGroupPrefix = "karpenter.k8s.aws/placement-group-"
)

// Normalize returns the key that Karpenter reads an older one as.
func Normalize(key string) string {
	switch key {
	case "beta.kubernetes.io/arch":
		return Arch
	case "beta.kubernetes.io/os":
		return OS
	case "beta.kubernetes.io/instance-type":
		return InstanceType
	case "failure-domain.beta.kubernetes.io/zone", "topology.ebs.csi.aws.com/zone":
		return Zone
	case "failure-domain.beta.kubernetes.io/region":
		return Region
	}
	return key
}

// IsWellKnown reports whether a label's value comes from the instance that is launched. Any other label is custom:
// Karpenter takes its value from the NodePool. The CRD refuses the keys in karpenter.k8s.aws that a release does not know.
func IsWellKnown(key string) bool {
	switch Normalize(key) {
	case Arch, OS, WindowsBuild, InstanceType, Zone, ZoneID, Region, NodePool, CapacityType:
		return true
	}
	return strings.HasPrefix(key, InstancePrefix) || strings.HasPrefix(key, ReservationPrefix) || strings.HasPrefix(key, PlacementGroupPrefix)
}
