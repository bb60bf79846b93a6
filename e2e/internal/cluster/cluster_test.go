package cluster_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

const betaPair = `
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: web}
spec:
  template:
    spec:
      nodeClassRef: {name: nodes}
      requirements: []
      taints: []
      kubelet: {maxPods: 58}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata: {name: nodes}
spec:
  amiFamily: Bottlerocket
  role: nodes
  tags: {}
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {purpose: nodes}}]
`

// The invariants convert in process for speed, which is sound only if a real read through the webhook gives the same stamps.
func TestConvertingInProcessEqualsReadingThroughTheWebhook(t *testing.T) {
	c := cluster.StartWith(t, "0.37.8")
	stored := c.MustAdmit(t, harness.Parse(t, betaPair))
	inProcess, err := upstream.Stamps(stored, "v1")
	if err != nil {
		t.Fatal(err)
	}

	c.Kubectl(t, betaPair, "create", "-f", "-").OK(t)
	live := harness.Parse(t, c.Kubectl(t, "", "get", "nodepools.v1.karpenter.sh,ec2nodeclasses.v1.karpenter.k8s.aws", "-o", "yaml").OK(t))
	if got := harness.Field(live.Get(t, "NodePool/web"), "spec.template.spec.expireAfter"); got != "720h" {
		t.Errorf("expireAfter in the v1 view = %v, want the v1beta1 default of 720h", got)
	}
	throughWebhook, err := upstream.Stamps(live, "v1")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(throughWebhook, inProcess); diff != "" || len(inProcess) != 1 {
		t.Errorf("stamps %v differ (-webhook +in process):\n%s", inProcess, diff)
	}

	_, err = c.Admit(t.Context(), harness.Parse(t, strings.Replace(betaPair, "maxPods", "maxPod", 1)))
	if err == nil || !strings.Contains(err.Error(), "unknown field") {
		t.Errorf("a misspelt field gave %v, want a refusal", err)
	}
}
