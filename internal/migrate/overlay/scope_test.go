package overlay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// Each effect is an object that was converted twice for one patch.
func TestEffectsGrowWithThePatches(t *testing.T) {
	const pools = 40
	target, err := release.Resolve("1.14.1")
	if err != nil {
		t.Fatal(err)
	}
	options, _ := config.Resolve()
	for _, classes := range []int{1, pools} {
		var nodes, patches strings.Builder
		for i := range classes {
			fmt.Fprintf(&nodes, "---\napiVersion: karpenter.k8s.aws/v1beta1\nkind: EC2NodeClass\nmetadata: {name: c%d}\n"+
				"spec: {amiFamily: AL2}\n", i)
		}
		for i := range pools {
			fmt.Fprintf(&nodes, "---\napiVersion: karpenter.sh/v1beta1\nkind: NodePool\nmetadata: {name: p%d}\n"+
				"spec: {template: {spec: {kubelet: {maxPods: 9}, nodeClassRef: {name: c%d}}}}\n", i, i%classes)
			fmt.Fprintf(&patches, "- target: {kind: NodePool, name: p%d}\n  patch: '[{op: add, path: /spec/weight, value: 1}]'\n", i)
		}
		files := map[string]string{"nodes.yaml": nodes.String(), "kustomization.yaml": "resources: [nodes.yaml]\npatches:\n" + patches.String()}
		graph := Load([]string{"kustomization.yaml"}, func(name string) (string, []byte, bool) {
			return name, []byte(files[name]), files[name] != ""
		})
		total := 0
		for _, effects := range graph.Groups()[0].Translate(Engine{Target: target, Options: options}).effects {
			total += len(effects)
		}
		if total < pools || total > 3*pools {
			t.Errorf("%d classes: %d effects for %d patches", classes, total, pools)
		}
	}
}
