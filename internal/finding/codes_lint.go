package finding

// Codes for what the API server admits and the controller cannot use. A severity here is that in check and plan.
const (
	InvalidLabel         Code = "invalid-label"
	UnknownLabelKey      Code = "unknown-label-key"
	MisplacedSetting     Code = "misplaced-setting"
	BudgetIgnored        Code = "budget-ignored"
	InvalidSelector      Code = "invalid-selector"
	RoleHasPath          Code = "role-has-path"
	InvalidTaint         Code = "invalid-taint"
	InvalidDuration      Code = "invalid-duration"
	UnknownLabelValue    Code = "unknown-label-value"
	RequirementsConflict Code = "requirements-conflict"
	NoInstanceType       Code = "no-instance-type"
	WrongUnit            Code = "wrong-unit"
	MinValuesUnmet       Code = "min-values-unmet"
	NoReservation        Code = "no-reservation"
	LimitTooLow          Code = "limit-too-low"
	LimitIgnored         Code = "limit-ignored"
	InvalidSchedule      Code = "invalid-schedule"
	BudgetGap            Code = "budget-gap"
	BudgetBlocks         Code = "budget-blocks"
	KubeletUnusable      Code = "kubelet-unusable"
	InvalidUserData      Code = "invalid-user-data"
	UserDataIgnored      Code = "user-data-ignored"
	WrongImage           Code = "wrong-image"
	InvalidBlockDevice   Code = "invalid-block-device"
	LaunchFails          Code = "launch-fails"
	ClassMissing         Code = "class-missing"
	InvalidOverlay       Code = "invalid-overlay"
	GateOff              Code = "gate-off"
	InvalidSetting       Code = "invalid-setting"
	ControllerOnOwnNodes Code = "controller-on-own-nodes"
)

const asWritten = "the object is applied as written."

func lintCodes() []Entry {
	entries := []Entry{
		{
			Code: InvalidLabel, Severity: Error, Allowed: asWritten,
			Summary: "A label, annotation or requirement is not valid for a node",
			Detail: "The CRD checks only part of this. A key must be a qualified name, and each requirement value a label value: no comma, " +
				"space or wildcard. Karpenter launches no node for the NodePool. The names of a NodePool and an EC2NodeClass become " +
				"label values too, so they may have 63 characters.",
		},
		{
			Code: UnknownLabelKey, Severity: Warning,
			Summary: "A requirement's key is nearly that of a well-known label",
			Detail: "Karpenter takes any other key for a custom label, which restricts no instance. Examples are karpenter.io/capacity-type, " +
				"and EKS Auto Mode's eks.amazonaws.com/instance-category in a NodePool that uses an EC2NodeClass.",
		},
		{
			Code: InvalidTaint, Severity: Error, Allowed: asWritten,
			Summary: "A NodePool has a taint that Karpenter rejects",
			Detail: "A key and effect may occur only once across taints and startupTaints, and a key or value may have 63 characters after " +
				"its prefix. Otherwise the NodePool is not Ready.",
		},
		{
			Code: MisplacedSetting, Severity: Warning,
			Summary: "A NodePool has a taint or annotation where it does not do what it is for",
			Detail: "A taint that an agent removes, such as ebs.csi.aws.com/agent-not-ready, belongs in startupTaints. The annotation " +
				"karpenter.sh/do-not-disrupt protects nodes only from the NodePool's template, and only with the value true.",
		},
		{
			Code: InvalidDuration, Severity: Error, Allowed: asWritten,
			Summary: "The API server admits a duration that the controller cannot read",
			Detail: "One such object stops the controller from listing any object of its kind. Write a number and one of the units h, m and " +
				"s. An expireAfter so short that a node cannot start is a warning.",
		},
		{
			Code: UnknownLabelValue, Severity: Error, Allowed: asWritten,
			Summary: "A requirement or label has a value that no node can have",
			Detail: "Examples are the capacity type ondemand, the architecture x86_64, a zone ID given as a zone, and an instance family " +
				"given as a category. It is a warning if other values remain, and for the labels of instance types. A well-formed type " +
				"or family that may be newer than this tool is not reported.",
		},
		{
			Code: RequirementsConflict, Severity: Error, Allowed: asWritten,
			Summary: "A NodePool's requirements exclude each other, its labels or its AMI family",
			Detail: "Karpenter intersects all requirements and labels on one key. If nothing is left of a well-known label, the NodePool is " +
				"Ready and launches no node. If a custom label breaks a requirement, every new node is drifted at once.",
		},
		{
			Code: NoInstanceType, Severity: Warning,
			Summary: "No known instance type fits a NodePool",
			Detail: "The NodePool is Ready and launches no node. Requirements, labels and the EC2NodeClass are compared with a table of " +
				"instance types. AWS adds types, so this is only an info if the NodePool names one that may be newer than the table.",
		},
		{
			Code: WrongUnit, Severity: Warning,
			Summary: "An amount seems to be in the wrong unit",
			Detail: "The labels instance-memory and instance-gpu-memory are in MiB. A memory quantity without a suffix is in bytes, and m " +
				"means thousandths of a byte.",
		},
		{
			Code: MinValuesUnmet, Severity: Error, Allowed: asWritten,
			Summary: "The instance types that fit a NodePool have fewer values than minValues asks for",
			Detail: "The NodePool launches no node, unless the controller has minValuesPolicy: BestEffort. It is a warning where that " +
				"setting is not known, or where the count depends on the table of instance types.",
		},
		{
			Code: NoReservation, Severity: Error, Allowed: asWritten,
			Summary: "A NodePool needs a capacity reservation or placement group that its EC2NodeClass does not select",
			Detail: "The capacity type reserved and the capacity-reservation labels exist only with capacityReservationSelectorTerms, and " +
				"the placement-group labels only with placementGroupSelector.",
		},
		{
			Code: LimitTooLow, Severity: Warning,
			Summary: "A NodePool's limits leave room for no node",
			Detail: "A limit counts the whole capacity of each instance, so it must be at least that of the smallest type that fits. A " +
				"limit of 0 is the usual way to park a NodePool, and is only an info.",
		},
		{
			Code: LimitIgnored, Severity: Warning,
			Summary: "A NodePool limits a resource that no node has",
			Detail:  "Karpenter takes any name in limits, and one that is misspelt limits nothing.",
		},
		{
			Code: InvalidSchedule, Severity: Error, Allowed: asWritten,
			Summary: "A disruption budget's schedule does not parse",
			Detail: "Karpenter then allows no disruption in the NodePool, for any reason, and the NodePool stays Ready. A schedule has five " +
				"fields, is in UTC, and numbers weekdays from 0 to 6. A date that never occurs is a warning.",
		},
		{
			Code: BudgetGap, Severity: Warning,
			Summary: "At some times no disruption budget limits a NodePool",
			Detail: "A list of budgets replaces the default of 10%, and a budget limits only its own reasons and hours. At other times " +
				"Karpenter may disrupt all nodes at once. A maintenance window is written as nodes: 0 for the hours outside it.",
		},
		{
			Code: BudgetBlocks, Severity: Warning,
			Summary: "A NodePool's budgets never allow a node to be disrupted",
			Detail: "Drifted nodes are then never replaced, or no node is consolidated. It is an info for a budget of 0 without a schedule, " +
				"and a warning where schedules add up to the whole week.",
		},
		{
			Code: BudgetIgnored, Severity: Warning,
			Summary: "A scheduled disruption budget never has an effect",
			Detail: "The smallest active budget applies, so a schedule cannot allow more than a budget without one. That is a warning if " +
				"the other budget is 0, and otherwise an info. A budget with a duration of zero is never active.",
		},
		{
			Code: KubeletUnusable, Severity: Error, Allowed: asWritten,
			Summary: "An EC2NodeClass has a kubelet setting with which no node works",
			Detail: "Examples are maxPods: 0 and an empty eviction threshold. It is a warning where it depends on the instance type or the " +
				"AMI, as for reserved resources that exceed every node.",
		},
		{
			Code: InvalidUserData, Severity: Error, Allowed: asWritten,
			Summary: "Karpenter or EC2 cannot use an EC2NodeClass's userData",
			Detail: "Bottlerocket takes TOML whose known keys have the right types. On AL2 and AL2023, text that starts with a MIME header " +
				"must be a complete multipart archive. EC2 takes at most 16 KiB, with what Karpenter adds.",
		},
		{
			Code: UserDataIgnored, Severity: Warning,
			Summary: "Part of an EC2NodeClass's userData has no effect under its AMI family",
			Detail: "Examples are a script that edits AL2's files on AL2023, a NodeConfig on AL2, a MIME archive without parts, and a " +
				"Bottlerocket setting that Karpenter drops. The node starts without the setting, or does not join.",
		},
		{
			Code: WrongImage, Severity: Error, Allowed: asWritten,
			Summary: "An EC2NodeClass selects an AMI that does not exist or does not suit it",
			Detail: "The AMI family decides the format of the user data, so an AMI of another family never joins the cluster. An alias's " +
				"version must be spelt as AWS publishes it. AMIs of the wrong architecture for a NodePool are a warning.",
		},
		{
			Code: InvalidBlockDevice, Severity: Error, Allowed: asWritten,
			Summary: "A block device mapping cannot be launched, or misses the volume that pods use",
			Detail: "A mapping needs deviceName and ebs, or the controller panics. What depends on EC2's limits or on the AMI is a warning, " +
				"such as throughput on a gp2 volume, or a root volume smaller than the AMI.",
		},
		{
			Code: InvalidSelector, Severity: Warning,
			Summary: "A selector term is written in a form that selects nothing",
			Detail:  "Examples are several IDs in one id, an ID under name, and AWSNodeTemplate's keys such as aws-ids under tags.",
		},
		{
			Code: RoleHasPath, Severity: Warning,
			Summary: "An EC2NodeClass's role is an ARN or has a path",
			Detail: "From 1.7 Karpenter creates a new instance profile whenever role differs from the name of the present one's role. " +
				"With a slash in role, the two never agree.",
		},
		{
			Code: LaunchFails, Severity: Warning,
			Summary: "An EC2NodeClass has a setting that EC2 refuses, or with which a node cannot join",
			Detail:  "This covers EC2's limits on tags, an ARN as instanceProfile, and a disabled metadata endpoint.",
		},
		{
			Code: ClassMissing, Severity: Warning,
			Summary: "A NodePool refers to an EC2NodeClass that its cluster's manifests lack",
			Detail: "The NodePool is not Ready until that EC2NodeClass exists. Only check and plan report it, and only if the cluster has " +
				"other EC2NodeClasses and all its sources were read.",
		},
		{
			Code: InvalidOverlay, Severity: Error, Allowed: asWritten,
			Summary: "A NodeOverlay fails the controller's validation",
			Detail:  "It is then not applied. NotIn needs values, and capacity cannot set a resource that Karpenter works out itself.",
		},
		{
			Code: GateOff, Severity: Error, Allowed: asWritten,
			Summary: "An object needs a feature gate that is off",
			Detail: "A NodePool with replicas needs StaticCapacity, a NodeOverlay and a CapacityBuffer need the gates of their names, and " +
				"capacity reservations need ReservedCapacity. The gates come from the chart's values or the controller's Deployment. If " +
				"neither is known, nothing is reported.",
		},
		{
			Code: InvalidSetting, Severity: Error, Allowed: asWritten,
			Summary: "The controller or its chart is given a value that it cannot use",
			Detail: "The chart passes settings on unchecked, and the controller exits on one that it cannot parse. From 1.15 the " +
				"chart refuses some switches together. An ARN or URL as the interruption queue is a warning.",
		},
		{
			Code: ControllerOnOwnNodes, Severity: Warning,
			Summary: "The controller may run on a node that it manages",
			Detail: "The chart's default node affinity keeps it off such nodes. Without that it can remove the node that it runs on, and " +
				"nothing is left to launch another.",
		},
	}
	for i := range entries {
		entries[i].IsLint = true
	}
	return entries
}
