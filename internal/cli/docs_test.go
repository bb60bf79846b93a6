package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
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

// The commands on examples are run by the end-to-end tests. The others name the reader's own files, so only their flags can be tried.
func TestEveryCommandInTheManualHasItsFlags(t *testing.T) {
	tried := 0
	for name, text := range manualPages(t) {
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
			script, err := syntax.NewParser().Parse(strings.NewReader(block[1]), name)
			if err != nil {
				t.Errorf("%v in:\n%s", err, block[1])
				continue
			}
			syntax.Walk(script, func(n syntax.Node) bool {
				call, ok := n.(*syntax.CallExpr)
				if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "karpenter-render" {
					return true
				}
				var args []string
				for _, word := range call.Args[1:] {
					args = append(args, strings.Trim(block[1][word.Pos().Offset():word.End().Offset()], `"'`))
				}
				if stdout, stderr, exit := withoutInput(t, append(args, "--help")...); exit != 0 || !strings.Contains(stdout, "karpenter-render "+args[0]) {
					t.Errorf("%s: %s: %s", name, args, stderr)
				}
				tried++
				return true
			})
		}
	}
	if tried < 50 {
		t.Errorf("only %d commands were found", tried)
	}
}
