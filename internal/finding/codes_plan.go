package finding

// Codes that only plan gives.
const (
	PoolReplaced          Code = "pool-replaced"
	PoolDeleted           Code = "pool-deleted"
	PoolMayDrift          Code = "pool-may-drift"
	RollBlocked           Code = "roll-blocked"
	RollUnlimited         Code = "roll-unlimited"
	UpdateRefused         Code = "update-refused"
	HopLimitLowered       Code = "hop-limit-lowered"
	ClassRemoved          Code = "class-removed"
	ClassDrifts           Code = "class-drifts"
	SettingLost           Code = "setting-lost"
	SeveralStops          Code = "several-stops"
	SeveralClusters       Code = "several-clusters"
	StartUnknown          Code = "start-unknown"
	BaseEmpty             Code = "base-empty"
	NotInBase             Code = "not-in-base"
	DefaultsUnknown       Code = "defaults-unknown"
	LiveEmpty             Code = "live-empty"
	LiveReowned           Code = "live-reowned-node"
	LiveExpired           Code = "live-expired-node"
	LiveKubeletAnnotation Code = "live-kubelet-annotation"
	LiveStoredVersions    Code = "live-stored-versions"
	LiveHopLimit          Code = "live-hop-limit"
)

func planCodes() []Entry {
	return []Entry{
		{
			Code: PoolReplaced, Severity: Warning, Impact: ReplacesNodes,
			Summary: "The planned change replaces a NodePool's nodes",
			Detail: "A field that triggers drift differs from what the cluster holds, in the NodePool or its EC2NodeClass. " +
				"Or no running node can meet the new requirements or selectors, or a Provisioner becomes a NodePool. " +
				"Budgets set the pace, and freezeDrift holds drift back until you are ready.",
		},
		{
			Code: PoolDeleted, Severity: Warning, Impact: DeletesNodes,
			Summary: "The planned change deletes a NodePool or lowers its replicas, and so deletes nodes",
			Detail: "A NodePool owns its nodes. When it is pruned they all drain at once, whatever its budgets said. A renamed NodePool is a " +
				"deleted one. Add the new NodePool first, move the pods over, and remove the old one when it has no nodes. " +
				"Lowering a static NodePool's replicas deletes the surplus nodes in the same way.",
		},
		{
			Code: PoolMayDrift, Severity: Warning,
			Summary: "Whether a NodePool's nodes are replaced depends on more than the manifests",
			Detail: "Selectors and requirements are not part of the drift hash. " +
				"The controller compares what they resolve to with each node, and replaces " +
				"those that no longer fit. With --live, plan checks requirements against the nodes' labels. It is also given for a shorter " +
				"expiry before 1.0, for a changed placeholder, for a field whose effect karpenter-render does not know, and where the base " +
				"is incomplete.",
		},
		{
			Code: RollBlocked, Severity: Warning,
			Summary: "The planned change drifts nodes that Karpenter is never allowed to replace",
			Detail: "A budget of zero is always active, a budget's schedule does not parse, the nodes have karpenter.sh/do-not-disrupt, " +
				"or a static NodePool's limits.nodes leaves no room for a replacement. The change then reaches only new nodes, and the old " +
				"ones go when they expire, which no budget paces. Under freezeDrift it is only a notice.",
		},
		{
			Code: RollUnlimited, Severity: Warning,
			Summary: "The planned change drifts nodes, and at some time no budget limits their replacement",
			Detail: "A list of budgets replaces the default of 10%. A budget limits nothing outside its schedule, or for reasons that it " +
				"does not name. Karpenter can then replace all of the NodePool's nodes at once.",
		},
		{
			Code: UpdateRefused, Severity: Error,
			Allowed: "the object is taken to be deleted and created again.",
			Summary: "The API server refuses the planned change to an existing object",
			Detail: "Up to 1.6 an EC2NodeClass cannot change its role, or switch between role and instanceProfile. From 1.1 a NodePool " +
				"cannot change the group or kind of its nodeClassRef, and from 1.8 it cannot gain or lose replicas. The sync fails, and the " +
				"object stays as it is. Add an object of another name instead.",
		},
		{
			Code: HopLimitLowered, Severity: Warning,
			Summary: "An EC2NodeClass's metadata hop limit falls to 1",
			Detail: "Pods without host networking then cannot reach the instance metadata service. Those that take credentials, the region " +
				"or the VPC from it fail on the new nodes. The default is 2 in v1beta1 and 1 in v1, so a conversion by hand lowers it unnoticed.",
		},
		{
			Code: ClassRemoved, Severity: Warning,
			Summary: "An EC2NodeClass leaves the manifests while a NodePool may still refer to it",
			Detail: "The EC2NodeClass cannot finish deleting while nodes use it, and the NodePool can launch no new ones. " +
				"From 1.1 its nodes are also marked as drifted.",
		},
		{
			Code: ClassDrifts, Severity: Warning, Impact: ReplacesNodes,
			Summary: "An EC2NodeClass changes, and the NodePools that use it are not in the input",
			Detail: "A change that triggers drift replaces the nodes of every NodePool that uses the EC2NodeClass, " +
				"wherever that NodePool is kept. A changed selector may.",
		},
		{
			Code: SettingLost, Severity: Warning,
			Summary: "A NodePool loses a limit, a budget or a disruption setting",
			Detail: "No node drifts, but the NodePool may grow without bound or be disrupted faster than before. " +
				"A list in a patch replaces the whole list, which is a common way to lose a budget.",
		},
		{
			Code: SeveralStops, Severity: Warning,
			Summary: "One change skips a required intermediate version",
			Detail: "Another version has to run between that of the base and that of the change. " +
				"Merge one commit for each step of the upgrade path instead.",
		},
		{
			Code: SeveralClusters, Severity: Error,
			Summary: "One cluster has two different NodePools or EC2NodeClasses of one name",
			Detail: "A cluster keeps only one of them. If they are for different clusters, give each cluster a folder or a " +
				"kustomization of its own.",
		},
		{
			Code: StartUnknown, Severity: Warning,
			Summary: "What the cluster holds now is not known",
			Detail: "The base, or the manifests themselves, do not render for the release that runs now, so some NodePools have nothing to be " +
				"compared with. An export given with --live takes their place.",
		},
		{
			Code: BaseEmpty, Severity: Warning,
			Summary: "The base holds no Karpenter object at a path",
			Detail: "The files may be new or only moved, so a NodePool that the base lacks may be replaced. If they were moved, name the old " +
				"path as well as the new one, and NodePools are matched by name. If they are new, allow base-empty.",
		},
		{
			Code: NotInBase, Severity: Warning,
			Summary: "A values file or a path has no earlier form in the base",
			Detail: "A values file that a git ref lacks is left out of the base's render. Anything else is read as it is now on both " +
				"sides, so a change to it is not seen. No NodePool is reported as kept until not-in-base is allowed.",
		},
		{
			Code: DefaultsUnknown, Severity: Warning,
			Summary: "Objects were compared without their CRD's defaults",
			Detail: "The release's CRDs could not be loaded, so writing out a default value counts as a change. Run crds pull, " +
				"or give --crd-source.",
		},
		{
			Code: LiveEmpty, Severity: Error,
			Summary: "The live export holds nothing of Karpenter's",
			Detail:  "kubectl prints nothing if one of the kinds asked for does not exist, and a table unless it is given -o yaml or -o json.",
		},
		{
			Code: LiveReowned, Severity: Warning, Impact: DeletesNodes,
			Summary: "A node that a Provisioner took over by label goes down with it",
			Detail: "Up to 0.27 a label was enough to own a node, and 0.28 to 0.32 link such nodes to Machines. They are terminated with " +
				"the Provisioner, even if a node group launched them. No NodePool can adopt them.",
		},
		{
			Code: LiveExpired, Severity: Warning, Impact: DeletesNodes,
			Summary: "A node is past its age, and drains as soon as 1.0 starts",
			Detail: "From 1.0 expiry waits for no budget and no replacement. Replace such nodes beforehand, or set expireAfter to Never " +
				"while the old controller still runs: on 1.0 that edit replaces every node.",
		},
		{
			Code: LiveKubeletAnnotation, Severity: Warning,
			Summary: "A live NodePool still has the kubelet annotation",
			Detail: "Karpenter's webhook wrote it, so applying a manifest does not remove it. It has to go before 1.1. " +
				"Never set it to an empty value.",
		},
		{
			Code: LiveStoredVersions, Severity: Warning,
			Summary: "A live CRD still lists v1beta1 among its stored versions",
			Detail: "The API server refuses a CRD that omits a stored version. " +
				"From 1.0.6 the controller rewrites every object and then trims the list.",
		},
		{
			Code: LiveHopLimit, Severity: Warning,
			Summary: "A live EC2NodeClass has another metadata hop limit than the manifests give",
			Detail: "The hop limit triggers drift, and its default went from 2 to 1 in v1, so a manifest that does not set it can mean either. " +
				"Write the live value into the EC2NodeClass, or set imdsHopLimit for converted EC2NodeClasses.",
		},
	}
}
