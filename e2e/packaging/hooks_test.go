package packaging_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func TestPreCommitHooks(t *testing.T) {
	var hooks []struct{ ID, Entry string }
	if err := yaml.Unmarshal([]byte(harness.ReadFile(t, harness.Root(".pre-commit-hooks.yaml"))), &hooks); err != nil {
		t.Fatal(err)
	}
	run := func(id, dir string) harness.Result {
		for _, hook := range hooks {
			if hook.ID == id {
				return harness.Command{Dir: dir}.Run(t, "sh", "-c", hook.Entry)
			}
		}
		t.Fatalf("there is no hook %s", id)
		return harness.Result{}
	}

	if result := run("karpenter-render-check", pullRequest(t, "operator: In", "operator: Inn")); result.Exit != 1 {
		t.Errorf("check exited %d on an invalid pool, want 1:\n%s", result.Exit, result.Stderr)
	}
	dir := pullRequest(t, "maxPods: 58", "maxPods: 29")
	run("karpenter-render-migrate", dir).OK(t)
	harness.Parse(t, harness.ReadFile(t, dir, "karpenter", "pools.yaml")).Get(t, "NodePool/web")
	run("karpenter-render-check", dir).OK(t)
}
