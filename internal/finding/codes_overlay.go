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
			Detail: "A patch is translated from its effect on the objects that it selects, so it has to be readable and to apply. " +
				"A replacement can only follow a value that the conversion moves unchanged; a TTL, for one, becomes a duration.",
		},
		{
			Code: PatchUnused, Severity: Warning,
			Summary: "A patch for an old API selects nothing",
			Detail: "With no object to apply it to, the patch is left as it is. It may be left over, or belong to a component that " +
				"no kustomization here includes, or be for an object of a remote base.",
		},
		{
			Code: PatchNarrowed, Severity: Warning,
			Summary: "A patch for every object of a kind has become one patch for each",
			Detail: "Conversion writes defaults out, and they differ from object to object, so one patch may no longer suit them all. " +
				"The builds are unchanged, but an object that is added later is not selected.",
		},
		{
			Code: OverlayExtended, Severity: Info,
			Summary: "A kustomization gains a patch or a resource",
			Detail: "Some settings move between objects: from 1.0 a pool's kubelet belongs to its class. Where an overlay's pool " +
				"changes a base's class, or needs a copy of it, the change goes into that overlay, and other overlays keep the base.",
		},
		{
			Code: OverlayDiffers, Severity: Error,
			Summary: "A migrated kustomization would build to something else",
			Detail: "Each kustomization that reaches a changed file is built before and after. The new build must have the Karpenter " +
				"specs and rewritten workloads that rendering the old one gives, or nothing is written. Change what sets the named field, or leave the " +
				"files as they are and list the function under transformers: in the outermost kustomization.",
		},
		{
			Code: OverlayUnproven, Severity: Error,
			Allowed: "the files are written, and that kustomization is not compared before and after.",
			Summary: "A kustomization that reaches a changed file cannot be checked",
			Detail: "kustomize cannot build it, or it takes old objects from a chart or a remote base that migrate cannot edit. One " +
				"that names files outside its folder needs --load-restrictor LoadRestrictionsNone, and helmCharts needs --enable-helm.",
		},
		{
			Code: NotRead, Severity: Warning,
			Summary: "A place that defines Karpenter objects could not be evaluated",
			Detail: "check and plan fetch nothing and run no plugin, and they render a chart only with its default values. What such a " +
				"kustomization, chart or template gives is not checked. To check it, pipe its output into karpenter-render render -.",
		},
		{
			Code: HeredocSplit, Severity: Warning,
			Summary: "The one object of a Terraform heredoc has become several",
			Detail: "An inline provider becomes a class, a shared class may be split, and on 0.32 the alpha object stays beside " +
				"its successor. A kubectl_manifest is copied for each further object. Any other heredoc gets them as further " +
				"documents, which whatever reads it has to accept.",
		},
		{
			Code: HeredocEmptied, Severity: Error,
			Summary: "A Terraform heredoc would be left empty",
			Detail: "Its alpha object leaves the render, and the successor is already written elsewhere. Other resources may refer " +
				"to this one, so it is left to you to delete. Applying that deletes any nodes that a Provisioner still has.",
		},
		{
			Code: InterpolationMoved, Severity: Error,
			Summary: "A Terraform interpolation would move to where it means something else",
			Detail: "Some settings move between objects: from 1.0 a pool's kubelet belongs to its class. An interpolation can follow " +
				"only into a heredoc of the same module, and only if each, count, self and any loop variable in it mean the same there.",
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
