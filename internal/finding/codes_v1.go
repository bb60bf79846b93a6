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
			Summary: "From Karpenter 1.0, node expiry ignores disruption budgets",
			Detail: "An expired node is drained immediately, without waiting for a budget or a replacement node. " +
				"No setting restores the old behaviour. expireAfter defaults to 720h. To avoid expiry, apply expireAfter: Never before the " +
				"controller reaches 1.0. Changing it later replaces the nodes.",
		},
		{
			Code: FloatingImage, Severity: Info,
			Summary: "An EC2NodeClass follows the latest AMI",
			Detail: "With an alias at @latest, as with amiFamily alone before v1, each new AMI replaces the nodes. " +
				"To control when that happens, set a version in the alias. migrate --pin-amis --live FILE writes the one that runs now.",
		},
		{
			Code: IDTermTrimmed, Severity: Info,
			Summary: "Fields next to id are removed from an AMI selector term",
			Detail:  "v1beta1 ignores tags, name and owner in a term that has an id, and v1 rejects them. The same AMI is selected.",
		},
		{
			Code: AL2Ends, Severity: Warning, Allowed: asWritten,
			Summary: "There are no AL2 AMIs for Kubernetes 1.33 or later",
			Detail: "An EC2NodeClass with an al2 alias launches no node on such a cluster. Switch to al2023 or bottlerocket first. " +
				"AL2 is also the default of an AWSNodeTemplate that has no amiFamily.",
		},
		{
			Code: UbuntuUnpinned, Severity: Error,
			Summary: "An Ubuntu EC2NodeClass has no amiSelectorTerms",
			Detail: "v1 has no Ubuntu AMI family. Add amiSelectorTerms for the AMI that the nodes run now. " +
				"The EC2NodeClass then converts to the family AL2, which boots that AMI the same way.",
		},
		{
			Code: UbuntuRootVolume, Severity: Warning,
			Summary: "An Ubuntu EC2NodeClass does not mark its root volume",
			Detail: "After conversion to the family AL2, Karpenter does not recognise the root volume by its device name, and assumes 20Gi of " +
				"ephemeral storage. Add rootVolume: true. It is not added for you, because it replaces the nodes.",
		},
		{
			Code: UnregisteredTaint, Severity: Warning,
			Summary: "A Custom AMI must register its node with the karpenter.sh/unregistered taint",
			Detail: "Without karpenter.sh/unregistered:NoExecute, nodes fail to register on Karpenter 1.0.0 to 1.0.8, 1.1.0 to 1.1.3 and 1.2.0 " +
				"to 1.2.1. Later versions log an error, and pods can start before the node has its labels. " +
				"Add it to --register-with-taints in userData, not to the NodePool's startupTaints.",
		},
		{
			Code: NodeConfigOrder, Severity: Warning,
			Summary: "On AL2023, Karpenter's NodeConfig now overrides the one in userData",
			Detail: "On nodes launched by Karpenter 1.0 or later, settings that both define, such as maxPods, labels and taints, take " +
				"Karpenter's value. Move them from userData to the EC2NodeClass or NodePool.",
		},
		{
			Code: HopLimitKept, Severity: Info,
			Summary: "The IMDS hop limit is set explicitly to keep its value",
			Detail: "httpPutResponseHopLimit defaults to 2 in v1beta1 and to 1 in v1, and 1 blocks instance metadata for pods that do not use " +
				"the host network. Changing it triggers drift, so the current value is kept.",
		},
		{
			Code: HopLimitUnknown, Severity: Error,
			Summary: "The IMDS hop limit of a live EC2NodeClass cannot be known",
			Detail: "On Karpenter 1.0 or later, an EC2NodeClass that does not set httpPutResponseHopLimit has a live value of 2 or 1, " +
				"depending on when and how it was created. The conversion has to set the field, and the wrong value replaces the nodes. " +
				"Set the live value in the EC2NodeClass, or with the option imdsHopLimit.",
		},
		{
			Code: ClassChanged, Severity: Warning, Safeguard: true, Impact: ReplacesNodes, Allowed: "the new value is written.",
			Summary: "A field of an EC2NodeClass changes, which triggers drift",
			Detail: "The output has a value that differs from the live one, so Karpenter replaces the nodes of every NodePool that uses the " +
				"EC2NodeClass. It is an error unless an option asked for the value, or the option from shows that it is already live.",
		},
		{
			Code: WrongReference, Severity: Warning,
			Summary: "A NodePool's nodeClassRef has the wrong kind or group",
			Detail: "v1beta1 uses only the name. Correcting the reference triggers drift, so it is left unchanged until Karpenter 1.0, where " +
				"it has to be corrected.",
		},
		{
			Code: ReferenceCorrected, Severity: Error, Safeguard: true, Impact: ReplacesNodes, Allowed: "the reference is corrected.",
			Summary: "A NodePool's nodeClassRef has to be corrected",
			Detail: "Karpenter 1.1 and later ignore a NodePool whose nodeClassRef is not a karpenter.k8s.aws EC2NodeClass, and its group and " +
				"kind become immutable. Correcting it on 1.0 replaces the nodes. It is only a warning if the NodePool cannot have nodes: for 1.1 " +
				"or later, unless the option from is earlier.",
		},
		{
			Code: ConsolidationOff, Severity: Info,
			Summary: "A converted NodePool's do-not-consolidate annotation becomes a disruption setting",
			Detail: "The annotation stays, because removing it triggers drift. It is not renamed to do-not-disrupt, which would also block " +
				"drift. On a NodePool that is already v1 the annotation has no effect, and is only reported.",
		},
		{
			Code: KubeletMoved, Severity: Info, Safeguard: true,
			Summary: "The kubelet block moves between NodePool and EC2NodeClass",
			Detail: "kubelet is on the NodePool in v1beta1 and on the EC2NodeClass in v1. Moving the same values replaces no node. " +
				"But a NodePool in another app that shares the EC2NodeClass would get them too, and its nodes would be replaced. " +
				"So if the option from is before 1.1, this is an error until you confirm with sharedKubelet: split that all its NodePools are in " +
				"the input.",
		},
		{
			Code: KubeletAnnotated, Severity: Info,
			Summary: "A NodePool's kubelet is kept in the compatibility annotation",
			Detail: "The annotation replaces no node and survives a server-side apply, but only Karpenter 1.0 reads it. " +
				"Before you upgrade to 1.1, render for 1.0 with sharedKubelet: split. The first render for 1.1 or later removes the annotation.",
		},
		{
			Code: KubeletAnnotationLive, Severity: Warning,
			Summary: "A live NodePool may still have the kubelet annotation",
			Detail: "Karpenter 1.1 to 1.5 exit at startup if a NodePool has it. The conversion webhook adds it too, and an apply removes only " +
				"what an earlier apply added. Delete it with kubectl once the EC2NodeClasses have their kubelet blocks. " +
				"Do not set it to an empty value, which also stops the controller.",
		},
		{
			Code: KubeletStranded, Severity: Error,
			Summary: "A kubelet block cannot be moved to the object that needs it",
			Detail: "That object is not in this input, or a v1 NodePool of the same name is used instead of the one that has the block. " +
				"Dropping the block would change every new node. Render NodePools and their EC2NodeClasses together.",
		},
		{
			Code: KubeletElsewhere, Severity: Warning, Safeguard: true, Allowed: "the NodePool gets no kubelet block.",
			Summary: "A NodePool is rolled back without its EC2NodeClass",
			Detail: "If the EC2NodeClass has a kubelet block, the v1beta1 NodePool needs a copy of it. Render the two together. " +
				"It is an error if the option from is 1.0 or later.",
		},
		{
			Code: ClassSplit, Severity: Error, Safeguard: true, Impact: ReplacesNodes, Allowed: "the EC2NodeClass is split.",
			Summary: "A NodePool has to use a copy of its EC2NodeClass",
			Detail: "From Karpenter 1.1 all NodePools of an EC2NodeClass share its kubelet settings. " +
				"A NodePool with different settings needs a copy of the EC2NodeClass, and its nodes are replaced. " +
				"Choose the NodePool that keeps the original with the annotation karpenter-render.dev/keep-name-for on the EC2NodeClass. " +
				"Or set sharedKubelet: split, with which the NodePools that have no kubelet keep it, or else the first by name. " +
				"Either makes this a warning.",
		},
		{
			Code: RollbackLoss, Severity: Warning,
			Summary: "v1beta1 cannot keep a disruption setting",
			Detail: "v1beta1 cannot wait before it consolidates underutilized nodes, so such a NodePool gets WhenEmpty with its " +
				"consolidateAfter. Allow this code to get WhenUnderutilized with no delay instead. v1beta1 budgets also have no reasons, so a " +
				"zero budget for drift blocks all voluntary disruption.",
		},
		{
			Code: GracePeriodLost, Severity: Error, Safeguard: true, Impact: ReplacesNodes, Allowed: "the field is dropped.",
			Summary: "A rollback drops terminationGracePeriod",
			Detail: "Removing the field triggers drift if the rollback is applied while Karpenter 1.0 still runs. " +
				"It is only a warning if a budget blocks drift, as with freezeDrift: true.",
		},
	}
}
