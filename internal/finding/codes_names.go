package finding

// Codes for Karpenter's names in workloads and in other files, and for the pins of a repository.
const (
	WorkloadOutdated  Code = "workload-outdated"
	WorkloadRewritten Code = "workload-rewritten"
	WorkloadManual    Code = "workload-needs-edit"
	WorkloadTooNew    Code = "workload-too-new"
)

func nameCodes() []Entry {
	return []Entry{
		{
			Code: WorkloadOutdated, Severity: Warning,
			Summary: "A workload uses a Karpenter key that has a successor",
			Detail: "Kubernetes accepts an old node label, annotation or toleration without complaint, and it then matches or " +
				"protects nothing. It is only reported, because changing a pod template restarts its pods: edit it, run migrate, " +
				"or set workloads: rewrite. It is a notice while the old key still works or does no harm.",
		},
		{
			Code: WorkloadRewritten, Severity: Warning, Impact: RestartsPods,
			Summary: "A workload was rewritten, which restarts its pods",
			Detail: "The pod template now has the keys that the target release uses. Applying it starts a rollout. To keep " +
				"workloads as they are, set workloads: report.",
		},
		{
			Code: WorkloadManual, Severity: Warning,
			Summary: "An old Karpenter key has to be changed by hand",
			Detail: "The key has no exact successor, or stands where it is never rewritten: in a Pod, a bare Job or a selector, " +
				"which cannot be changed in place, or in a policy or a chart's values, whose meaning is not known. It is an " +
				"error in a patch that would contradict its rewritten base.",
		},
		{
			Code: WorkloadTooNew, Severity: Warning,
			Summary: "A workload uses a key or value that the target release does not know yet",
			Detail: "No node is launched for a pod that needs a label which the release does not set, and an annotation that it " +
				"cannot read protects nothing. The message names the first release that has it.",
		},
	}
}
