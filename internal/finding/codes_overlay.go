package finding

// Codes for kustomizations and heredocs that are migrated in place.
const (
	PatchNeedsMigrate   Code = "patch-needs-migrate"
	PatchUntranslatable Code = "patch-untranslatable"
	PatchUnused         Code = "patch-unused"
	PatchNarrowed       Code = "patch-narrowed"
	OverlayExtended     Code = "overlay-extended"
	OverlayDiffers      Code = "overlay-differs"
	OverlayUnproven     Code = "overlay-unproven"
	HeredocSplit        Code = "heredoc-split"
	HeredocEmptied      Code = "heredoc-emptied"
	InterpolationMoved  Code = "interpolation-moved"
	OutsidePaths        Code = "outside-paths"
	ClusterJoined       Code = "cluster-joined"
	NotRead             Code = "not-read"
	UnfinishedWrite     Code = "unfinished-write"
)

// Unfinished is the finding on the journal of a run that was stopped.
func Unfinished(journal string) Finding {
	return UnfinishedWrite.New(
		"An earlier run was stopped while it changed this folder. If the files are applied now, NodePools can lose settings or be deleted.",
		"Run the same command again, without --diff or --check. Do not delete this file: it holds the old contents.",
	).At(Position{File: journal})
}

func overlayCodes() []Entry {
	return []Entry{
		{
			Code: PatchNeedsMigrate, Severity: Error,
			Summary: "The function was run in place on patches that need translating",
			Detail: "If the objects were converted and their patches were not, a patch would stop matching, often silently, and an " +
				"overlay would get the base's values. Either list the function under transformers: in the outermost kustomization, " +
				"where it sees the patched objects, or run karpenter-render migrate, which translates the patches.",
		},
		{
			Code: PatchUntranslatable, Severity: Error,
			Summary: "A patch or replacement cannot be translated",
			Detail: "A patch is translated from its effect on the objects that it selects, so it must be readable and must apply. " +
				"A replacement can only follow a value that the conversion moves unchanged, which excludes a TTL, for example. " +
				"Use a patch for such a value.",
		},
		{
			Code: PatchUnused, Severity: Warning,
			Summary: "A patch for an old API selects nothing",
			Detail: "No object matches the patch, so it is left unchanged. It may be left over, belong to a component that no kustomization " +
				"here includes, or be for an object in a remote base. Delete it, or migrate it together with its object.",
		},
		{
			Code: PatchNarrowed, Severity: Warning,
			Summary: "A patch for every object of a kind was split into one patch for each object",
			Detail: "The conversion adds defaults that differ between objects, so a single patch may no longer fit them all. " +
				"The builds are unchanged, but an object that you add later needs its own patch.",
		},
		{
			Code: OverlayExtended, Severity: Info,
			Summary: "A patch or resource was added to a kustomization",
			Detail: "Some settings move between objects: in v1 a NodePool's kubelet belongs to its EC2NodeClass. " +
				"If an overlay's NodePool changes a base's EC2NodeClass, or needs a copy of it, the change goes into that overlay. " +
				"Other overlays are not affected.",
		},
		{
			Code: OverlayDiffers, Severity: Error,
			Summary: "A migrated kustomization would build a different result",
			Detail: "Each kustomization that uses a changed file is built before and after. The new build must have the same Karpenter specs " +
				"and rewritten workloads as a render of the old build, or no file is written. Change what sets the named field, or leave the " +
				"files as they are and list the function under transformers: in the outermost kustomization.",
		},
		{
			Code: OverlayUnproven, Severity: Error,
			Allowed: "the files are written, and that kustomization is not compared before and after.",
			Summary: "A kustomization that uses a changed file cannot be verified",
			Detail: "kustomize cannot build it, or it takes old objects from a chart or a remote base that migrate cannot edit. One " +
				"that names files outside its folder needs --load-restrictor LoadRestrictionsNone, and helmCharts needs --enable-helm.",
		},
		{
			Code: NotRead, Severity: Warning,
			Summary: "A place that defines Karpenter objects could not be evaluated",
			Detail: "check and plan fetch nothing and run no program of the repository. So they cannot evaluate a remote chart or base, " +
				"another repository, a generator that needs a cluster, a plugin, Jsonnet, cdk8s or Pulumi. Objects from there are not " +
				"checked, and the fix says how to supply them. plan reports such a place only where the change touches it, or moves the " +
				"cluster's Karpenter or Kubernetes version. It is a notice where the objects were checked and only some of their inputs were not.",
		},
		{
			Code: ClusterJoined, Severity: Info,
			Summary: "A part of a cluster is taken from elsewhere in the repository",
			Detail: "Teams split one cluster across tools, as when Terraform installs the controller and Flux delivers the NodePools. A " +
				"cluster that lacks a version or an EC2NodeClass takes it from elsewhere if all candidates agree, or if exactly one has " +
				"the cluster's name. To say it yourself, list the cluster's sources in .karpenter-render.yaml.",
		},
		{
			Code: HeredocSplit, Severity: Warning,
			Summary: "The object in a Terraform heredoc was converted to several objects",
			Detail: "An inline provider becomes an EC2NodeClass, a shared EC2NodeClass may be split, and on Karpenter 0.32 the alpha object is " +
				"kept next to its replacement. A kubectl_manifest is copied for each extra object. Any other heredoc gets extra YAML documents, " +
				"so check that whatever reads it accepts them.",
		},
		{
			Code: HeredocEmptied, Severity: Error,
			Summary: "A Terraform heredoc would be left empty",
			Detail: "Its Provisioner or AWSNodeTemplate is removed from the output, and the replacement is already defined elsewhere. " +
				"Delete the Terraform resource yourself, since other resources may refer to it. Applying that deletes any nodes that a " +
				"Provisioner still has.",
		},
		{
			Code: InterpolationMoved, Severity: Error,
			Summary: "A Terraform interpolation would move to where it means something else",
			Detail: "Some settings move between objects: in v1 a NodePool's kubelet belongs to its EC2NodeClass. " +
				"An interpolation can move only to a heredoc of the same module, and only if each, count, self and any loop variable in it mean " +
				"the same there. Move the setting by hand.",
		},
		{
			Code: OutsidePaths, Severity: Error,
			Summary: "A file outside the given paths would have to change",
			Detail: "A base and its overlays only work in the same API version, so they are migrated together, and nothing is " +
				"written outside the paths on the command line. Give a folder that holds them all.",
		},
		{
			Code: UnfinishedWrite, Severity: Error,
			Summary: "A run was stopped while it changed this folder",
			Detail: "migrate or render --output-dir was killed, so some files may be new and others old. A NodePool may have lost its " +
				"kubelet settings before its EC2NodeClass gained them. Run the same command again: it puts the old files back " +
				"from karpenter-render-unfinished.yaml, and then does the whole job.",
		},
	}
}
