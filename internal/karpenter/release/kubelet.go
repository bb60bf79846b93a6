package release

const nodeClassV1 = "karpenter.k8s.aws/v1"

// HasOpenKubelet reports whether r's CRD takes any kubelet block. The controller then checks it, and
// launches no node for an EC2NodeClass that fails.
func (r Release) HasOpenKubelet() bool {
	return r.HasField(nodeClassV1, nodeClass, "spec.kubelet") && !r.HasField(nodeClassV1, nodeClass, "spec.kubelet.maxPods")
}

// IsTypedKubeletField reports whether a key is one of the twelve that the CRD declared before the block was opened.
func IsTypedKubeletField(key string) bool {
	return LastPatchOf(V1API).HasField(nodeClassV1, nodeClass, "spec.kubelet."+key)
}
