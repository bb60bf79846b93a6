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
			Summary: "The IMDS hop limit of a live EC2NodeClass cannot be known",
			Detail: "On a cluster that runs 1.0 or later, an EC2NodeClass that sets no hop limit holds 2 or 1, by when and how it was created. " +
				"A conversion has to write the value, and the wrong one replaces the nodes. State the live value in the class, or with imdsHopLimit.",
		},
		{
			Code: ClassChanged, Severity: Warning, Safeguard: true, Impact: ReplacesNodes, Allowed: "the new value is written.",
			Summary: "A field of an EC2NodeClass changes, which triggers drift",
			Detail: "The render has to write a value that differs from the stored one, so the nodes of every NodePool that uses the class are replaced. " +
				"It is an error unless an option asked for the value, or from shows that it is live already.",
		},
		{
			Code: WrongReference, Severity: Warning,
			Summary: "A pool's nodeClassRef has the wrong kind or group",
			Detail:  "Beta looks only at the name. The reference is hashed as written, so it is left alone until 1.0, where it has to be corrected.",
		},
		{
			Code: ReferenceCorrected, Severity: Error, Safeguard: true, Impact: ReplacesNodes, Allowed: "the reference is corrected.",
			Summary: "A NodePool's nodeClassRef has to be corrected",
			Detail: "From 1.1 a NodePool whose reference is not karpenter.k8s.aws EC2NodeClass is ignored, and the reference cannot be changed. " +
				"Correcting it on 1.0 replaces the nodes. It is only a warning where the NodePool can have none: from 1.1 on, unless from is earlier.",
		},
		{
			Code: ConsolidationOff, Severity: Info,
			Summary: "A converted NodePool's do-not-consolidate annotation becomes a disruption setting",
			Detail: "The annotation stays, because removing it triggers drift. It is not renamed to do-not-disrupt, which would also stop drift. " +
				"On a NodePool that is written as v1 it is not in effect, and is only reported.",
		},
		{
			Code: KubeletMoved, Severity: Info, Safeguard: true,
			Summary: "The kubelet block moves between NodePool and EC2NodeClass",
			Detail: "v1beta1 keeps it on the NodePool and v1 on the EC2NodeClass. The same values in the new place replace no node. " +
				"But the render cannot see NodePools in other apps that share the class, and their nodes would be replaced. So if from is before 1.1, " +
				"a move to the class is an error until sharedKubelet: split says that all its NodePools are in the input.",
		},
		{
			Code: KubeletAnnotated, Severity: Info,
			Summary: "A NodePool's kubelet is kept in the compatibility annotation",
			Detail: "That replaces no node and survives a server-side apply, but only 1.0 reads it. Before 1.1, render on 1.0 with " +
				"sharedKubelet: split. The first render for 1.1 or later removes the annotation.",
		},
		{
			Code: KubeletAnnotationLive, Severity: Warning,
			Summary: "A live NodePool may still have the kubelet annotation",
			Detail: "The webhook writes it too, and an apply removes only what an earlier apply wrote. Delete it with kubectl once the EC2NodeClasses hold " +
				"their kubelet blocks. Never set it to an empty value, which is just as fatal.",
		},
		{
			Code: KubeletStranded, Severity: Error,
			Summary: "A kubelet block has nowhere to go",
			Detail: "The object that must take it is not in this input, or a v1 NodePool of the same name wins over the one that has it. " +
				"Dropping it would change every new node. Render NodePools and their EC2NodeClasses together.",
		},
		{
			Code: KubeletElsewhere, Severity: Warning, Safeguard: true, Allowed: "the NodePool gets no kubelet block.",
			Summary: "A NodePool is rolled back without its EC2NodeClass",
			Detail: "If that class has a kubelet block, the NodePool needs a copy of it in v1beta1, and this render cannot see it. " +
				"It is an error if from is 1.0 or later.",
		},
		{
			Code: ClassSplit, Severity: Error, Safeguard: true, Impact: ReplacesNodes, Allowed: "the class is split.",
			Summary: "A NodePool has to use a copy of its EC2NodeClass",
			Detail: "From 1.1 an EC2NodeClass has one kubelet for all its NodePools, so each other kubelet needs a copy, named by its hash. " +
				"A render cannot know which NodePools have nodes. The annotation karpenter-render.dev/keep-name-for on the class names the one " +
				"that keeps the class, and makes this a warning. So does sharedKubelet: split, under which the NodePools without a kubelet " +
				"keep the class, or else the first by name.",
		},
		{
			Code: RollbackLoss, Severity: Warning,
			Summary: "v1beta1 cannot keep a disruption setting",
			Detail: "It has no delay before consolidating underutilized nodes, so such a NodePool gets WhenEmpty with its delay; allow this code to get " +
				"WhenUnderutilized with none. It has no reasons on budgets, so a zero budget for drift stops all voluntary disruption.",
		},
		{
			Code: GracePeriodLost, Severity: Error, Safeguard: true, Impact: ReplacesNodes, Allowed: "the field is dropped.",
			Summary: "A rollback drops terminationGracePeriod",
			Detail: "Losing the field triggers drift if the rollback is applied while 1.0 still runs. " +
				"It is only a warning if a budget stops drift, as with freezeDrift: true.",
		},
	}
}
