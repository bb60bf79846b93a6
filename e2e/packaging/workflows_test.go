package packaging_test

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func exampleWorkflow() string { return harness.Root("examples", "ci", "karpenter.yaml") }

func TestActionlint(t *testing.T) {
	workflows := append(harness.Glob(t, harness.Root(".github", "workflows", "*")), exampleWorkflow())
	if result := (harness.Command{Dir: harness.Root()}).Run(t, "actionlint", workflows...); result.Exit != 0 {
		t.Errorf("%s%s", result.Stdout, result.Stderr)
	}
}
