package finding

// Codes for the pinned release, the route to it, and its CRDs.
const (
	NoInput            Code = "no-input"
	BuildFailed        Code = "build-failed"
	NoVersion          Code = "no-version"
	UnknownRelease     Code = "unknown-release"
	VersionChosen      Code = "version-chosen"
	VersionFloats      Code = "version-floats"
	ControllerMismatch Code = "controller-mismatch"
	DigestOverridesTag Code = "digest-overrides-tag"
	NewerRelease       Code = "newer-release"
	BadRelease         Code = "bad-release"
	KubernetesRange    Code = "kubernetes-range"
	StopSkipped        Code = "stop-skipped"
	ClusterSkipsStop   Code = "cluster-skips-stop"
	CRDsUnavailable    Code = "crds-unavailable"
	CRDsUnverified     Code = "crds-unverified"
	CRDsSuspect        Code = "crds-suspect"
	NotValidated       Code = "not-validated"
	CRDKept            Code = "crd-kept"
	WebhookGuessed     Code = "webhook-guessed"
	WebhookDisabled    Code = "webhook-disabled"
)

func releaseCodes() []Entry {
	return []Entry{
		{
			Code: NoInput, Severity: Error, Allowed: "the output holds only the CRDs, if any.",
			Summary: "The input holds no objects",
			Detail: "Empty output makes a GitOps tool prune everything, and so does output with only CRDs. " +
				"Check the path, and the command that writes to stdin. For an app that is meant to hold only the CRDs, put a KarpenterRender " +
				"object in its folder, or allow this code.",
		},
		{
			Code: BuildFailed, Severity: Error,
			Summary: "A kustomization or chart does not build",
			Detail: "The message is kustomize's or Helm's own. Kustomizations are built in process and no function is ever run, so one that " +
				"names a function other than this one is refused: pipe kustomize build into render - instead.",
		},
		{
			Code: NoVersion, Severity: Error,
			Summary: "No Karpenter version is set",
			Detail: "Set the option version, or include the controller's Deployment in the input. " +
				"A render never assumes the newest version, and the cluster's API versions do not identify one.",
		},
		{
			Code: UnknownRelease, Severity: Error,
			Summary: "The Karpenter version does not exist",
			Detail: "The known releases begin at 0.19.0, and 0.27.7, 0.34.4 and 0.35.3 were never released. " +
				"Run karpenter-render releases to list them.",
		},
		{
			Code: VersionChosen, Severity: Info,
			Summary: "The Karpenter version is taken from the controller in the input",
			Detail:  "The option version is a constraint, and the tag of the controller's image satisfies it.",
		},
		{
			Code: VersionFloats, Severity: Warning, ErrorIfHidden: true,
			Summary: "A version constraint resolves to the newest known release that matches",
			Detail: "No controller in the input gives the exact version, so the CRDs may not match the running controller, and may change when " +
				"you upgrade this tool. Set an exact version.",
		},
		{
			Code: ControllerMismatch, Severity: Error,
			Summary: "The controller in the input is not the target version",
			Detail: "The controller, its CRDs and its objects must be upgraded together. Change the option version or the image, or unset " +
				"version to follow the image.",
		},
		{
			Code: DigestOverridesTag, Severity: Error, Allowed: "the tag is trusted.",
			Summary: "The controller's image tag is not its chart's version, and a digest overrides it",
			Detail: "Karpenter's chart names its image as tag@digest, and the container runtime pulls by the digest. " +
				"With only controller.image.tag changed, the old controller keeps running, and would get the new version's CRDs.",
		},
		{
			Code: NewerRelease, Severity: Warning,
			Summary: "The Karpenter version is newer than any that this tool knows",
			Detail: "The rules of the nearest known release are applied, and plan cannot tell whether nodes are kept. Its own CRDs come from " +
				"Karpenter's chart in the input, from the CRD source under --trust-crd-source, or from the files that crdDigest pins.",
		},
		{
			Code: BadRelease, Severity: Warning, Allowed: "the version is used as pinned.",
			Summary: "The target version has a known bug",
			Detail: "The finding names the release that fixes it. A bug that needs a certain setting is reported only where the input has that " +
				"setting, and is an error in check and plan if the controller would not start.",
		},
		{
			Code: KubernetesRange, Severity: Warning,
			Summary: "The Karpenter version does not list the cluster's Kubernetes version as supported",
			Detail: "The range comes from Karpenter's compatibility matrix. The combination may still work, so this never fails a render, even " +
				"with strict. 1.1.0 and 1.1.1 do not start outside their range, which is reported as bad-release. " +
				"Nothing is reported if either version is not known.",
		},
		{
			Code: StopSkipped, Severity: Error,
			Summary: "The upgrade or rollback skips a required intermediate version",
			Detail: "Upgrades and rollbacks must go through Karpenter 0.32, one of 0.33 to 0.37, and 1.0. Set version to the next of these. " +
				"karpenter-render plan shows the whole upgrade path.",
		},
		{
			Code: ClusterSkipsStop, Severity: Error, Allowed: "the render continues for the target version.",
			Summary: "The cluster's API versions show that a required intermediate version may be skipped",
			Detail: "KUBE_API_VERSIONS lacks an API version that the previous required Karpenter version serves. " +
				"Or it has v1beta1 and the target is 1.1 or later: late patches of 0.33 to 0.37 serve the same API versions as 1.0, so set the " +
				"option from. Argo CD's list can be stale after a CRD is edited; check with kubectl api-versions.",
		},
		{
			Code: CRDsUnavailable, Severity: Error,
			Summary: "The target version's CRDs could not be loaded, or do not match their digest",
			Detail: "CRDs come from the binary, the folder next to it, the cache or the CRD source, and each file is checked against its " +
				"digest. Use an image or archive, which holds every release, or run crds pull on a machine with network access, or set crds: never.",
		},
		{
			Code: CRDsUnverified, Severity: Info,
			Summary: "The CRDs of a release newer than this tool knows are used without a digest",
			Detail: "The finding says where they come from: Karpenter's chart in the input, or the CRD source under --trust-crd-source. " +
				"It is a warning if the chart's CRDs cannot be told from those of the minor version before, " +
				"or if the input has an unprotected CRD in another API group that the release may have added.",
		},
		{
			Code: CRDsSuspect, Severity: Error, Allowed: "they are used as that version's.",
			Summary: "The CRDs in the input may not be those of the target version",
			Detail: "For a release newer than this tool knows, the input's CRDs are used only if they come with the chart or the controller " +
				"of that version, and none is an earlier release's. Stale CRDs would make the API server drop the new version's fields.",
		},
		{
			Code: NotValidated, Severity: Warning,
			Summary: "The release's own CRDs could not be loaded to validate the output",
			Detail: "The conversion and its own checks ran, but schema validation did not. Set a CRD source, or set validate: false to accept " +
				"that. For a known release that is newer than the built-in one the severity is info, because the built-in CRDs and the list of " +
				"that release's fields are used instead. A release newer than this tool knows is validated against the nearest known one: " +
				"a field, kind, listed value or label that this lacks may be new, and is only a warning. check also gives this " +
				"notice for a NodePool of EKS Auto Mode or another provider, whose CRDs it does not have.",
		},
		{
			Code: CRDKept, Severity: Warning,
			Summary: "A CRD that the release does not ship stays in the output",
			Detail: "Pruning a CRD deletes its objects and their nodes, so it is kept and protected from pruning. " +
				"Once it has no objects, remove it from git and delete it by hand.",
		},
		{
			Code: WebhookGuessed, Severity: Error, Safeguard: true, Allowed: "upstream's location is used.",
			Summary: "The conversion webhook's location is not known",
			Detail: "The CRDs of this release name the controller's Service, and upstream's files say karpenter in kube-system. If that is wrong, " +
				"reads and writes of the other API version fail. Set webhookService and webhookNamespace, or include the controller in the input.",
		},
		{
			Code: WebhookDisabled, Severity: Error, Allowed: "the CRDs use the webhook anyway.",
			Summary: "The CRDs use a conversion webhook that the controller does not serve",
			Detail: "The controller in the input has its webhook off. Set the chart's webhook.enabled to true. " +
				"Before 1.0 you can instead leave the option webhook unset, and the CRDs go without the webhook.",
		},
	}
}
