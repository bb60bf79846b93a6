package release

// A Hazard is a fault of a release, or a change in it, that has hurt users.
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
)

// defects are the faults that a later release mends. Unless use names a line, the fix is in the release's own.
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
		text: "It ignores kubelet settings held in the compatibility annotation, loses a pinned AMI alias in conversion, and does not migrate stored objects to v1.",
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
}

const (
	noFix          = "none"
	sharedCacheKey = "Selector terms of different EC2NodeClasses can share a cache key, and then resolve to each other's subnets, security groups or AMIs."
)

// changes are what a line does differently from the one before it, on purpose.
var changes = []struct {
	line, text string
	concerns   Feature
}{
	{line: "0.33", text: "Drift is on by default, and the karpenter-global-settings ConfigMap is no longer read."},
	{line: "0.33", text: "Admission webhooks are off, so below Kubernetes 1.25 nothing checks the CRDs' CEL rules."},
	{line: "0.34", text: "A NodePool without budgets disrupts at most 10% of its nodes at a time."},
	{line: "0.34", text: "The controller's DNS policy is ClusterFirst, which deadlocks if Karpenter has to launch the nodes that run DNS."},
	{line: "0.34", concerns: Ubuntu, text: "Ubuntu images are not discovered on Kubernetes 1.29 and later."},
	{line: "1.0", concerns: Expiry, text: "Expiry is forceful: a node past its expireAfter starts to drain whatever the budgets say."},
	{line: "1.0", text: "The default IMDS hop limit is 1, which cuts off pods that are not on the host network."},
	{line: "1.0", text: "The do-not-evict and do-not-consolidate annotations are ignored."},
	{line: "1.0", text: "Controller replicas must run in different zones."},
	{line: "1.1", concerns: RAID0, text: "Bottlerocket with instanceStorePolicy RAID0 needs image 1.22.0 or later."},
	{line: "1.1", text: "Instances are found by the eks:eks-cluster-name tag, which 1.0 must have added to the existing ones."},
	{line: "1.6", text: "Reserved capacity is on by default: open reservations go unused unless the EC2NodeClass selects them."},
	{line: "1.7", text: "The controller needs a new IAM permission, iam:ListInstanceProfiles."},
	{line: "1.11", concerns: PlacementGroups, text: "Placement groups need new IAM permissions."},
	{line: "1.12", text: "The controller needs a new IAM permission, ec2:DescribeInstanceStatus, and another for zonal shift."},
	{line: "1.12", text: "Upstream warns that nodes may drift, because the cluster's CA bundle joins the hash."},
}

// Hazards returns r's known defects, then the changes that came with its line.
func (r Release) Hazards() []Hazard {
	hazards := r.Defects()
	for _, c := range changes {
		if r.sameLine(bound(c.line)) {
			hazards = append(hazards, Hazard{Text: c.text, Concerns: c.concerns})
		}
	}
	return hazards
}

// Defects returns the known faults of r itself, those marked Bad first.
func (r Release) Defects() []Hazard {
	var hazards []Hazard
	for _, d := range defects {
		if !r.Satisfies(d.in) {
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

// Changes returns what the lines after from, up to that of to, do differently. Each text starts
// with its line, since an upgrade meets the changes of the lines that it jumps over too.
func Changes(from, to Release) []Hazard {
	var hazards []Hazard
	for _, c := range changes {
		if from.Before(c.line) && to.AtLeast(c.line) {
			hazards = append(hazards, Hazard{Text: c.line + ": " + c.text, Concerns: c.concerns})
		}
	}
	return hazards
}
