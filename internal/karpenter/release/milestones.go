package release

// Milestones are the releases at which Karpenter changed in a way that code outside this package
// depends on. Each is the first release that has the change. Use them with AtLeast and Before.
// Those that name a minor version also work with Line and LastPatchOf.
const (
	// ImageRepository split the chart's controller.image into repository, tag and digest.
	ImageRepository = "0.26"
	// AMIOwnersDefault limited AMI selectors without an owner to self and amazon.
	AMIOwnersDefault = "0.26"
	// WebhooksRenamed left the webhook configurations of earlier charts behind.
	WebhooksRenamed = "0.27.3"
	// Machines added the Machine kind.
	Machines = "0.28"
	// AlphaRollback is the oldest alpha release that can run once NodePools have existed.
	AlphaRollback = "0.31.4"
	// BetaAPI added NodePool and EC2NodeClass at v1beta1, beside the alpha kinds.
	BetaAPI = "0.32"
	// AlphaRemoved no longer has Provisioner, AWSNodeTemplate and Machine.
	AlphaRemoved = "0.33"
	// Budgets added disruption budgets.
	Budgets = "0.34"
	// SemverTags dropped the leading v from chart versions and image tags.
	SemverTags = "0.35"
	// LastBeta is the last minor version that stores v1beta1.
	LastBeta = "0.37"
	// V1API stores v1, and still serves v1beta1.
	V1API = "1.0"
	// BetaRemoved serves only v1, and no longer reads the kubelet compatibility annotation.
	BetaRemoved = "1.1"
	// ReservedCapacity added the capacity type reserved.
	ReservedCapacity = "1.3"
	// KnownLabelValues refuses a requirement that lists only unknown capacity types, in a pod too.
	KnownLabelValues = "1.5"
	// AL2Refused marks an EC2NodeClass with an AL2 alias as not Ready on a Kubernetes version that has no such AMI.
	AL2Refused = "1.6"
	// MinValuesPolicy can relax minValues.
	MinValuesPolicy = "1.6"
	// ProfileRotation made role mutable, and creates a new instance profile whenever the role of the present one differs.
	ProfileRotation = "1.7"
	// InclusiveBounds added the operators Gte and Lte, and writes every bound of a NodeClaim with them.
	InclusiveBounds = "1.9"
	// ExclusiveValues has the first chart values that cannot be combined.
	ExclusiveValues = "1.15"
	// KubernetesLabels allows custom labels in kubernetes.io and k8s.io.
	KubernetesLabels = "1.9"
	// OpenKubelet takes any kubelet block, checks it in the controller, and hashes it as JSON text.
	OpenKubelet = "1.15"
	// RebootForRepair can reboot a node to repair it, behind a feature gate.
	RebootForRepair = "1.15"
	// NextMajor is above every version that can be Karpenter's.
	NextMajor = "2.0"
)

// LastPatchOf returns the newest known patch of a milestone's minor version.
func LastPatchOf(milestone string) Release { return bound(milestone).LastPatch() }

// AdmissionWebhooksOffByDefault reports whether r's chart has admission webhooks, and renders them only with webhook.enabled=true.
func (r Release) AdmissionWebhooksOffByDefault() bool {
	return r.Satisfies("0.33.0 - 0.33.7 || 0.34.0 - 0.34.8 || 0.35.0 - 0.35.7 || 0.36.0 - 0.36.4 || 0.37.0 - 0.37.2")
}

// EmptyTagsMatchNothing reports whether a subnet, security group or AMI term with only tags: {} matches nothing in r.
// Elsewhere it matches everything. The change came as a patch to three minor versions, and not to those between them.
func (r Release) EmptyTagsMatchNothing() bool { return r.Satisfies(EmptyTagsMatchNothingIn) }

// EmptyTagsMatchNothingIn is the constraint that those releases meet.
const EmptyTagsMatchNothingIn = "~1.9.4 || ~1.14.4 || >=1.15.3"
