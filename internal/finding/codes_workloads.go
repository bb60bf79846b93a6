package finding

// WorkloadStranded is the code for a workload that fits no NodePool.
const WorkloadStranded Code = "workload-stranded"

func workloadCodes() []Entry {
	return []Entry{{
		Code: WorkloadStranded, Severity: Warning,
		Summary: "A workload fits no NodePool",
		Detail: "Karpenter launches no node for pods whose nodeSelector, required node affinity and tolerations no NodePool meets. It is " +
			"a warning if the workload fitted a NodePool before the change, or selects a value that Karpenter never sets, such as the " +
			"capacity type ON_DEMAND. A workload that never fitted one may run on a node group, so it gets a notice.",
	}}
}
