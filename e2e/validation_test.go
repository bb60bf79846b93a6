package e2e_test

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const poolToSpoil = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: web}
spec:
  weight: 10
  limits: {cpu: 64}
  disruption: {consolidateAfter: 1m, budgets: [{nodes: 10%, reasons: [Empty]}]}
  template:
    metadata: {labels: {team: web}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: web}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]
`

// The validator calls the server's libraries in its own order, so the server itself checks its results.
func TestValidationAgreesWithTheAPIServer(t *testing.T) {
	server := cluster.StartWith(t, "1.14.1")
	verdicts := map[bool]int{}
	for old, replacements := range map[string][]string{
		"{name: web}": {
			"{}", "{name: Web}", "{name: 7}", "{name: web, creationTimestamp: null}", "{name: web, creationTimestamp: today}",
			"{name: web, labels: null}", "{name: web, labels: {a: null}}", "{name: web, labels: {a: true}}", "{name: web, labels: {a: b c}}",
			"{name: web, annotations: {A/b: c d}}", "{name: web, annotations: {a/b/c: d}}", "{name: web, colour: red}",
			"{name: web, finalizers: [example.com/a]}", "{name: web, finalizers: [a b]}", "{name: web, ownerReferences: [{name: a}]}",
		},
		"\nspec:":           {"\nstatus: {conditions: [{type: Ready}]}\nspec:", "\nstatus: {colour: red}\nspec:", "\ncolour: null\nspec:"},
		"weight: 10":        {"weight: null", "weight: 0", "weight: 10.0", "weight: 1e1", "weight: 1.5", `weight: "10"`, "replicas: 1", "weight: 1\n  replicas: 1"},
		"cpu: 64":           {"cpu: 0.5", `cpu: "0.5"`, "cpu: lots", "cpu: null", "cpu: [1]"},
		"1m":                {"Never", "never", "60", "null"},
		"nodes: 10%":        {"nodes: 10", "nodes: null", `schedule: "@daily"`, `schedule: "@daily", duration: 1h`},
		"[Empty]":           {"[]", "[null]", "[Empty, Empty]", "[Expired]"},
		"team: web":         {"karpenter.sh/nodepool: web", "karpenter.k8s.aws/instance-cpu: '2'", "karpenter.k8s.aws/colour: red", "team: yes"},
		", values: [arm64]": {"", ", values: []", ", values: [arm64], minValues: 1", ", values: [arm64], minValues: 2"},
	} {
		for _, replacement := range replacements {
			text := strings.Replace(poolToSpoil, old, replacement, 1)
			rendered := harness.Command{Stdin: text}.Render(t, "-", "--version", "1.14.1", "--crds", "never", "--offline")
			if rendered.Exit == 0 {
				text = rendered.Stdout // which has lost the fields that only an export has
			}
			_, refusal := server.Admit(t.Context(), harness.Parse(t, text))
			if (rendered.Exit == 0) != (refusal == nil) {
				t.Errorf("with %q: the server says %v, and the render exits %d: %s", replacement, refusal, rendered.Exit, rendered.Stderr)
			}
			verdicts[refusal == nil]++
		}
	}
	if verdicts[true] == 0 || verdicts[false] == 0 {
		t.Errorf("the verdicts are one-sided: %v", verdicts)
	}
}
