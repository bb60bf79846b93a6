package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func manualPages(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../examples/*/README.md"} {
		names, _ := filepath.Glob(pattern)
		if len(names) == 0 {
			t.Fatal("nothing matches " + pattern)
		}
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = string(text)
		}
	}
	return pages
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, anchors := manualPages(t), map[string]bool{}
	for name, text := range pages {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
			anchor := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			anchors[name+"#"+strings.ReplaceAll(anchor, " ", "-")] = true
		}
	}
	for name, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(text, -1) {
			target := name
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(name), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !anchors[target+link[2]] {
				t.Errorf("%s: %s%s leads nowhere", name, link[1], link[2])
			}
		}
	}
}

// commandsOf gives the arguments of each call of the tool in a page's shell blocks and at the end of its tables' rows.
func commandsOf(t *testing.T, page string) (commands [][]string) {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```|\\| `(karpenter-render [^`]*)` \\|\n").FindAllStringSubmatch(page, -1) {
		text := block[1] + block[2]
		script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
		if err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		syntax.Walk(script, func(n syntax.Node) bool {
			if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "karpenter-render" {
				var args []string
				for _, word := range call.Args[1:] {
					args = append(args, strings.Trim(text[word.Pos().Offset():word.End().Offset()], `"'`))
				}
				commands = append(commands, args)
			}
			return true
		})
	}
	return commands
}

// readersFiles are those that a page's commands take the reader to have.
func readersFiles(t *testing.T, page string) checkout {
	t.Helper()
	files := checkout{
		"clusters/prod/all.yaml": nodesWithRole("node"), "karpenter/all.yaml": nodesWithRole("node"),
		"apps/prod.yaml": application("prod", toProd, controllerAt("1.14.1"), fromHere("clusters/prod")),
	}
	switch filepath.Base(page) {
	case "check.md":
		files["apps/prod.yaml"] = application("prod", toProd, controllerAt("1.0.14"), fromHere("clusters/prod"))
	case "plan.md":
		files["karpenter/all.yaml"] = strings.Replace(betaNodes, "AL2023", "AL2", 1)
		files["live.yaml"] = files["karpenter/all.yaml"]
	case "migrate.md":
		files["live.yaml"] = nodesWithRole("node")
	case "render.md":
		files = files.with(poolsChart()).with(checkout{"apps/controller.yaml": "", "prod.yaml": "role: prod\n"})
		files["chart/templates/config.yaml"] = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: a}\n" +
			"spec: {webhookService: karpenter, webhookNamespace: karpenter}\n"
	case "argocd.md":
		return checkout{"all.yaml": nodesWithRole("node"), "application.yaml": application("prod", toProd, fromHere("nodes"))}
	case "integrations.md":
		for name, text := range readCheckout(t, "../../examples/helm/pools") {
			files["examples/helm/pools/"+name] = text
		}
	}
	return files
}

func TestEveryCommandInTheManualRuns(t *testing.T) {
	source, ran := testenv.CRDSource(t), 0
	policies, _, _ := withoutInput(t, strings.Fields("iam --version 1.14.1"+prodCluster)...)
	for page, text := range manualPages(t) {
		// The end-to-end tests run these pages' commands, in order and in a shell.
		if slices.Contains([]string{"README.md", "start.md", "upgrade.md"}, filepath.Base(page)) {
			continue
		}
		files := readersFiles(t, page)
		for _, args := range commandsOf(t, text) {
			ran++
			t.Run(filepath.Base(page)+" "+args[0], func(t *testing.T) {
				enterChange(t, files, files)
				runProgram(t, "", "git", "update-ref", "refs/remotes/origin/main", "HEAD")
				if err := os.CopyFS("..", os.DirFS(checkout{"secrets.yaml": clusterSecrets, "charts/notes.txt": "text"}.write(t))); err != nil {
					t.Fatal(err)
				}
				t.Setenv("ARGOCD_APP_PARAMETERS", `[{"name": "version", "string": "1.14.1"}]`)
				stdin := nodesWithRole("node")
				if args[0] == "iam" {
					stdin = policies
				}
				var out strings.Builder
				all := append([]string{"--offline", "--crd-source", source, "--cache-dir", t.TempDir()}, args...)
				if exit := cli.Run(t.Context(), all, cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &out}); exit != 0 {
					t.Errorf("%s: exit %d\n%.1500s", args, exit, out.String())
				}
			})
		}
	}
	if ran < 30 {
		t.Errorf("only %d commands were found", ran)
	}
}

const clusterSecrets = `apiVersion: v1
kind: Secret
metadata: {name: prod, labels: {argocd.argoproj.io/secret-type: cluster}}
stringData: {name: prod, server: "https://prod.example.com"}
`
