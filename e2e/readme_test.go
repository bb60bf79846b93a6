package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// The commands run as a newcomer runs them: in order, with no CRD source, no corpus and no download.
func TestEveryReadmeCommand(t *testing.T) {
	bin := t.TempDir()
	newcomer := harness.Command{Dir: harness.Root(), Env: []string{
		"CI=", "KARPENTER_RENDER_CRD_SOURCE=", "KARPENTER_RENDER_CORPUS=", "KARPENTER_RENDER_OFFLINE=true", "KARPENTER_RENDER_CACHE_DIR=" + t.TempDir(),
		"GOBIN=" + bin, "PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"),
	}}
	var commands []string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(harness.ReadFile(t, harness.Root("README.md")), -1) {
		commands = append(commands, strings.Split(block[1], "\n")...)
	}
	if len(commands) < 2 {
		t.Fatalf("the README has only these commands: %q", commands)
	}
	for i, command := range commands {
		stdout := newcomer.Run(t, "sh", "-c", command).OK(t)
		if crds := strings.Count(stdout, "\nkind: CustomResourceDefinition\n"); i == 0 && (crds != 5 || !strings.Contains(stdout, "\nkind: NodePool\n")) {
			t.Errorf("%s gives %d CRDs, or no NodePool", command, crds)
		}
	}
}

// Each text block of the page is the start of what the commands before it print.
func TestTheFirstPageShowsRealOutput(t *testing.T) {
	t.Parallel()
	harness.CRDSource(t)
	root := t.TempDir()
	if err := os.CopyFS(filepath.Join(root, "examples", "flux"), os.DirFS(harness.Root("examples", "flux"))); err != nil {
		t.Fatal(err)
	}
	shell := harness.Command{Dir: root}
	shell.Run(t, "sh", "-ec", "git init -q && "+commitAll).OK(t)
	steps := regexp.MustCompile("(?s)```sh\n(.*?)```\n\n```text\n(.*?)```").FindAllStringSubmatch(harness.ReadFile(t, harness.Root("docs", "start.md")), -1)
	if len(steps) < 2 {
		t.Fatalf("the page has %d commands with their output", len(steps))
	}
	// The newest release moves on without the page.
	newest := regexp.MustCompile(`against Karpenter \S+`)
	for _, step := range steps {
		if got := shell.Run(t, "sh", "-ec", step[1]).OK(t); !strings.HasPrefix(newest.ReplaceAllString(got, ""), newest.ReplaceAllString(step[2], "")) {
			t.Errorf("%sprints:\n%s", step[1], got)
		}
	}
}
