package finding

// Codes for objects that are not sound, whatever the conversion.
const (
	UnknownAPI         Code = "unknown-api"
	UnknownField       Code = "unknown-field"
	InvalidField       Code = "invalid-field"
	OldField           Code = "old-field"
	KubeletExpression  Code = "kubelet-expression"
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
			Detail: "Pools are karpenter.sh/v1alpha5 Provisioner or karpenter.sh/v1beta1 or v1 NodePool. Classes are karpenter.k8s.aws/v1alpha1 " +
				"AWSNodeTemplate or karpenter.k8s.aws/v1beta1 or v1 EC2NodeClass. APIs from before 0.19 are not converted, and compute.k8s.aws was only a draft.",
		},
		{
			Code: UnknownField, Severity: Error,
			Summary: "The object's API version has no such field",
			Detail: "The API server drops a field that it does not know, so a misspelt or misindented one is silently not in effect. " +
				"It is never carried into another API version, where it might start to apply.",
		},
		{
			Code: InvalidField, Severity: Error,
			Summary: "The API server would refuse a value, or the lack of one",
			Detail: "Objects are checked as the API server does it, with the pinned release's own CRDs: types, patterns, required fields and " +
				"CEL rules. An object that its own API version refused is not converted either.",
		},
		{
			Code: OldField, Severity: Error,
			Summary: "A field of an older API stands under a newer apiVersion",
			Detail: "This is what remains when a header is changed by hand. The field is not in effect, so it is never moved: an old " +
				"disruption.expireAfter of ten minutes would suddenly expire every node. Delete it, or move it yourself.",
		},
		{
			Code: KubeletExpression, Severity: Error, Allowed: "the expression passes unchecked.",
			Summary: "A kubelet value is text that Karpenter reads as an expression",
			Detail: "From 1.15 a maxPods in quotes, or a reserved amount that is no quantity, is a CEL expression. The controller rejects it unless " +
				"the feature gate NodeClassCEL is on. If the controller is in the input and has the gate on, there is no finding.",
		},
		{
			Code: TooNew, Severity: Error,
			Summary: "A kind, field or value is newer than the pinned release",
			Detail: "The pinned release would drop or refuse it, and dropping it would change behaviour without a word: a lost budget lifts a " +
				"freeze. The message names the first release that has it.",
		},
		{
			Code: NoSuccessor, Severity: Error,
			Summary: "The target's API cannot say what the object says",
			Detail: "Upward these are launchTemplate, a container runtime other than containerd, the label instance-pods, ids combined with other " +
				"selector keys, and owners alone. Downward it is a pinned alias. Edit the object, or add a hand-written one of the same name, which wins.",
		},
		{
			Code: RestrictedTag, Severity: Error,
			Summary: "A class sets a tag that Karpenter reserves",
			Detail:  "The API server refuses such a class. Tags are hashed, so the render does not remove one for you: that replaces the nodes of a live class.",
		},
		{
			Code: ForeignPool, Severity: Error,
			Summary: "A pool of another provider has a version that the target does not serve",
			Detail:  "Only pools of the AWS provider are converted. One that refers to another provider's class, or to EKS Auto Mode, passes untouched or not at all.",
		},
		{
			Code: RuntimeRecord, Severity: Error,
			Summary: "A Machine or NodeClaim has a version that the target does not serve",
			Detail: "These are the controller's records of instances. Applying one launches an instance and pruning one terminates it, " +
				"so they are neither converted nor dropped. They do not belong in git.",
		},
		{
			Code: AmbiguousReference, Severity: Error,
			Summary: "A name refers to two different objects",
			Detail:  "A name refers to the object whose file is nearest. Here two that differ are equally near, which happens when several clusters' files are rendered as one.",
		},
		{
			Code: DuplicateObject, Severity: Warning,
			Summary: "The output holds two different objects of one kind and name",
			Detail: "A cluster keeps the last one. Usually several clusters' folders were rendered as one. It is an error where the two were " +
				"the same in the input and differ only by their pools' kubelets: keep one copy, so that the class can be split.",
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
			Detail:  "What to write depends on values such as a TTL, an AMI family, a policy or a requirement's key. Write the value out, or substitute it before the render.",
		},
		{
			Code: HiddenIDList, Severity: Error, Allowed: "the placeholder is taken for a single id.",
			Summary: "A placeholder stands for a whole list of ids",
			Detail:  "Alpha took ids with commas between them, and beta needs one term for each. A placeholder that expands to several would match nothing.",
		},
	}
}
