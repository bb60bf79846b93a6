package tfapps

import (
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// coerce converts between strings, numbers and booleans as kubernetes_manifest does, which fits each value to the
// type in the CRD (hashicorp/terraform-provider-kubernetes, manifest/morph). kubectl_manifest sends them as they are.
func coerce(root *manifest.Node) {
	numbers := []string{
		"weight", "replicas", "minValues", "maxPods", "podsPerCore", "evictionMaxPodGracePeriod", "imageGCHighThresholdPercent",
		"imageGCLowThresholdPercent", "iops", "throughput", "volumeInitializationRate", "httpPutResponseHopLimit", "ttlSecondsAfterEmpty",
		"ttlSecondsUntilExpired",
	}
	booleans := []string{"encrypted", "deleteOnTermination", "rootVolume", "detailedMonitoring", "associatePublicIPAddress", "cpuCFSQuota"}
	texts := []string{"nodes", "value", "owner", "ownerID", "name", "id"}
	holdTexts := []string{"values", "tags", "labels", "annotations", "kubeReserved", "systemReserved", "evictionHard", "evictionSoft"}
	for keys, n := range root.Walk() {
		_, err := strconv.ParseInt(n.Value, 10, 64)
		switch {
		case len(keys) < 2 || !n.Exists() || n.Kind >= manifest.Map:
		case slices.Contains(holdTexts, keys[len(keys)-2]) || slices.Contains(texts, n.Key):
			n.Kind = manifest.String
		case slices.Contains(numbers, n.Key) && err == nil:
			n.Kind = manifest.Number
		case slices.Contains(booleans, n.Key) && (n.Value == "true" || n.Value == "false"):
			n.Kind = manifest.Bool
		}
	}
}
