package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func TestTheUpgradeGuidesCommandsRun(t *testing.T) {
	harness.CRDSource(t)
	// A copy, so that a command which writes cannot change the example.
	root := t.TempDir()
	for _, example := range []string{"alpha", "flux"} {
		if err := os.CopyFS(filepath.Join(root, "examples", example), os.DirFS(harness.Root("examples", example))); err != nil {
			t.Fatal(err)
		}
	}
	shell := harness.Command{Dir: root, Env: []string{"CLUSTER_NAME=demo", "AWS_REGION=eu-west-1", "AWS_ACCOUNT_ID=111122223333"}}

	page := strings.ReplaceAll(harness.ReadFile(t, harness.Root("docs", "upgrade.md")), "\\\n", "")
	rendered := map[string]bool{}
	for _, command := range regexp.MustCompile(`(?m)^karpenter-render .*`).FindAllString(page, -1) {
		if shell.Run(t, "sh", "-c", command).OK(t) == "" {
			t.Errorf("%s printed nothing", command)
		}
		if pin := regexp.MustCompile(` render .*--version (\S+)`).FindStringSubmatch(command); pin != nil {
			rendered[pin[1]] = true
		}
	}
	for _, stop := range []string{"0.32.10", "0.37.8", "1.0.14", "1.14.1"} {
		if !rendered[stop] {
			t.Errorf("the guide never renders for %s", stop)
		}
	}
}
