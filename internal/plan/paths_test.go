package plan_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// expectPlans checks, for each line of arguments, the verdicts and then what the base is said to lack.
func expectPlans(t *testing.T, rows map[string]string) {
	t.Helper()
	for args, want := range rows {
		d := planOf(t, strings.Fields(args+" --version 1.14.1")...)
		got := d.verdicts()
		for _, f := range d.Findings {
			if f.Code == finding.BaseEmpty || f.Code == finding.NotInBase || f.Severity == finding.Error {
				got += " " + string(f.Severity) + ":" + string(f.Code)
			}
		}
		if got != want {
			t.Errorf("%s: got %s, want %s\n%s", args, got, want, d.Findings)
		}
	}
}

func expectRefusal(t *testing.T, args, want string) {
	t.Helper()
	if _, _, err := tryPlan(t, strings.Fields("--version 1.14.1 "+args)...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", args, err, want)
	}
}

func TestMovedAndRemovedPaths(t *testing.T) {
	git := repository(t)
	write(t, "old/pools.yaml", pair("web"))
	write(t, "stays/pools.yaml", pair("stays"))
	write(t, "notes/README.md", "No pools yet.\n")
	write(t, "deep/gone/pools.yaml", pair("batch"))
	write(t, "deep/gone/pin.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: karpenter}\nspec: {template: {spec: {containers: [{name: controller, image: \"public.ecr.aws/karpenter/controller:1.14.1\"}]}}}\n")
	git("add", ".")
	git("commit", "--message", "Add pools")
	git("clone", ".", ".before")
	git("mv", "old", "new")
	git("rm", "-r", "deep")
	write(t, "new/pools.yaml", pair("web", "class: tags: {team: web}"))
	write(t, "notes/pools.yaml", pair("web"))

	expectPlans(t, map[string]string{
		"new --base HEAD":                    "web=none? warning:base-empty",
		"new --base HEAD --strict":           "web=none? error:base-empty error:pool-may-drift",
		"new --base HEAD --allow base-empty": "web=none warning:base-empty",
		"notes --base HEAD":                  "web=none? warning:base-empty",
		"stays new --base HEAD":              "web=none? stays=none warning:base-empty",
		"stays notes --base HEAD":            "web=none? stays=none warning:base-empty",
		"stays new --base .before":           "web=none? stays=none warning:base-empty",
		"old new --base HEAD":                "web=replaces-nodes",
		"old new --base .before":             "web=replaces-nodes",
		"deep/gone --base HEAD":              "batch=deletes-nodes",
		"deep/gone/pools.yaml --base HEAD":   "batch=deletes-nodes",
		"deep stays --base HEAD":             "batch=deletes-nodes stays=none",
		"deep --base .before":                "batch=deletes-nodes",
		"deep/gone --base .before/deep/gone": "batch=deletes-nodes",
	})
	if d := planOf(t, "deep", "--base", "HEAD"); d.verdicts() != "batch=deletes-nodes" {
		t.Errorf("with the pin removed too, got %s\n%s", d.verdicts(), d.Findings)
	}
	for _, args := range []string{"typo --base HEAD", "stays typo --base HEAD", "typo --base .before", "typo --base .before/old", "deep --from 1.14.1"} {
		expectRefusal(t, args, "no such file")
	}
}

func TestABaseThatIsBothFolderAndRefIsRefused(t *testing.T) {
	git := repository(t)
	write(t, "k/pools.yaml", pair("web"))
	git("add", ".")
	git("commit", "--message", "Add a pool")
	git("tag", "v1")
	git("update-ref", "refs/remotes/origin/main", "HEAD")
	hash := strings.TrimSpace(git("rev-parse", "HEAD"))
	write(t, "k/pools.yaml", pair("web", "node: expireAfter: 1h"))
	for name, full := range map[string]string{"main": "refs/heads/main", "v1": "refs/tags/v1", "origin/main": "refs/remotes/origin/main", hash[:8]: hash} {
		write(t, name+"/x.go", "x\n")
		expectRefusal(t, "k --base "+name, "ambiguous: write --base ./"+name+" for the folder or file, or --base "+full+" ")
		expectPlans(t, map[string]string{"k --base " + full: "web=replaces-nodes", "k --base ./" + name: "web=none? warning:base-empty"})
	}
}

func TestValuesThatTheBaseLacks(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm")
	}
	outside := t.TempDir() + "/outside.yaml"
	write(t, outside, "team: d\n")
	git := repository(t)
	write(t, "c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n")
	write(t, "c/values.yaml", "team: a\n")
	write(t, "c/templates/pools.yaml", pair("web", "class: tags: {team: '{{ .Values.team }}'}"))
	write(t, "prod.yaml", "team: b\n")
	write(t, "plain/pools.yaml", pair("plain"))
	git("add", ".")
	git("commit", "--message", "Add a chart")
	git("clone", ".", ".before")
	write(t, "prod.yaml", "team: c\n")
	write(t, "fresh.yaml", "team: c\n")
	expectPlans(t, map[string]string{
		"c --values prod.yaml --base .before/c":                    "web=none? warning:not-in-base",
		"c --values prod.yaml --base .before":                      "web=replaces-nodes",
		"c --values prod.yaml --base HEAD":                         "web=replaces-nodes",
		"c --values fresh.yaml --base .before":                     "web=none? warning:not-in-base",
		"c --values fresh.yaml --base .before --allow not-in-base": "web=none warning:not-in-base",
		"c --values fresh.yaml --base HEAD":                        "web=replaces-nodes warning:not-in-base",
		"c --base HEAD --values " + outside:                        "web=none? warning:not-in-base",
	})
	git("rm", "-rf", "c", "prod.yaml")
	expectPlans(t, map[string]string{"c plain --values prod.yaml --base HEAD": "web=deletes-nodes plain=none"})
}
