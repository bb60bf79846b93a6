package release

// The CRDs' transition rules compare an object with its stored form, so only an update meets them.

// RoleIsImmutable reports whether the API server refuses a change to an EC2NodeClass's role.
func (r Release) RoleIsImmutable() bool { return r.AtLeast(BetaAPI) && r.Before(ProfileRotation) }

// RoleOrProfileIsImmutable reports whether it refuses a switch between role and instanceProfile.
func (r Release) RoleOrProfileIsImmutable() bool {
	return r.AtLeast("0.32.2") && r.Before(ProfileRotation)
}

// ReferenceIsImmutable reports whether it refuses a change to the group or kind of a NodePool's nodeClassRef.
func (r Release) ReferenceIsImmutable() bool { return r.AtLeast(BetaRemoved) }

// StaticIsImmutable reports whether it refuses to add or remove a NodePool's replicas.
func (r Release) StaticIsImmutable() bool { return r.AtLeast("1.8") }

// HashesCABundle reports whether the cluster's CA bundle is part of every EC2NodeClass's drift hash.
func (r Release) HashesCABundle() bool { return r.AtLeast("1.12") }

// FirstWithLabel returns the minor version from which Karpenter puts a label on the nodes that it launches, if that is after 1.0.
// It never adds one to a running node.
func FirstWithLabel(key string) (string, bool) {
	first, found := map[string]string{
		"karpenter.k8s.aws/instance-cpu-sustained-clock-speed-mhz": "1.1",
		"karpenter.k8s.aws/capacity-reservation-id":                "1.3",
		"karpenter.k8s.aws/capacity-reservation-type":              "1.6",
		"karpenter.k8s.aws/instance-capability-flex":               "1.7",
		"karpenter.k8s.aws/instance-tenancy":                       "1.9",
		"karpenter.k8s.aws/capacity-reservation-interruptible":     "1.10",
		"karpenter.k8s.aws/placement-group-id":                     "1.11",
		"karpenter.k8s.aws/placement-group-partition":              "1.11",
	}[key]
	return first, found
}
