package e2e_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// On late 0.37 kubectl prints v1, through the webhook, though v1beta1 was applied and is stored.
func TestPlanReadsARealExport(t *testing.T) {
	const node = "---\n{apiVersion: v1, kind: Node, metadata: {name: %[1]s-1, labels: {karpenter.sh/nodepool: %[1]s}}}\n"
	const pool = `---
{apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: %s},
 spec: {template: {spec: {nodeClassRef: {name: shared}, requirements: [], %s}}}}
`
	manifests := `{apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, metadata: {name: shared},
 spec: {amiFamily: Bottlerocket, role: nodes, subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}}
` + fmt.Sprintf(pool, "plain", "") + fmt.Sprintf(pool, "dense", "kubelet: {maxPods: 200}")
	server := cluster.StartWith(t, "0.37.8")
	server.Kubectl(t, "---\n"+manifests+fmt.Sprintf(node, "plain")+fmt.Sprintf(node, "dense"), "apply", "-f", "-").OK(t)
	export := server.Kubectl(t, "", "get", "nodes,nodeclaims.karpenter.sh,nodepools.karpenter.sh,ec2nodeclasses.karpenter.k8s.aws",
		"-o", "yaml").OK(t) + "---\n" +
		server.Kubectl(t, "", "get", "crd", "nodepools.karpenter.sh", "nodeclaims.karpenter.sh", "ec2nodeclasses.karpenter.k8s.aws", "-o", "yaml").OK(t)
	command := harness.Command{Dir: harness.Tree{"pools.yaml": manifests, "live.yaml": export}.Write(t)}

	for version, want := range map[string]string{
		"0.37.8": "[{dense-1 none} {plain-1 none}]",
		"1.0.14": "[{dense-1 none} {plain-1 none}]",
		"1.14.1": "[{dense-1 replaces-nodes} {plain-1 none}]",
	} {
		var plan struct {
			Nodes []struct{ Name, Impact string }
		}
		out := command.Product(t, "plan", ".", "--from", "0.37.8", "--version", version, "--live", "live.yaml", "--format", "json").OK(t)
		if err := json.Unmarshal([]byte(out), &plan); err != nil || fmt.Sprint(plan.Nodes) != want {
			t.Errorf("to %s: got %v, want %s: %v\n%s", version, plan.Nodes, want, err, out)
		}
		for _, code := range []string{"live-kubelet-annotation", "live-stored-versions"} {
			if strings.Contains(out, code) != (version == "1.14.1") {
				t.Errorf("to %s: %s belongs to a route past 1.1 alone", version, code)
			}
		}
	}
}
