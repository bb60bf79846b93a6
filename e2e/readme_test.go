package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// The commands run as a newcomer runs them: in order, with no CRD source, no outside test data and no download.
func TestEveryReadmeCommand(t *testing.T) {
	bin := t.TempDir()
	newcomer := harness.Command{Dir: harness.Root(), Env: []string{
		"CI=", "KARPENTER_RENDER_CRD_SOURCE=", "KARPENTER_RENDER_CORPUS=", "KARPENTER_RENDER_DATA=", "KARPENTER_RENDER_CONTROLLER_CASES=",
		"KARPENTER_RENDER_OFFLINE=true", "KARPENTER_RENDER_CACHE_DIR=" + t.TempDir(),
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

func TestReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	readme := harness.ReadFile(t, harness.Root("README.md"))
	diffs := regexp.MustCompile("(?s)```diff\n(.*?)```").FindAllStringSubmatch(readme, -1)
	if len(diffs) != 2 {
		t.Fatalf("the README has %d diffs, want the render's and the pull request's", len(diffs))
	}
	// wantExcerpt finds a side of a diff in a text, line by line and in order.
	wantExcerpt := func(diff, marks, text string) {
		t.Helper()
		lines := strings.Split(text, "\n")
		for line := range strings.Lines(diff) {
			if strings.Contains(marks, line[:1]) {
				i := slices.Index(lines, strings.TrimSuffix(line[1:], "\n"))
				if i < 0 {
					t.Fatalf("%q is not in:\n%s", line, text)
				}
				lines = lines[i+1:]
			}
		}
	}
	rendered := harness.Command{Dir: harness.Root()}.Product(t, "render", "examples/alpha", "--version", "1.14.1", "--crds", "never").OK(t)
	wantExcerpt(diffs[0][1], "- ", harness.ReadFile(t, harness.Root("examples", "alpha", "pools.yaml")))
	wantExcerpt(diffs[0][1], "+ ", rendered)

	const values = "clusters/production/nodepools.yaml"
	g, checkout := startGitHub(t), pullRequest(t, newAMI)
	wantExcerpt(diffs[1][1], "- ", harness.ReadFile(t, harness.Root("examples", "fleet", values)))
	wantExcerpt(diffs[1][1], "+ ", harness.ReadFile(t, checkout, values))
	_, summary := g.review(t, checkout, map[string]string{"base": "HEAD~1", "binary": ""})
	var quoted strings.Builder
	for line := range strings.Lines(summary) {
		quoted.WriteString(strings.Replace("> "+line, "> \n", ">\n", 1))
	}
	if !strings.Contains(readme, quoted.String()) {
		t.Errorf("the README lacks the comment:\n%s", quoted.String())
	}
}

func TestEveryRepositoryExampleIsClean(t *testing.T) {
	t.Parallel()
	harness.Program(t, "helm")
	for example, clusters := range map[string]string{"fleet": "3 clusters", "flux": "2 clusters", "terraform": "2 clusters"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			if err := os.CopyFS(filepath.Join(root, "examples", example), os.DirFS(harness.Root("examples", example))); err != nil {
				t.Fatal(err)
			}
			shell := harness.Command{Dir: root, Env: []string{"PATH=" + filepath.Dir(harness.Binary()) + string(filepath.ListSeparator) + os.Getenv("PATH")}}
			headline, _, _ := strings.Cut(shell.Product(t, "check", "--strict").OK(t), "\n")
			if !strings.HasSuffix(headline, " in "+clusters) {
				t.Errorf("check says %q, want %s", headline, clusters)
			}
			page := harness.ReadFile(t, harness.Root("examples", example, "README.md"))
			script := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(page)[1]
			if out := shell.Run(t, "bash", "-ec", "git init -q && "+commitAll+"\n"+script).OK(t); !strings.Contains(out, "nodes are replaced in") {
				t.Errorf("its README's change replaces no node:\n%s", out)
			}
		})
	}
}
