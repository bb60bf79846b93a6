package finding

// Codes for the conversion between v1beta1 and v1.
const (
	ForcefulExpiry        Code = "forceful-expiry"
	FloatingImage         Code = "floating-image"
	IDTermTrimmed         Code = "id-term-trimmed"
	AL2Ends               Code = "al2-ends"
	UbuntuUnpinned        Code = "ubuntu-unpinned"
	UbuntuRootVolume      Code = "ubuntu-root-volume"
	UnregisteredTaint     Code = "unregistered-taint"
	NodeConfigOrder       Code = "node-config-order"
	HopLimitKept          Code = "hop-limit-kept"
	HopLimitUnknown       Code = "hop-limit-unknown"
	ClassChanged          Code = "class-changed"
	WrongReference        Code = "wrong-reference"
	ReferenceCorrected    Code = "reference-corrected"
	ConsolidationOff      Code = "consolidation-off"
	KubeletMoved          Code = "kubelet-moved"
	KubeletAnnotated      Code = "kubelet-annotated"
	KubeletAnnotationLive Code = "kubelet-annotation-live"
	KubeletStranded       Code = "kubelet-stranded"
	KubeletElsewhere      Code = "kubelet-elsewhere"
	ClassSplit            Code = "class-split"
	RollbackLoss          Code = "rollback-loss"
	GracePeriodLost       Code = "grace-period-lost"
)

func v1Codes() []Entry {
	return []Entry{
		{
			Code: ForcefulExpiry, Severity: Warning,
			Summary: "From 1.0 expiry does not wait",
			Detail: "An expired node is drained at once, with no budget and no replacement first. No manifest restores the old behaviour. " +
				"The default is 720h. Never avoids it, and replaces no node only if it is applied before the controller reaches 1.0.",
		},
		{
			Code: FloatingImage, Severity: Info,
			Summary: "A class follows the latest image",
			Detail:  "v1 requires AMI terms, and the alias @latest is what amiFamily alone meant. Pinning a version would choose an image, so that is left to you.",
		},
		{
			Code: IDTermTrimmed, Severity: Info,
			Summary: "An AMI term loses what stood beside its id",
			Detail:  "v1beta1 ignored tags, name and owner in a term with an id, and v1 refuses them. The same image is selected.",
		},
		{
			Code: AL2Ends, Severity: Warning,
			Summary: "AL2 has no images from Kubernetes 1.33",
			Detail:  "A class with an al2 alias launches no node on such a cluster. AL2 was also the default of alpha templates that named no family.",
		},
		{
			Code: UbuntuUnpinned, Severity: Error,
			Summary: "An Ubuntu class selects no image",
			Detail:  "v1 has no Ubuntu family. With AMI terms the class converts to family AL2, which starts the same image the same way. Without them there is no image to keep.",
		},
		{
			Code: UbuntuRootVolume, Severity: Warning,
			Summary: "An Ubuntu class does not mark its root disk",
			Detail:  "Converted to family AL2, the class's root disk is not recognised by its device name. Adding rootVolume: true mends that and replaces the nodes, so it is left to you.",
		},
		{
			Code: UnregisteredTaint, Severity: Warning,
			Summary: "A Custom image must register with the unregistered taint",
			Detail: "Without karpenter.sh/unregistered:NoExecute, nodes fail to register on 1.0.0 to 1.0.8, 1.1.0 to 1.1.3 and 1.2.0 to 1.2.1. " +
				"Later releases log an error, and pods can start before the node has its labels. It does not belong in the pool's startupTaints.",
		},
		{
			Code: NodeConfigOrder, Severity: Warning,
			Summary: "On AL2023, Karpenter's NodeConfig now overrides the one in userData",
			Detail:  "Settings that both write, such as maxPods, labels and taints, take Karpenter's value on nodes launched from 1.0 on.",
		},
		{
			Code: HopLimitKept, Severity: Info,
			Summary: "The metadata hop limit is written out",
			Detail:  "Its default is 2 in v1beta1 and 1 in v1, and 1 cuts ordinary pods off from instance metadata. It is hashed, so the value in force is kept.",
		},
		{
			Code: HopLimitUnknown, Severity: Error,
			Summary: "The hop limit of a live class cannot be known",
			Detail:  "On 1.0 a v1beta1 class without metadataOptions holds 2 or 1, by when it was created. State the live value in the class, or with imdsHopLimit.",
		},
		{
			Code: ClassChanged, Severity: Warning, Impact: ReplacesNodes,
			Summary: "A hashed field of a pool's class changes",
			Detail:  "The render had to write a value that differs from the stored one, so the nodes of every pool that uses the class drift. Budgets set the pace.",
		},
		{
			Code: WrongReference, Severity: Warning,
			Summary: "A pool's nodeClassRef has the wrong kind or group",
			Detail:  "Beta looks only at the name. The reference is hashed as written, so it is left alone until 1.0, where it has to be corrected.",
		},
		{
			Code: ReferenceCorrected, Severity: Warning, Impact: ReplacesNodes,
			Summary: "A pool's nodeClassRef is corrected",
			Detail:  "From 1.1 a pool whose reference is not karpenter.k8s.aws EC2NodeClass is ignored, and the reference cannot be changed. It is hashed, so correcting it replaces the nodes.",
		},
		{
			Code: ConsolidationOff, Severity: Info,
			Summary: "A pool's do-not-consolidate annotation becomes a disruption setting",
			Detail:  "The annotation stays, because it is hashed. It is not renamed to do-not-disrupt, which would also stop drift.",
		},
		{
			Code: KubeletMoved, Severity: Info,
			Summary: "The kubelet block moves between pool and class",
			Detail: "v1beta1 keeps it on the pool and v1 on the class. The same values in the new place replace no node. " +
				"The render cannot see pools in other apps that share the class, and their kubelet would change. On 1.0 this is a warning: " +
				"a server-side apply goes through the lossy webhook while any entry of managedFields names v1beta1.",
		},
		{
			Code: KubeletAnnotated, Severity: Warning,
			Summary: "A pool's kubelet is kept in the compatibility annotation",
			Detail:  "That replaces no node, but only 1.0 reads it. Before 1.1, render on 1.0 with sharedKubelet: split, and then remove the annotation from the live pools.",
		},
		{
			Code: KubeletAnnotationLive, Severity: Warning,
			Summary: "A live pool may still have the kubelet annotation",
			Detail: "The webhook put it there, so a manifest without it does not remove it. Delete it with kubectl once the classes hold " +
				"their kubelet blocks. Never set it to an empty value, which is just as fatal.",
		},
		{
			Code: KubeletStranded, Severity: Error,
			Summary: "A kubelet block has nowhere to go",
			Detail:  "The object that must take it is not in this input, and dropping it would change every new node. Render pools and their classes together.",
		},
		{
			Code: KubeletElsewhere, Severity: Warning,
			Summary: "A pool is rolled back without its class",
			Detail:  "If that class has a kubelet block, the pool needs a copy of it in v1beta1, and this render cannot see it.",
		},
		{
			Code: ClassSplit, Severity: Warning, Impact: ReplacesNodes,
			Summary: "A pool is pointed at a copy of its class",
			Detail: "From 1.1 a class has one kubelet for all its pools. The pools without one keep the class's name, or else the first pool by name. " +
				"The annotation karpenter-render.dev/keep-name-for on the class chooses another pool. Each other kubelet gets a copy, named by its hash.",
		},
		{
			Code: RollbackLoss, Severity: Warning,
			Summary: "v1beta1 cannot keep a disruption setting",
			Detail:  "It has no delay before consolidating underutilized nodes, and no reasons on budgets. A zero budget for drift then stops all voluntary disruption.",
		},
		{
			Code: GracePeriodLost, Severity: Warning, Impact: ReplacesNodes,
			Summary: "A rollback drops terminationGracePeriod",
			Detail:  "The field is hashed in v1, so the pool drifts if the rollback is applied while 1.0 still runs.",
		},
	}
}
