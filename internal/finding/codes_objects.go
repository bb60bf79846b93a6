package finding

// Codes for objects that are not sound, whatever the conversion.
const (
	UnknownAPI         Code = "unknown-api"
	UnknownField       Code = "unknown-field"
	InvalidField       Code = "invalid-field"
	OldField           Code = "old-field"
	KubeletExpression  Code = "kubelet-expression"
	KubeletRejected    Code = "kubelet-rejected"
	EmptySelector      Code = "empty-selector"
	TooNew             Code = "too-new"
	NoSuccessor        Code = "no-successor"
	RestrictedTag      Code = "restricted-tag"
	ForeignPool        Code = "foreign-pool"
	RuntimeRecord      Code = "runtime-record"
	AmbiguousReference Code = "ambiguous-reference"
	DuplicateObject    Code = "duplicate-object"
	Placeholder        Code = "placeholder"
	HiddenValue        Code = "hidden-value"
	HiddenIDList       Code = "hidden-id-list"
)

func objectCodes() []Entry {
	return []Entry{
		{
			Code: UnknownAPI, Severity: Error,
			Summary: "No supported release has this apiVersion and kind",
			Detail: "The supported kinds are Provisioner (karpenter.sh/v1alpha5), NodePool (karpenter.sh/v1beta1 or v1), AWSNodeTemplate " +
				"(karpenter.k8s.aws/v1alpha1) and EC2NodeClass (karpenter.k8s.aws/v1beta1 or v1). APIs from before Karpenter 0.19 are not " +
				"converted, and compute.k8s.aws was only a draft.",
		},
		{
			Code: UnknownField, Severity: Error, Allowed: "the field is left out, as the API server would leave it out.",
			Summary: "The object's API version has no such field",
			Detail: "The API server drops unknown fields, so a misspelt or misindented one has no effect. If the client asks for strict " +
				"validation, as kubectl does, it refuses the object. " +
				"It is not copied to another API version, where it might start to apply. Delete it, or fix its spelling or indentation.",
		},
		{
			Code: InvalidField, Severity: Error,
			Summary: "A value is invalid, or a required field is missing",
			Detail: "Objects are validated as the API server validates them, with the target version's CRDs: types, patterns, required fields " +
				"and CEL rules. An object that is invalid under its own API version is not converted.",
		},
		{
			Code: OldField, Severity: Error,
			Summary: "A field of an older API version is used under a newer apiVersion",
			Detail: "This usually happens when apiVersion is changed by hand. Karpenter ignores the field, and the conversion does not move " +
				"it: an old disruption.expireAfter of ten minutes would suddenly expire every node. Delete it, or move it yourself.",
		},
		{
			Code: KubeletExpression, Severity: Error, Allowed: "the expression passes unchecked.",
			Summary: "A kubelet value is text that Karpenter reads as an expression",
			Detail: "From Karpenter 1.15 a quoted maxPods, or a reserved amount that is not a quantity, is a CEL expression. " +
				"The controller rejects it unless the feature gate NodeClassCEL is on. There is no finding if the controller is in the input and " +
				"has the gate on.",
		},
		{
			Code: KubeletRejected, Severity: Error, Allowed: "the kubelet block is applied as written.",
			Summary: "The API server accepts a kubelet setting that the controller rejects",
			Detail: "Karpenter 1.15 sets ValidationSucceeded=False, and launches no node, for a negative eviction threshold; on AL2, " +
				"Bottlerocket and Windows, for more than one clusterDNS entry or a setting that 1.14 did not have; and on Bottlerocket, for " +
				"podsPerCore. What the CRDs of 1.14 admitted is only a warning in a render, and in a plan whose base has the same fault.",
		},
		{
			Code: EmptySelector, Severity: Warning, Allowed: "the term is applied as written.",
			Summary: "A selector term has only tags: {}, which matches everything or nothing, depending on the release",
			Detail: "A subnet, security group or AMI term with no tag matches nothing from 1.9.4 and 1.14.4 within those minor versions, and " +
				"from 1.15.3 on. In other releases it matches everything. It is an error in check and plan if nothing is left selected. " +
				"Select by a tag or by id.",
		},
		{
			Code: TooNew, Severity: Error,
			Summary: "A kind, field or value is newer than the target version",
			Detail: "The API server would drop or reject it. Dropping it would silently change behaviour: for example, losing a disruption " +
				"budget ends a freeze. Remove it, or use the version that the message names.",
		},
		{
			Code: NoSuccessor, Severity: Error,
			Summary: "The target API version has no equivalent for a field or value",
			Detail: "In an upgrade these are launchTemplate, a container runtime other than containerd, the label instance-pods, IDs combined " +
				"with other selector keys, and an AMI selector with only owners. In a rollback it is an AMI alias with a fixed version. " +
				"Edit the object, or add a hand-written NodePool or EC2NodeClass of the same name, which is used instead.",
		},
		{
			Code: RestrictedTag, Severity: Error,
			Summary: "An EC2NodeClass sets a tag that Karpenter reserves",
			Detail: "The API server rejects the EC2NodeClass. Delete the tag. It is not removed for you, because changing tags triggers drift " +
				"and replaces the nodes.",
		},
		{
			Code: ForeignPool, Severity: Error,
			Summary: "A NodePool of another provider uses an API version that the target does not serve",
			Detail: "Only the AWS provider's NodePools are converted. One that refers to another provider's node class, or to EKS Auto Mode, " +
				"is passed through unchanged if its API version is served. Otherwise convert it with that provider's upgrade guide.",
		},
		{
			Code: RuntimeRecord, Severity: Error,
			Summary: "A Machine or NodeClaim has a version that the target does not serve",
			Detail: "The controller creates these objects, one for each instance. Applying one launches an instance and pruning one terminates " +
				"it, so they are neither converted nor dropped. Remove them from git without pruning the live objects.",
		},
		{
			Code: AmbiguousReference, Severity: Error,
			Summary: "A name refers to two different objects",
			Detail: "A reference resolves to the object whose file is nearest in the folder structure. " +
				"Here two different objects are equally near, which happens when several clusters' files are rendered together. " +
				"Rename one, or render each cluster's folder separately.",
		},
		{
			Code: DuplicateObject, Severity: Warning,
			Summary: "The output holds two different objects of one kind and name",
			Detail: "The cluster keeps only the one that is applied last. Usually several clusters' folders were rendered together. " +
				"It is an error if the two were identical in the input and differ only because of their NodePools' kubelet settings: keep one " +
				"copy, so that the EC2NodeClass can be split.",
		},
		{
			Code: Placeholder, Severity: Warning, ErrorIfHidden: true,
			Summary: "A value is a placeholder, and was not validated",
			Detail: "Text such as ${NAME}, $NAME, <NAME> or <path:a#b> passes through as typed. If nothing substitutes it afterwards, the cluster " +
				"receives it as the value. Placeholders in userData and annotations are not reported.",
		},
		{
			Code: HiddenValue, Severity: Error,
			Summary: "A placeholder hides a value that a conversion must read",
			Detail: "The result depends on values such as a TTL, an AMI family, a consolidation policy or a requirement's key. " +
				"Write the literal value, or substitute it before the render.",
		},
		{
			Code: HiddenIDList, Severity: Error, Allowed: "the placeholder is treated as a single ID.",
			Summary: "A placeholder may stand for a list of IDs",
			Detail: "An AWSNodeTemplate accepts comma-separated IDs, and an EC2NodeClass needs one term for each. " +
				"A placeholder that expands to several IDs would match nothing. Give each ID its own placeholder.",
		},
	}
}
