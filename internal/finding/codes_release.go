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
			Detail: "An empty render tells a GitOps tool to prune everything, and so does one of CRDs alone. Check the path, and the command that " +
				"feeds stdin. An app that is meant to hold only the CRDs says so with a KarpenterRender object in its folder, or allows this code.",
		},
		{
			Code: BuildFailed, Severity: Error,
			Summary: "A kustomization or chart does not build",
			Detail: "The message is kustomize's or Helm's own. Kustomizations are built in process and no function is ever run, so one that " +
				"names a function other than this one is refused: pipe kustomize build into render - instead.",
		},
		{
			Code: NoVersion, Severity: Error,
			Summary: "No release is pinned",
			Detail:  "Set the option version, or include the controller's Deployment in the input. The newest release is never assumed, and the cluster's API versions cannot tell.",
		},
		{
			Code: UnknownRelease, Severity: Error,
			Summary: "The pinned release does not exist",
			Detail:  "The catalogue begins at 0.19.0, and 0.27.7, 0.34.4 and 0.35.3 were never released. The command releases lists the rest.",
		},
		{
			Code: VersionChosen, Severity: Info,
			Summary: "The release is taken from the controller in the input",
			Detail:  "The option version is a constraint, and the tag of the controller's image satisfies it.",
		},
		{
			Code: VersionFloats, Severity: Warning, ErrorIfHidden: true,
			Summary: "A constraint stands for the newest release that matches it",
			Detail:  "No controller in the input settles it, so the CRDs may not be those of the controller that runs, and may change when this tool is upgraded. Pin an exact release.",
		},
		{
			Code: ControllerMismatch, Severity: Error,
			Summary: "The controller in the input is not the pinned release",
			Detail:  "The controller, its CRDs and its objects must move together. Change the pin or the image, or unset version to follow the image.",
		},
		{
			Code: DigestOverridesTag, Severity: Error, Allowed: "the tag is trusted.",
			Summary: "The controller's image tag is not its chart's version, and a digest overrides it",
			Detail: "Karpenter's chart names its image as tag@digest, and the container runtime pulls by the digest. " +
				"With only controller.image.tag changed, the old controller keeps running, and would get the new version's CRDs.",
		},
		{
			Code: NewerRelease, Severity: Warning,
			Summary: "The release is newer than this tool's catalogue",
			Detail:  "The rules of the nearest known release are applied. To emit or validate with its own CRDs, set crdDigest to what crds pull prints, or upgrade this tool.",
		},
		{
			Code: BadRelease, Severity: Warning,
			Summary: "The pinned release has a known fault",
			Detail:  "A later patch of the same line is free of it, and the fix names that patch.",
		},
		{
			Code: KubernetesRange, Severity: Warning,
			Summary: "The release does not list the cluster's Kubernetes version",
			Detail:  "The range is upstream's compatibility matrix. It may work all the same, so this never stops a render, not even a strict one.",
		},
		{
			Code: StopSkipped, Severity: Error,
			Summary: "The move from the running release skips a mandatory stop",
			Detail:  "Upgrades and rollbacks must stop on 0.32, on one of 0.33 to 0.37, and on 1.0. Pin the next stop. The command plan gives the whole route.",
		},
		{
			Code: ClusterSkipsStop, Severity: Error, Allowed: "the render goes on for the pinned release.",
			Summary: "The cluster's API versions show that a required intermediate version may be skipped",
			Detail: "KUBE_API_VERSIONS lacks a version that the release before this one serves. Or it has v1beta1 and the target is 1.1 or later: " +
				"late patches of 0.33 to 0.37 serve the same versions as 1.0, so set the option from. " +
				"Argo CD's list can be stale after a CRD is edited; check with kubectl api-versions.",
		},
		{
			Code: CRDsUnavailable, Severity: Error,
			Summary: "The release's CRDs cannot be had, or are not upstream's",
			Detail: "They come from the binary, the folder beside it, the cache or the CRD source, and each file is checked against its digest. " +
				"Use an image or archive, which hold every release; run crds pull where there is a network; or set crds: never.",
		},
		{
			Code: NotValidated, Severity: Warning,
			Summary: "The release's own CRDs could not be loaded to validate the output",
			Detail: "The conversion and its own checks ran. Give a CRD source to have the rest, or set validate: false to accept that. For a known " +
				"release that is newer than the built-in one this is an info, since the built-in CRDs and the table of fields stand in.",
		},
		{
			Code: CRDKept, Severity: Warning,
			Summary: "A CRD that the release does not ship stays in the output",
			Detail:  "Pruning a CRD deletes its objects and their nodes, so it stays, protected. Once it has no objects, remove it from git and delete it by hand.",
		},
		{
			Code: WebhookGuessed, Severity: Error, Safeguard: true, Allowed: "upstream's location is used.",
			Summary: "The conversion webhook's location is not known",
			Detail: "The CRDs of this release name the controller's Service, and upstream's files say karpenter in kube-system. If that is wrong, " +
				"reads and writes of the other API version fail. Set webhookService and webhookNamespace, or include the controller in the input.",
		},
		{
			Code: WebhookDisabled, Severity: Error, Allowed: "the CRDs use the webhook all the same.",
			Summary: "The CRDs use a conversion webhook that the controller does not serve",
			Detail: "The controller in the input has its webhook off. Set the chart's webhook.enabled to true. " +
				"Before 1.0 you can instead leave the option webhook unset, and the CRDs go without the webhook.",
		},
	}
}
