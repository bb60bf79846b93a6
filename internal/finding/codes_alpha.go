package finding

// Codes for the conversion of Provisioners and AWSNodeTemplates.
const (
	AlphaKept              Code = "alpha-kept"
	AlphaDrained           Code = "alpha-drained"
	AlphaDropped           Code = "alpha-dropped"
	AlphaStillLive         Code = "alpha-still-live"
	LegacyTaint            Code = "legacy-taint"
	ExistingWins           Code = "existing-object-wins"
	NoNodeIdentity         Code = "no-node-identity"
	SettingsUnread         Code = "settings-unread"
	CommaInTag             Code = "comma-in-tag"
	LabelClash             Code = "label-clash"
	InstantExpiry          Code = "instant-expiry"
	TooManyTerms           Code = "too-many-terms"
	AMISelection           Code = "ami-selection-changed"
	PartialMetadataOptions Code = "partial-metadata-options"
)

func alphaCodes() []Entry {
	return []Entry{
		{
			Code: AlphaKept, Severity: Info,
			Summary: "A Provisioner is kept next to its NodePool",
			Detail: "Only Karpenter 0.32 runs both APIs. A NodePool does not adopt a Provisioner's nodes, so the Provisioner stays in the " +
				"output, protected from pruning. Set legacy: drain to move its nodes, and legacy: drop once it has none.",
		},
		{
			Code: AlphaDrained, Severity: Warning, Impact: ReplacesNodes,
			Summary: "A Provisioner is tainted so that its nodes move to the NodePool",
			Detail: "The taint karpenter.sh/legacy=true:NoSchedule sends new pods to the NodePool. " +
				"Changing taints triggers drift, so if the drift feature gate is on, Karpenter replaces the nodes one by one. " +
				"If it is off, delete them yourself.",
		},
		{
			Code: AlphaDropped, Severity: Warning, Impact: DeletesNodes,
			Summary: "A Provisioner is removed from the output",
			Detail: "Deleting a Provisioner deletes all of its nodes at once, and GitOps tools prune before they create. " +
				"If the cluster has no Provisioner, nothing happens. Run migrate to put the new objects in git, which ends this warning.",
		},
		{
			Code: AlphaStillLive, Severity: Error, Safeguard: true,
			Summary: "The cluster may still have Provisioners that are removed from the output",
			Detail: "Pruning a Provisioner deletes its nodes, and Karpenter 0.33 and later cannot run it. " +
				"Drain its nodes on 0.32, check that kubectl get machines.karpenter.sh lists none, and then set legacy: drop. " +
				"No option is needed if the option from is 0.33 or later, or if KUBE_API_VERSIONS is set and lacks karpenter.sh/v1alpha5, as in a " +
				"first install under Argo CD.",
		},
		{
			Code: LegacyTaint, Severity: Info,
			Summary: "A Provisioner's karpenter.sh/legacy taint is not copied to the NodePool",
			Detail:  "The taint moves pods from the Provisioner to the NodePool. If the NodePool had it too, they could not be scheduled on either.",
		},
		{
			Code: ExistingWins, Severity: Warning,
			Summary: "An object in the input has the name of a converted one, and differs from it",
			Detail: "The NodePool or EC2NodeClass that you wrote is used, and the converted one is discarded. " +
				"Check that the difference is intended. This is also how to supply an object that cannot be converted.",
		},
		{
			Code: NoNodeIdentity, Severity: Error,
			Summary: "An AWSNodeTemplate has no instance profile, and no option supplies one",
			Detail: "An EC2NodeClass needs a role or an instance profile. Set the option instanceProfile or role, or include the " +
				"karpenter-global-settings ConfigMap in the input. Before Karpenter 1.7 an EC2NodeClass cannot switch between the two or change " +
				"its role. With role, the controller needs permission to manage instance profiles.",
		},
		{
			Code: SettingsUnread, Severity: Warning, Safeguard: true, Allowed: "new nodes are launched without the setting.",
			Summary: "A v1beta1 object relies on a global setting that Karpenter 0.33 removes",
			Detail: "On 0.32, aws.tags and aws.enableENILimitedPodDensity apply to every node. Set spec.tags or kubelet.maxPods in their " +
				"place. Those fields trigger drift, so they are added only to objects converted from the alpha APIs. " +
				"It is an error if the option from is before 0.33, because this upgrade then loses the setting.",
		},
		{
			Code: CommaInTag, Severity: Error, Safeguard: true, Allowed: "the value stays as it is written.",
			Summary: "A comma in a selector's tag value changes meaning in Karpenter 0.33",
			Detail: "Karpenter 0.32 reads a,b as a or b. Later versions look for the literal text a,b, which may select nothing. " +
				"Write one term for each value, as migrate does if the option from is a 0.32 version. If the comma is literal, allow this code.",
		},
		{
			Code: LabelClash, Severity: Warning,
			Summary: "A Provisioner's label contradicts one of its default requirements",
			Detail: "Karpenter's webhook added the requirements linux, amd64 and on-demand to a Provisioner whatever its labels said. " +
				"The NodePool gets the same requirements, so no node can match both. Replace the label with a requirement.",
		},
		{
			Code: InstantExpiry, Severity: Error, Allowed: "the NodePool gets expireAfter: 0s.",
			Summary: "A NodePool or Provisioner expires its nodes immediately",
			Detail: "An expiry of zero does not turn expiry off. From Karpenter 1.0 expiry does not wait for disruption budgets or replacement " +
				"nodes, so every node would be drained as soon as it launches. Remove the field, or set expireAfter: Never.",
		},
		{
			Code: TooManyTerms, Severity: Error,
			Summary: "A selector needs more than 30 terms, or 20 tags in a term",
			Detail: "An AWSNodeTemplate's selector matches any of the comma-separated values of each key. " +
				"An EC2NodeClass needs one term for each combination of values, and accepts at most 30. " +
				"Use fewer values, a wildcard, or a tag that all the resources share.",
		},
		{
			Code: AMISelection, Severity: Warning,
			Summary: "An EC2NodeClass chooses among several AMIs differently from an AWSNodeTemplate",
			Detail: "An AWSNodeTemplate used an AMI's well-known tags to decide which instance types got it. " +
				"An EC2NodeClass uses the newest match for each architecture, so give each kind of AMI its own EC2NodeClass. " +
				"Also, Karpenter 0.26 to 0.32.1 searched only the owners self and amazon. If the option from is in that range, terms that select " +
				"by tags get those owners.",
		},
		{
			Code: PartialMetadataOptions, Severity: Warning,
			Summary: "Metadata options that an AWSNodeTemplate left to EC2 get Karpenter's defaults",
			Detail: "EC2's own defaults depend on the AMI and the account, so the conversion cannot copy them. " +
				"An EC2NodeClass requires tokens by default, which turns IMDSv1 off. Set httpTokens and httpPutResponseHopLimit explicitly.",
		},
	}
}
