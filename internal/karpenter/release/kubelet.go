package release

import (
	_ "embed"
	"sync"
)

//go:embed kubelet.tsv
var kubeletTable string

// HasOpenKubelet reports whether r's CRD takes any kubelet block. The controller then checks it, and
// launches no node for an EC2NodeClass that fails.
func (r Release) HasOpenKubelet() bool {
	const apiVersion, kind = "karpenter.k8s.aws/v1", "EC2NodeClass"
	return r.HasField(apiVersion, kind, "spec.kubelet") && !r.HasField(apiVersion, kind, "spec.kubelet.maxPods")
}

// KubeletFields gives the JSON type of each field that an open kubelet block may have. Do not change the map.
var KubeletFields = sync.OnceValue(func() map[string]string {
	fields := map[string]string{}
	for row := range rows(kubeletTable) {
		fields[row[0]] = row[1]
	}
	return fields
})
