package validate_test

import (
	"encoding/json"
	"testing"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/karpenter-render/karpenter-render/internal/render/validate"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestTheJSONSchemaOfAnOpenKubeletIsStrict(t *testing.T) {
	files, err := validate.JSONSchemas(load(t, testenv.CRDSource(t), "1.15.3"))
	must(t, err)
	var root spec.Schema
	for _, f := range files {
		if f.Path == "karpenter.k8s.aws/ec2nodeclass_v1.json" {
			must(t, json.Unmarshal(f.Data, &root))
		}
	}
	kubelet := root.Properties["spec"].Properties["kubelet"]
	for fields, valid := range map[string]bool{
		"maxPods: 20, registryPullQPS: 5, cpuCFSQuota: null":                          true,
		"maxPods: vcpus * 8, kubeReserved: {memory: vcpus * 10}":                      true,
		"featureGates: {A: true}, logging: {verbosity: 2}, allowedUnsafeSysctls: [a]": true,
		"maxPod: 20":                             false,
		"maxPods: -1":                            false,
		"registerWithTaints: []":                 false,
		"imageGCHighThresholdPercent: 101":       false,
		"evictionHard: {memory.available: lots}": false,
		"featureGates: {A: sometimes}":           false,
		"memorySwap: {behavior: NoSwap}":         false,
	} {
		if err := openapi.AgainstSchema(&kubelet, decode(t, "{"+fields+"}"), strfmt.Default); (err == nil) != valid {
			t.Errorf("%s: %v", fields, err)
		}
	}
}
