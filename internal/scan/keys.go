package scan

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// WorkloadKey judges a node label, an opt-out annotation or a taint: the keys that pods rely on.
func WorkloadKey(key string, target release.Release) (Dead, bool) {
	return workloadKeys().judge(key, target)
}

func workloadKeys() table {
	return table{
		{name: "karpenter.sh/provisioner-name", gone: "0.33", next: "karpenter.sh/nodepool"},
		{name: "karpenter.k8s.aws/instance-pods", gone: "0.33", advice: "Go by another label, such as karpenter.k8s.aws/instance-size."},
		{name: "karpenter.k8s.aws/instance-ami-id", gone: "0.28", advice: "No label has the image. Select a pool, or read a NodeClaim's status.imageID."},
		{name: "karpenter.sh/do-not-evict", gone: "1.0", next: "karpenter.sh/do-not-disrupt"},
		{
			name: "karpenter.sh/do-not-consolidate", gone: "1.0", next: "karpenter.sh/do-not-disrupt",
			advice: `On a node use karpenter.sh/do-not-disrupt: "true", which also stops drift. For a whole pool use ` +
				"consolidateAfter: Never; changing a pool's annotations replaces its nodes.",
		},
		{
			name: "karpenter.sh/disruption", gone: "1.0", next: "karpenter.sh/disrupted",
			advice: "Use karpenter.sh/disrupted, which has no value: tolerate it with operator Exists.",
		},
	}
}

// keys adds the bookkeeping annotations and EC2 tags, which policies, cost reports and scripts read.
func keys() table {
	return slices.Concat(workloadKeys(), table{
		{name: "karpenter.sh/provisioner-hash", gone: "0.33", next: "karpenter.sh/nodepool-hash"},
		{name: "karpenter.k8s.aws/nodetemplate-hash", gone: "0.33", next: "karpenter.k8s.aws/ec2nodeclass-hash"},
		{name: "karpenter.sh/voluntary-disruption", gone: "0.30", advice: "Read the status conditions of the node's claim."},
		{name: "karpenter.sh/machine-name", gone: "0.28"},
		{name: "karpenter.sh/emptiness-timestamp", gone: "0.33"},
		{name: "karpenter.sh/linked", gone: "0.33"},
		{name: "karpenter.sh/managed-by", gone: "1.0", next: "eks:eks-cluster-name"},
		{name: "karpenter.k8s.aws/cluster", gone: "1.1", next: "eks:eks-cluster-name"},
	})
}
