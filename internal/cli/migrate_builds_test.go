package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func betaPool(name, class string) string {
	return fmt.Sprintf(`apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: %s
spec:
  template:
    spec:
      kubelet:
        maxPods: 42
      nodeClassRef:
        name: %s
      requirements: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]
`, name, class)
}

func betaPair(name, class string) string {
	return betaPool(name, class) + fmt.Sprintf(`---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: %s
spec:
  amiFamily: AL2023
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {tier: private}}]
`, class)
}

func TestCheckReportsWhatItCouldNotBuild(t *testing.T) {
	const (
		chart    = "helmCharts: [{name: metrics}]\n"
		function = "apiVersion: example.com/v1\nkind: Secrets\nmetadata: {name: s}\n"
		workload = "apiVersion: v1\nkind: Pod\nmetadata: {name: p, annotations: {karpenter.sh/do-not-disrupt: 'true'}}\n"
	)
	for _, c := range []struct {
		kustomization string
		severity      finding.Severity
		cause         string
	}{
		{"resources: [nodes.yaml]\n", "", ""},
		{"resources: [nodes.yaml, gone.yaml]\n", finding.Error, "gone.yaml"},
		{"resources: [nodes.yaml, ../loop]\n", finding.Error, "cycle"},
		{"resources: [nodes.yaml, gone.yaml]\n" + chart, finding.Error, "does not build"},
		{"resources: [nodes.yaml]\n" + chart, finding.Warning, "not in the repository"},
		{"resources: [nodes.yaml]\ngenerators: [function.yaml]\n", finding.Warning, "plugin"},
		{"resources: [nodes.yaml, 'https://git.invalid/base']\n", finding.Warning, "remote"},
		{"resources: ['https://git.invalid/karpenter']\n", finding.Warning, "remote"},
		{"resources: [old-nodes.yaml]\n", finding.Error, "old-nodes.yaml"},
		{"resources: [gone.yaml]\n", "", ""},
		{"resources: [pod.yaml, gone.yaml]\n", "", ""},
		{"resources: [pod.yaml]\n" + chart, "", ""},
	} {
		work := checkout{
			"app/kustomization.yaml": c.kustomization, "app/nodes.yaml": betaPair("web", "web"), "app/pod.yaml": workload,
			"app/function.yaml": function,
		}
		if !strings.Contains(c.kustomization, "nodes.yaml") {
			work["nodes.yaml"] = work["app/nodes.yaml"]
			delete(work, "app/nodes.yaml")
		}
		if strings.Contains(c.kustomization, "loop") {
			work["loop/kustomization.yaml"] = "resources: [../app]\n"
		}
		stdout, stderr, exit := withoutInput(t, "check", work.write(t), "--format=json", "--version=1.14.1")
		var report struct{ Findings finding.List }
		if err := json.Unmarshal([]byte(stdout), &report); err != nil {
			t.Fatal(err, stderr)
		}
		var got finding.Finding
		isUnbuilt := func(f finding.Finding) bool { return f.Code == finding.BuildFailed || f.Code == finding.NotRead }
		if i := slices.IndexFunc(report.Findings, isUnbuilt); i >= 0 {
			got = report.Findings[i]
		}
		if got.Severity != c.severity || !strings.Contains(got.Message, c.cause) || (exit == 1) != (c.severity == finding.Error) {
			t.Errorf("%sexit %d:\n%s", c.kustomization, exit, report.Findings)
		}
	}
}

func TestASkippedBuildCanBeAccepted(t *testing.T) {
	work := migrateCase(t, "not-read").write(t)
	for allow, want := range map[string]int{"patch-unused": 1, "not-read": 0} {
		if stdout, stderr, exit := withoutInput(t, "check", work, "--version=1.14.1", "--strict", "--allow", allow); exit != want {
			t.Errorf("allowing %s: exit %d\n%s%s", allow, exit, stdout, stderr)
		}
	}
}

func TestMigrateWarnsOfABrokenBuildThatItLeavesAlone(t *testing.T) {
	current, _ := migrated(t, checkout{"nodes.yaml": betaPair("web", "web")})
	current["kustomization.yaml"] = "resources: [nodes.yaml, gone.yaml]\n"
	if _, stderr := migrated(t, current); !strings.Contains(stderr, "warning build-failed ") {
		t.Error(stderr)
	}
}

func TestMigrateNeverCopiesUserDataIntoAPatch(t *testing.T) {
	const (
		script = "  userData: |\n    #!/bin/sh\n    echo no final newline"
		patch  = "apiVersion: karpenter.k8s.aws/v1beta1\nkind: EC2NodeClass\nmetadata: {name: web}\nspec:\n" + script
		listed = "resources: [nodes.yaml]\n"
	)
	nodes, inline := betaPair("web", "web"), "\n    "+strings.ReplaceAll(patch, "\n", "\n    ")
	for name, before := range map[string]checkout{
		"resource":              {"kustomization.yaml": listed, "nodes.yaml": nodes + script},
		"patch file":            {"kustomization.yaml": listed + "patches: [{path: patch.yaml}]\n", "nodes.yaml": nodes, "patch.yaml": patch},
		"stripped inline patch": {"kustomization.yaml": listed + "patches:\n- patch: |-" + inline + "\n", "nodes.yaml": nodes},
		"inline patch":          {"kustomization.yaml": listed + "patches:\n- patch: |" + inline + "\n", "nodes.yaml": nodes},
		"kept blank lines": {
			"kustomization.yaml": listed + "patches:\n- patch: |+" + strings.Replace(inline, "|", "|+", 1) + "\n\n", "nodes.yaml": nodes,
		},
		"unended inline patch": {"kustomization.yaml": listed + "patches:\n- patch: |" + inline, "nodes.yaml": nodes},
	} {
		work := before.write(t)
		_, stderr, exit := withoutInput(t, "migrate", work, "--version=1.14.1", dropAlpha, splitClasses)
		after := readCheckout(t, work)
		copies := strings.Count(after["kustomization.yaml"]+after["nodes.yaml"]+after["patch.yaml"], "echo no final newline")
		if exit != 0 || copies != 1 || strings.Contains(stderr, "overlay-extended") {
			t.Errorf("%s: exit %d: %s%s", name, exit, stderr, before.diff(after))
		} else if buildsTheSame(t, before, work, []string{"--version=1.14.1", splitClasses}) != 1 {
			t.Errorf("%s: the kustomization was not compared", name)
		}
	}
}

// A patch is worked out on few of the pools, and must still reach each one that it concerns.
func TestAPatchReachesEveryPoolOfItsClass(t *testing.T) {
	nodes := betaPair("a", "shared") + "---\n" + betaPair("other", "other")
	for _, name := range []string{"b", "c", "d"} {
		nodes += "---\n" + betaPool(name, "shared")
	}
	for _, name := range []string{"a", "c"} {
		before := checkout{
			"base/nodes.yaml": nodes, "base/kustomization.yaml": "resources: [nodes.yaml]\n",
			"live/kustomization.yaml": "resources: [../base]\npatches:\n  - target: {kind: NodePool, name: " + name + "}\n" +
				"    patch: |-\n      - {op: replace, path: /spec/template/spec/kubelet/maxPods, value: 7}\n",
		}
		work := before.write(t)
		if _, stderr, exit := withoutInput(t, "migrate", work, "--version=1.14.1", dropAlpha, splitClasses); exit != 0 {
			t.Fatal(stderr)
		}
		if buildsTheSame(t, before, work, []string{"--version=1.14.1", splitClasses}) != 2 {
			t.Error("a kustomization was not compared")
		}
	}
}
