package release

import (
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// A Hazard is a known bug of a release, or a breaking change in it, that has hurt users.
type Hazard struct {
	Text string  // a whole sentence
	Use  Release // the release to take instead, if one is free of it
	Bad  bool    // the release should not be pinned at all
	// Concerns is set if only the users of one feature are affected.
	Concerns Feature
}

// A Feature is something that only some NodePools and EC2NodeClasses use.
type Feature string

// The features that a hazard can be limited to.
const (
	Ubuntu          Feature = "ubuntu"
	RAID0           Feature = "raid0"
	PlacementGroups Feature = "placement-groups"
	PoolKubelet     Feature = "pool-kubelet"
	Expiry          Feature = "expiry"
	MinValues       Feature = "min-values"
	CustomFamily    Feature = "custom-family"
	Reservations    Feature = "reservations"
	NoConsolidation Feature = "no-consolidation"
	// These are uses of the controller or of the cluster, which NodePools and EC2NodeClasses do not show.
	OtherKubernetes Feature = "other-kubernetes"
	NoCPURequest    Feature = "no-cpu-request"
	NoLabelSelector Feature = "no-label-selector"
	IsolatedVPC     Feature = "isolated-vpc"
	EmptyGate       Feature = "empty-gate"
)

// defects are the bugs that a later release fixes. Unless use names a minor version, the fix is in the release's own.
var defects = []struct {
	in, text, use string
	bad           bool
	concerns      Feature
}{
	{in: "0.28.0", bad: true, text: "It launches more nodes than needed on Kubernetes 1.26 and later."},
	{in: "0.29.1", bad: true, text: "It leaks memory and file descriptors."},
	{in: "0.32.0 - 0.32.1", bad: true, text: "Its EC2NodeClass has no instanceProfile field."},
	{
		in: "0.33.6 || 0.34.7 || 0.35.6 || 0.36.3 || 0.37.1 || 1.0.0", bad: true,
		text: "Its chart has a post-install Job that can hang an Argo CD sync.",
	},
	{
		in: "1.0.0 - 1.0.3", bad: true,
		text: "It ignores kubelet settings held in the compatibility annotation, loses a pinned AMI alias in conversion, " +
			"and does not migrate stored objects to v1.",
	},
	{in: "1.8.4", bad: true, text: "It has a regression in scheduling pods with topology spread constraints."},
	{in: "0.32 - 0.36", use: "0.37", text: sharedCacheKey},
	{
		in: "0.37.0 - 0.37.7 || 1.0.0 - 1.0.11 || 1.1.0 - 1.1.7 || 1.2.0 - 1.2.5 || 1.3.0 - 1.3.5 || " +
			"1.4.0 - 1.4.1 || 1.5.0 - 1.5.5 || 1.6.0 - 1.6.4 || 1.7.0 - 1.7.2 || 1.8.0 - 1.8.1",
		text: sharedCacheKey,
	},
	{
		in: "1.1 - 1.5", use: noFix, concerns: PoolKubelet,
		text: "The controller exits at start if a NodePool still has the v1beta1 kubelet annotation.",
	},
	{in: "1.0.0 - 1.0.6", concerns: MinValues, text: "With minValues, consolidating several nodes can make the controller panic."},
	{
		in: "1.0.0 - 1.0.8 || 1.1.0 - 1.1.3 || 1.2.0 - 1.2.1", concerns: CustomFamily,
		text: "Under the AMI family Custom, a node that starts without the taint karpenter.sh/unregistered never registers.",
	},
	{in: "1.1.0 - 1.1.1", concerns: OtherKubernetes, text: "The controller panics at start on Kubernetes outside 1.25 to 1.31."},
	{in: "1.3.0", text: "No EC2NodeClass passes validation in an account that has no default VPC."},
	{in: "1.3.0 - 1.3.1", text: "With the ReservedCapacity gate off, a node that lands in an open capacity reservation drifts."},
	{
		in: "1.5.0 - 1.5.2", concerns: Reservations,
		text: "Each pod on a new node is counted against the selected capacity reservations, and then the controller panics.",
	},
	{in: "1.5.0 - 1.5.3 || 1.6.0 - 1.6.2", concerns: NoConsolidation, text: "With consolidation off, empty drifted nodes are never removed."},
	{in: "1.6.0", text: "It retries an eviction that a PodDisruptionBudget blocks every 100 ms."},
	{in: "1.7.0", concerns: NoCPURequest, text: "The controller does not start without a CPU request, and the chart sets none by default."},
	{
		in: "1.7.0", concerns: NoLabelSelector,
		text: "The controller panics on a pod whose topology spread constraint or pod affinity term has no labelSelector.",
	},
	{
		in: "1.7.0 - 1.8.2", use: "1.8", concerns: IsolatedVPC,
		text: "It calls IAM despite isolatedVPC, so deleting an EC2NodeClass hangs where IAM cannot be reached.",
	},
	{
		in: "1.8.0", concerns: EmptyGate,
		text: "Unless settings.featureGates.staticCapacity is set, its chart leaves that gate empty, and the controller panics at start.",
	},
	{in: "1.8.0 - 1.8.3", text: "Nodes that register at the same time write to an unlocked map, which may crash the controller."},
	{
		in: "1.10.0 || 1.11.0 - 1.11.1", concerns: Reservations,
		text: "The controller panics on a selected capacity reservation for which EC2 omits the field Interruptible.",
	},
	{in: "1.11.0 || 1.11.2", text: "The controller's CPU use is high, and grows with the number of NodePools."},
}

const (
	noFix          = "none"
	sharedCacheKey = "Selector terms of different EC2NodeClasses can share a cache key, " +
		"and then resolve to each other's subnets, security groups or AMIs."
)

// Defects returns the known bugs of r itself, those marked Bad first.
func (r Release) Defects() []Hazard {
	var hazards []Hazard
	version := r.semver()
	for i, d := range defects {
		if in := defectRanges()[i]; in == nil || !in.Check(version) {
			continue
		}
		h := Hazard{Text: d.text, Bad: d.bad, Concerns: d.concerns}
		switch d.use {
		case noFix:
		case "":
			h.Use = r.LastPatch()
		default:
			h.Use = bound(d.use).LastPatch()
		}
		hazards = append(hazards, h)
	}
	return hazards
}

// defectRanges are parsed once, since every rule asks for the defects of every cluster.
var defectRanges = sync.OnceValue(func() []*semver.Constraints {
	ranges := make([]*semver.Constraints, len(defects))
	for i, d := range defects {
		ranges[i], _ = semver.NewConstraint(d.in) // nothing meets a malformed one
	}
	return ranges
})

// Changes returns what the minor versions after from, up to that of to, do differently. Each text starts
// with its minor version, since an upgrade also meets the changes of those that it skips.
func Changes(from, to Release) []Hazard {
	var hazards []Hazard
	for _, c := range changes {
		if c.What == Behaviour && from.Before(c.At) && to.Has(c) {
			hazards = append(hazards, Hazard{Text: c.At + ": " + c.Note, Concerns: c.Concerns})
		}
	}
	if newer := slices.MaxFunc([]Release{from, to}, Release.Compare); !from.sameLine(to) && !newer.isDescribed() {
		hazards = append(hazards, Hazard{Text: newer.Line() + ": karpenter-render has no full record of what changes after " + describedThrough +
			", the drift hash included. Read upstream's upgrade guide."})
	}
	return hazards
}

func (r Release) isDescribed() bool {
	last := bound(describedThrough)
	return r.sameLine(last) || r.Compare(last) < 0
}
