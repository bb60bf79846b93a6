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
			Summary: "A workload uses a Karpenter key that has a successor",
			Detail: "Kubernetes accepts an old node label, annotation or toleration without complaint, and it then matches or " +
				"protects nothing. It is only reported, because changing a pod template restarts its pods: edit it, run migrate, " +
				"or set workloads: rewrite. It is a notice while the old key still works or does no harm. With workloads unset it is an error " +
				"if this very upgrade takes away a pod's protection or its nodes; workloads: report applies it as it is.",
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
			Detail: "The key has no exact successor, or stands where it is never rewritten: in a Pod, a bare Job or a selector, " +
				"which cannot be changed in place, or in a policy or a chart's values, whose meaning is not known. It is an " +
				"error in a patch that would contradict its rewritten base.",
		},
		{
			Code: WorkloadTooNew, Severity: Warning, Safeguard: true, Allowed: "the workload is applied as it is.",
			Summary: "A workload uses a key or value that the target release does not know yet",
			Detail: "No node is launched for a pod that needs a label which the release does not set, and an annotation that it " +
				"cannot read protects nothing. The message names the first release that has it.",
		},
		{
			Code: DeadAPI, Severity: Warning,
			Summary: "A file names an API version that the target release does not serve",
			Detail: "An object of that version is refused unless it is converted, by migrate or during the render. A policy, a " +
				"patch's target or a health check that names it stops matching without an error. In a comment or in " +
				"documentation this, like every dead name, is only a notice.",
		},
		{
			Code: DeadKind, Severity: Warning,
			Summary: "A role, policy or script names a kind that the target release does not have",
			Detail: "Provisioner, Machine and AWSNodeTemplate became NodePool, NodeClaim and EC2NodeClass. Rules for the old kinds " +
				"match nothing. They are never rewritten: a role would gain rights, and a policy's field paths have moved too.",
		},
		{
			Code: DeadField, Severity: Warning,
			Summary: "A patch, policy or script names a field that has moved or gone",
			Detail: "Objects are converted to the API version that the target release stores, which does not have the field. A patch " +
				"that replaces it fails, one that adds it is refused or pruned, and a query finds nothing. Patches in a Flux " +
				"Kustomization or an Argo CD Application are never rewritten, so change them in the same commit as the objects.",
		},
		{
			Code: DeadKey, Severity: Warning,
			Summary: "Text names a label, annotation, taint or tag that the target release does not use",
			Detail: "The key stands where it is not rewritten, such as in a chart's values, a template, a query or an IAM " +
				"policy. Whatever selects on it finds no new node, and an old opt-out annotation protects nothing.",
		},
		{
			Code: DeadValue, Severity: Warning,
			Summary: "The controller's chart is given a value that it does not read",
			Detail: "Helm ignores unknown values, so the setting falls back to its default: with the old name for the queue, " +
				"interruption handling is off. The migrate command renames those whose successor means the same.",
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
			Detail: "The new name means the same as the old one. Charts before 0.32 do not read it, and migrate does not move " +
				"the chart's version, so change that in the same commit.",
		},
		{
			Code: PinsDisagree, Severity: Warning,
			Summary: "The repository pins more than one Karpenter version",
			Detail: "Within one cluster the controller, its CRDs and the manifests must be of one release. Where the pins belong " +
				"to different clusters, check each cluster's folder by itself, or allow this code.",
		},
		{
			Code: TerraformRecreates, Severity: Error, Impact: DeletesNodes,
			Allowed: "the files are written. Make the change to Terraform's state before the next apply.",
			Summary: "Terraform would delete an object that migrate edits",
			Detail: "A kubectl_manifest or kubernetes_manifest is replaced when its object's apiVersion, kind or name changes, or when " +
				"its for_each key does. Deleting a NodePool deletes its nodes. A kubectl_manifest with apply_only = true passes, and so " +
				"does one with upgrade_api_version = true if only the apiVersion changes. It is a warning where the manifest goes to a " +
				"module that is not in the repository, or where the path of the applied file is not known.",
		},
		{
			Code: TerraformSkips, Severity: Error,
			Allowed: "the file is written with all of its objects.",
			Summary: "A file that Terraform applies as one object would hold several",
			Detail: "kubectl_manifest applies only the first document of a file, and yamldecode refuses a second. A NodePool whose " +
				"new EC2NodeClass is never created launches no nodes.",
		},
	}
}
