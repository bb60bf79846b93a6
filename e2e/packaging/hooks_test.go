package packaging_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const pinned = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: pin}\nspec: {version: 1.14.1, legacy: drop}\n"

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

	edited := func(before, after string) string {
		return harness.Tree{"karpenter/pools.yaml": strings.Replace(alphaPools(t), before, after, 1), "karpenter/pin.yaml": pinned}.Write(t)
	}

	if result := run("karpenter-render-check", edited("operator: In", "operator: Inn")); result.Exit != 1 {
		t.Errorf("check exited %d on an invalid pool, want 1:\n%s", result.Exit, result.Stderr)
	}
	dir := edited("maxPods: 58", "maxPods: 29")
	run("karpenter-render-migrate", dir).OK(t)
	harness.Parse(t, harness.ReadFile(t, dir, "karpenter", "pools.yaml")).Get(t, "NodePool/web")
	run("karpenter-render-check", dir).OK(t)
}
