package finding

// Codes for Karpenter's names in workloads and in other files, for the pins of a repository, and for what Terraform applies.
const (
	WorkloadOutdated   Code = "workload-outdated"
	WorkloadRewritten  Code = "workload-rewritten"
	WorkloadManual     Code = "workload-needs-edit"
	WorkloadTooNew     Code = "workload-too-new"
	DeadAPI            Code = "dead-api-version"
	DeadKind           Code = "dead-kind"
	DeadField          Code = "dead-field"
	DeadKey            Code = "dead-key"
	DeadValue          Code = "dead-chart-value"
	DeadSetting        Code = "dead-setting"
	DeadMetric         Code = "dead-metric"
	ValueRenamed       Code = "chart-value-renamed"
	PinsDisagree       Code = "pins-disagree"
	TerraformRecreates Code = "terraform-recreates"
	TerraformSkips     Code = "terraform-skips-object"
)

func nameCodes() []Entry {
	return []Entry{
		{
			Code: WorkloadOutdated, Severity: Warning, Safeguard: true, Allowed: "the workload is applied as it is.",
			Summary: "A workload uses a Karpenter label, annotation or taint that was renamed",
			Detail: "Kubernetes accepts the old node label, annotation or toleration, but it no longer matches or protects anything. " +
				"It is not rewritten by default, because changing a pod template restarts its pods. " +
				"Edit it, run migrate, or set workloads: rewrite. The severity is info while the old key still works or does no harm. " +
				"If the option workloads is unset, it is an error when this upgrade removes a pod's protection or its nodes. " +
				"Set workloads: report to apply the workload unchanged.",
		},
		{
			Code: WorkloadRewritten, Severity: Warning, Impact: RestartsPods,
			Summary: "A workload was rewritten, which restarts its pods",
			Detail: "The pod template now has the keys that the target release uses. Applying it starts a rollout. To keep " +
				"workloads as they are, set workloads: report.",
		},
		{
			Code: WorkloadManual, Severity: Warning, Safeguard: true, Allowed: "the workload is applied as it is.",
			Summary: "An old Karpenter key has to be changed by hand",
			Detail: "The key has no exact replacement, or is in a place that is never rewritten: a Pod, a standalone Job or a selector, which " +
				"are immutable, or a policy or chart values, whose meaning is not known. It is an error in a patch that would contradict its " +
				"rewritten base.",
		},
		{
			Code: WorkloadTooNew, Severity: Warning, Safeguard: true, Allowed: "the workload is applied as it is.",
			Summary: "A workload uses a key or value that the target release does not know yet",
			Detail: "Karpenter launches no node for a pod that requires a label which this version does not set, and ignores an annotation " +
				"that it cannot read. The message names the first version that supports it.",
		},
		{
			Code: DeadAPI, Severity: Warning,
			Summary: "A file names an API version that the target release does not serve",
			Detail: "The API server rejects an object of that version unless migrate or the render converts it. " +
				"A policy, patch target or health check that names the version stops matching, with no error. " +
				"In a comment or in documentation the severity is info, as for every removed name.",
		},
		{
			Code: DeadKind, Severity: Warning,
			Summary: "A role, policy or script names a kind that the target release does not have",
			Detail: "Provisioner, Machine and AWSNodeTemplate became NodePool, NodeClaim and EC2NodeClass. Rules for the old kinds " +
				"match nothing. They are never rewritten: a role would gain rights, and a policy's field paths have moved too.",
		},
		{
			Code: DeadField, Severity: Warning,
			Summary: "A patch, policy or script names a field that was moved or removed",
			Detail: "Objects are converted to the API version that the target release stores, which does not have the field. " +
				"A patch that replaces it fails, one that adds it is rejected or pruned, and a query finds nothing. " +
				"Patches in a Flux Kustomization or an Argo CD Application are never rewritten, so change them in the same commit as the objects.",
		},
		{
			Code: DeadKey, Severity: Warning,
			Summary: "A file names a label, annotation, taint or tag that the target release does not use",
			Detail: "The key is in a place that is not rewritten, such as chart values, a template, a query or an IAM policy. " +
				"Anything that selects on it finds no new node, and an old opt-out annotation protects nothing. Replace it by hand.",
		},
		{
			Code: DeadValue, Severity: Warning,
			Summary: "The controller's chart is given a value that it does not read",
			Detail: "Helm ignores unknown values, so the setting falls back to its default. For example, with the old name for the " +
				"interruption queue, interruption handling is off. migrate renames a value if its replacement means the same.",
		},
		{
			Code: DeadSetting, Severity: Warning,
			Summary: "The controller is given a setting or variable that it does not read",
			Detail: "The ConfigMap karpenter-global-settings is not read from 0.33 on, and 1.0 dropped several variables. " +
				"The setting falls back to its default.",
		},
		{
			Code: DeadMetric, Severity: Warning,
			Summary: "An alert or dashboard uses a metric that the target release does not export",
			Detail: "A query for it returns nothing, so the alert never fires. Labels and meaning can differ across a rename, " +
				"so queries are never rewritten.",
		},
		{
			Code: ValueRenamed, Severity: Info,
			Summary: "A value of the controller's chart was given its new name",
			Detail: "The new name means the same as the old one. Charts before 0.32 do not read it, and migrate does not change the chart's " +
				"version, so change that in the same commit.",
		},
		{
			Code: PinsDisagree, Severity: Warning,
			Summary: "The repository sets more than one Karpenter version",
			Detail: "Within one cluster the controller, its CRDs and the manifests must have the same version. " +
				"If the versions belong to different clusters, check each cluster's folder separately, or allow this code.",
		},
		{
			Code: TerraformRecreates, Severity: Error, Impact: DeletesNodes,
			Allowed: "migrate writes the files, and plan passes. Make the change to Terraform's state before the next apply.",
			Summary: "Terraform would delete an object that migrate or the planned change edits",
			Detail: "A kubectl_manifest or kubernetes_manifest is replaced when its object's apiVersion, kind or name changes, or when " +
				"its address or for_each key does and no moved block says so. A helm_release is replaced when its address, name or " +
				"namespace changes. Deleting a NodePool deletes its nodes. A kubectl_manifest with apply_only = true passes, and so " +
				"does one with upgrade_api_version = true if only the apiVersion changes. It is a warning where the manifest goes to a " +
				"module that is not in the repository, or where the path of the applied file is not known.",
		},
		{
			Code: TerraformSkips, Severity: Error,
			Allowed: "the file is written with all of its objects.",
			Summary: "A file that Terraform applies as one object would hold several",
			Detail: "kubectl_manifest applies only the first document of a file, and yamldecode fails on a second. " +
				"A NodePool whose new EC2NodeClass is never created launches no nodes. Give each object its own file and resource. " +
				"check and plan warn of a Karpenter object that is such a further document already.",
		},
	}
}
