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
			Summary: "A Provisioner stays beside its NodePool",
			Detail: "Only 0.32 runs both APIs. A Provisioner owns its nodes and no NodePool adopts them, so it stays in the render, " +
				"protected from pruning, until its nodes have been moved: set legacy to drain, and then to drop.",
		},
		{
			Code: AlphaDrained, Severity: Warning, Impact: ReplacesNodes,
			Summary: "A Provisioner is tainted so that its nodes move to the NodePool",
			Detail: "The taint karpenter.sh/legacy=true:NoSchedule sends new pods to the NodePool. Taints are hashed, so with the " +
				"controller's drift gate on the nodes are replaced one by one. With it off, delete them yourself.",
		},
		{
			Code: AlphaDropped, Severity: Warning, Impact: DeletesNodes,
			Summary: "A Provisioner is removed from the output",
			Detail: "Deleting a Provisioner deletes all of its nodes at once, and GitOps tools prune before they create. If the cluster " +
				"has no Provisioner, nothing happens; run migrate so that git holds the new objects and this warning ends.",
		},
		{
			Code: AlphaStillLive, Severity: Error, Safeguard: true,
			Summary: "The cluster may still hold Provisioners that this render would drop",
			Detail: "Pruning a Provisioner deletes its nodes, and from 0.33 it cannot stay in the output. Drain the alpha nodes on 0.32, check that " +
				"kubectl get machines.karpenter.sh lists none, and then say so with legacy: drop. No option is needed if from is 0.33 or later, or if " +
				"KUBE_API_VERSIONS is set and lacks karpenter.sh/v1alpha5, as in a first install under Argo CD.",
		},
		{
			Code: LegacyTaint, Severity: Info,
			Summary: "A Provisioner's retiring taint is not carried over",
			Detail:  "karpenter.sh/legacy exists to move pods from the Provisioner to the NodePool. On the NodePool it would leave them nowhere to go.",
		},
		{
			Code: ExistingWins, Severity: Warning,
			Summary: "An object in the input has the name of a converted one, and differs from it",
			Detail:  "The written NodePool or EC2NodeClass is used, and the conversion is discarded. This is also the way to supply an object that cannot be converted.",
		},
		{
			Code: NoNodeIdentity, Severity: Error,
			Summary: "An alpha template names no instance profile, and no option supplies one",
			Detail: "Set instanceProfile or role, or include the karpenter-global-settings ConfigMap in the input. Choose with care: until 1.7 a class " +
				"cannot switch between the two or change its role, and role needs the controller to manage instance profiles.",
		},
		{
			Code: SettingsUnread, Severity: Warning, Safeguard: true, Allowed: "new nodes go without the setting.",
			Summary: "A v1beta1 object relies on a global setting that 0.33 drops",
			Detail: "aws.tags and aws.enableENILimitedPodDensity applied to every node on 0.32. Their replacements trigger drift, so they are " +
				"written only into objects converted from alpha. It is an error if from is before 0.33, since this upgrade then loses the setting.",
		},
		{
			Code: CommaInTag, Severity: Error, Safeguard: true, Allowed: "the value stays as it is written.",
			Summary: "A comma in a selector's tag value changes meaning at 0.33",
			Detail: "0.32 takes a,b for either value, and later releases for the text a,b. Write alternatives as terms of their own, " +
				"which migrate does if from is on 0.32. If the comma is literal, allow this code.",
		},
		{
			Code: LabelClash, Severity: Warning,
			Summary: "A label contradicts a requirement that alpha added by default",
			Detail:  "Alpha did not look at labels before adding linux, amd64 and on-demand. The NodePool states the same defaults, so the contradiction stays.",
		},
		{
			Code: InstantExpiry, Severity: Error, Allowed: "the pool gets expireAfter: 0s.",
			Summary: "A pool expires its nodes at once",
			Detail:  "Zero never meant no expiry. From 1.0 expiry does not wait for budgets or replacements, so the pool would drain every node that it launches.",
		},
		{
			Code: TooManyTerms, Severity: Error,
			Summary: "A selector needs more than 30 terms, or 20 tags in a term",
			Detail:  "Alpha ORed the comma-separated values of each key. Beta needs one term for each combination of values, and takes at most 30.",
		},
		{
			Code: AMISelection, Severity: Warning,
			Summary: "Beta chooses among several images differently",
			Detail: "Alpha used an image's well-known tags to decide which instance types got it; beta takes the newest match for each architecture. " +
				"Also, 0.26 to 0.32.1 searched only the owners self and amazon. With from in that range, tag terms get those owners; otherwise they get none.",
		},
		{
			Code: PartialMetadataOptions, Severity: Warning,
			Summary: "Metadata options that alpha left to EC2 now have defaults",
			Detail:  "EC2's own defaults depend on the image and the account, so they cannot be written out. Beta requires tokens, which turns IMDSv1 off.",
		},
	}
}
