package cli_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAChangeWithAnUpgradeFitsAScreen(t *testing.T) {
	for _, move := range [][2]string{{"1.8.8", "1.14.1"}, {"1.1.5", "1.15.3"}, {"1.0.8", "1.15.3"}, {"1.14.1", "1.3.3"}} {
		at := func(version string) checkout {
			return checkout{"apps/controller.yaml": application("karpenter", toProd, controllerAt(version))}
		}
		before := plainNodes().with(at(move[0]))
		enterChange(t, before, before.with(at(move[1])).with(checkout{"nodes/all.yaml": nodesWithRole("b")}))
		brief, all := ask(t, "plan", "--base=HEAD").stdout, ask(t, "plan", "--base=HEAD", "--all").stdout
		headline, _, _ := strings.Cut(brief, "\n")
		if strings.Count(brief, "\n") > 45 || !strings.HasPrefix(headline, "Karpenter "+move[0]+" to "+move[1]+": ") || !strings.Contains(headline, " in 1 NodePool") {
			t.Errorf("%d lines:\n%s", strings.Count(brief, "\n"), brief)
		}
		if strings.Contains(brief, "Step 1 of") || !strings.Contains(all, "Step 1 of") {
			t.Errorf("the steps are not behind --all:\n%s", all)
		}
	}
}

func TestUpgradesToOneVersionShareTheirNotes(t *testing.T) {
	at := func(prod, dev string) checkout {
		return plainNodes().with(checkout{
			"apps/controller.yaml": application("karpenter", toProd, controllerAt(prod)),
			"apps/dev.yaml":        application("dev", toDev, controllerAt(dev), fromHere("nodes")),
		})
	}
	enterChange(t, at("1.3.3", "1.8.8"), at("1.15.3", "1.15.3"))
	text := ask(t, "plan", "--base=HEAD").stdout
	for _, want := range []string{"Upgrade from 1.3.3, 1.8.8 to 1.15.3, for prod, dev\n", "- 1.6: ", "- 1.9: ", "- 1.15: Node repair"} {
		if strings.Count(text, want) != 1 || strings.Count(text, "\n") > 45 {
			t.Errorf("want %q once in 45 lines:\n%s", want, text)
		}
	}
}

func TestAnUpgradeStartsFromWhatTheRepositorySets(t *testing.T) {
	t.Chdir(plainNodes().write(t))
	for args, want := range map[string]string{
		"plan . --version=1.14.1":                             "Upgrade the CRDs first",
		"plan . --from-kube-version=1.33 --kube-version=1.34": "Karpenter 1.8.8, Kubernetes 1.33 to 1.34: ",
		"plan . --kube-version=1.34":                          "add --from or --from-kube-version",
		"plan":                                                "as in plan --base main",
	} {
		if a := ask(t, strings.Fields(args)...); !strings.Contains(a.stdout+a.stderr, want) {
			t.Errorf("%s lacks %q:\n%s%s", args, want, a.stdout, a.stderr)
		}
	}
}

func TestACommentSaysARepeatedFindingOnce(t *testing.T) {
	at := func(role string) checkout {
		return checkout{
			"apps/prod.yaml": application("prod", toProd, fromHere("nodes")), "apps/dev.yaml": application("dev", toDev, fromHere("nodes")),
			"nodes/all.yaml": nodesWithRole(role),
		}
	}
	enterChange(t, at("a"), at("b"))
	comment := ask(t, "plan", "--base=HEAD", "--format=markdown").stdout
	if strings.Count(comment, "`no-version`") != 1 || !strings.Contains(comment, " in `dev, prod`: ") ||
		!strings.Contains(comment, "`{apiVersion: karpenter-render.dev/v1, kind: KarpenterClusters, ") {
		t.Error(comment)
	}
}

// fleetOf gives each of 100 clusters a folder of its own, and an upgrade with it.
func fleetOf(version string, nodes func(cluster int) string) checkout {
	files := checkout{}
	for i := range 100 {
		to := fmt.Sprintf("name: c%03d", i)
		files[fmt.Sprintf("apps/%d.yaml", i)] = application(fmt.Sprint("all-", i), to, controllerAt(version), fromHere(fmt.Sprint("nodes/", i)))
		files[fmt.Sprintf("nodes/%d/all.yaml", i)] = nodes(i)
	}
	return files
}

func TestClustersWithTheSameResultAreFolded(t *testing.T) {
	before := fleetOf("1.14.1", func(int) string { return nodesWithRole("node") })
	enterChange(t, before, fleetOf("1.14.1", func(i int) string {
		if i < 60 {
			return nodesWithRole(fmt.Sprint("role-", i))
		}
		return nodesWithRole("node")
	}))
	text := ask(t, "plan", "--base=HEAD").stdout
	for _, want := range []string{"nodes are replaced in 60 NodePools and kept in 40\n", "c004, and 55 more: Karpenter 1.14.1\n", "The values are those of c000.", "and 35 more: no change to 40 NodePools\n"} {
		if !strings.Contains(text, want) || strings.Count(text, "\n") > 15 {
			t.Errorf("want %q in a few lines:\n%s", want, text)
		}
	}
	if checked := ask(t, "check", "--version=1.14.1").stdout; !strings.Contains(checked, "and 95 more: Karpenter 1.14.1, 1 NodePool\n") || strings.Count(checked, "\n") > 30 {
		t.Error(checked)
	}
}

func TestTheCommentForAFleetFitsGitHub(t *testing.T) {
	nodes := func(value string) func(int) string {
		return func(i int) string {
			text := strings.ReplaceAll(nodesWithRole("node"), "name: a\n", fmt.Sprintf("name: pool-%d\n", i)) + "  tags:\n"
			for tag := range 12 {
				text += fmt.Sprintf("    tag-%d: %s\n", tag, strings.Repeat(value, 100))
			}
			return text
		}
	}
	enterChange(t, fleetOf("1.8.8", nodes("a")), fleetOf("1.14.1", nodes("b")))
	comment := ask(t, "plan", "--base=HEAD", "--format=markdown").stdout
	if len(comment) > 65_000 || !strings.Contains(comment, "more clusters are left out") || !strings.HasSuffix(comment, "</details>\n") ||
		!strings.HasPrefix(comment, "## Karpenter in 100 clusters: nodes are replaced in 100 NodePools\n") {
		t.Errorf("%d bytes:\n%.2000s", len(comment), comment)
	}
}
