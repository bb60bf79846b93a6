package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASourceIsBuiltAtItsRevision(t *testing.T) {
	tracking := func(revision string) checkout {
		return checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("nodes", "targetRevision: '"+revision+"'"))}
	}
	git := func(args ...string) {
		runProgram(t, "", "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	}
	before := plainNodes().with(tracking("v1.0.0"))
	enterChange(t, before, before.with(checkout{"nodes/all.yaml": nodesWithRole("b")}))
	git("tag", "v1.0.0")
	if got := ask(t, "plan", "--base", "HEAD", "--format=json").verdicts(t); got != "prod@1.8.8 a=kept" {
		t.Errorf("an edit that the tag lacks gives %s", got)
	}
	git("add", ".")
	git("commit", "-qm", "role")
	git("tag", "v1.1.0")
	for revision, want := range map[string]string{"v1.1.0": "a=replaced", "1.*": "a=replaced", "v2.0.0": "a=may"} {
		if err := os.WriteFile("apps/nodes.yaml", []byte(tracking(revision)["apps/nodes.yaml"]), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := ask(t, "plan", "--base", "HEAD", "--format=json").verdicts(t); !strings.Contains(got, "prod@1.8.8 "+want) {
			t.Errorf("moving to %s gives %s, want %s", revision, got, want)
		}
	}
}

func TestABaseCommitStandsForTheBranchThatHasMovedOnFromIt(t *testing.T) {
	before := plainNodes().with(checkout{"apps/nodes.yaml": application("nodes", toProd, fromHere("nodes", "targetRevision: develop"))})
	enterChange(t, before, before)
	runProgram(t, "", "sh", "-ec", `
		commit() { git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q --allow-empty -m "$1"; }
		git add . && git branch -M main && git switch -qc develop && commit base && commit later
		git switch -qc feature develop~1 && sed -i.bak 's/role: node/role: b/' nodes/all.yaml && rm nodes/all.yaml.bak && git add . && commit role`)
	if got := ask(t, "plan", "--base", "HEAD~1", "--format=json").verdicts(t); got != "prod@1.8.8 a=replaced" {
		t.Errorf("got %s", got)
	}
}

func TestAChartInAnotherRepository(t *testing.T) {
	library := poolsChart().write(t)
	before := checkout{
		"apps/controller.yaml": poolsChart()["apps/controller.yaml"], "prod.yaml": "role: a\n",
		"apps/nodes.yaml": application("nodes", toProd, "repoURL: 'git@git.example.com:library.git', path: chart, helm: {valueFiles: [$fleet/prod.yaml]}",
			ownRepository+", ref: fleet"),
	}
	enterChange(t, before, before.with(checkout{"prod.yaml": "role: b\n"}))
	for flag, want := range map[string]string{"--offline": "prod@1.8.8 not-read", "--repo=https://git.example.com/library=" + library: "prod@1.8.8 a=replaced"} {
		if got := ask(t, "plan", "--base", "HEAD", "--format=json", flag).verdicts(t); got != want {
			t.Errorf("%s gives %s, want %s", flag, got, want)
		}
	}
}

func TestAnAppReadsNothingOutsideTheRepository(t *testing.T) {
	outside := checkout{"values.yaml": "role: hunter2\n", "nodes/all.yaml": nodesWithRole("hunter2"), "nodes/kustomization.yaml": "resources: [all.yaml]\n"}.write(t)
	up := strings.Repeat("../", 20) + filepath.ToSlash(outside)
	for name, files := range map[string]checkout{
		"a path":          {"apps/nodes.yaml": application("karpenter-nodes", toProd, fromHere(up+"/nodes"))},
		"a values file":   {"apps/nodes.yaml": application("nodes", toProd, fromHere("chart", "helm: {valueFiles: ["+up+"/values.yaml]}"))},
		"a link":          {"apps/nodes.yaml": application("nodes", toProd, fromHere("chart", "helm: {valueFiles: [/link.yaml]}"))},
		"a base":          {"karpenter/kustomization.yaml": "resources: [pool.yaml, " + up + "/nodes]\n", "karpenter/pool.yaml": agreedPool("b")},
		"declared values": {".karpenter-render.yaml": declaring("name: prod, sources: [{path: chart, values: [link.yaml]}]")},
	} {
		t.Run(name, func(t *testing.T) {
			enterChange(t, poolsChart(), poolsChart().with(files))
			if err := os.Symlink(filepath.Join(outside, "values.yaml"), "link.yaml"); err != nil {
				t.Skip(err)
			}
			planned := ask(t, "plan", "--base", "HEAD", "--format=json")
			if strings.Contains(planned.stdout+planned.stderr, "hunter2") || !strings.Contains(planned.stdout, `"incomplete": true`) {
				t.Errorf("exit %d:\n%s", planned.exit, planned.stdout)
			}
		})
	}
}

func TestABaseNeedsNoBlobThatTheWorkTreeHas(t *testing.T) {
	before := plainNodes().with(checkout{"same.yaml": "a: 1\n", "picture.png": "old"})
	enterChange(t, before, before.with(checkout{"picture.png": "new"}))
	runProgram(t, "", "git", "add", ".")
	for _, name := range []string{"same.yaml", "picture.png"} {
		hash := strings.TrimSpace(runProgram(t, "", "git", "rev-parse", "HEAD:"+name))
		if err := os.Remove(filepath.Join(".git", "objects", hash[:2], hash[2:])); err != nil {
			t.Fatal(err)
		}
	}
	if got := ask(t, "plan", "--base", "HEAD", "--format=json").verdicts(t); got != "prod@1.8.8 a=kept" {
		t.Errorf("got %s", got)
	}
}

func TestAppsAreFollowedFromAFolderOfTheRepository(t *testing.T) {
	before := poolsChart().with(checkout{
		"apps/nodes.yaml": application("nodes", toProd, fromHere("chart", "helm: {valueFiles: [/apps/prod.yaml]}")), "apps/prod.yaml": "role: a\n",
		"apps/more.yaml": application("more", toProd, fromHere("apps/more")), "apps/more/pool.yaml": agreedPool("b"),
	})
	enterChange(t, before, before.with(checkout{"apps/prod.yaml": "role: b\n"}))
	t.Chdir("apps")
	if got := ask(t, "plan", "--base", "HEAD", "--format=json").verdicts(t); got != "prod@1.8.8 a=replaced b=replaced" {
		t.Errorf("got %s", got)
	}
}
