package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// faultyPool has an unknown field on line 11.
func faultyPool(name string) string { return agreedPool(name) + "  wieght: 5\n" }

func ignoring(entries ...string) string {
	return "apiVersion: karpenter-render.dev/v1\nkind: KarpenterClusters\nignore:\n- " + strings.Join(entries, "\n- ") + "\n"
}

// fleet has an overlay of one base for each cluster, which is given as name=version.
func fleet(pool string, clusters ...string) checkout {
	files := checkout{"base/kustomization.yaml": "resources: [pool.yaml, class.yaml]\n", "base/pool.yaml": pool, "base/class.yaml": agreedClass}
	for _, c := range clusters {
		name, version, _ := strings.Cut(c, "=")
		files["envs/"+name+"/kustomization.yaml"] = "resources: [../../base, config.yaml]\n"
		files["envs/"+name+"/config.yaml"] = agreedConfig(version)
	}
	return files
}

// with returns a copy in which some files are replaced. An empty text deletes one.
func (c checkout) with(changes checkout) checkout {
	changed := maps.Clone(c)
	maps.Copy(changed, changes)
	maps.DeleteFunc(changed, func(_, text string) bool { return text == "" })
	return changed
}

// enterChange makes the working folder a repository whose HEAD has one state, and whose files have another.
func enterChange(t *testing.T, before, after checkout) {
	t.Helper()
	t.Chdir(before.write(t))
	runProgram(t, "", "git", "init", "-q")
	runProgram(t, "", "git", "add", "-f", ".")
	runProgram(t, "", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "-qm", "base")
	runProgram(t, "", "git", "rm", "-qr", ".")
	if err := os.CopyFS(".", os.DirFS(after.write(t))); err != nil {
		t.Fatal(err)
	}
}

// problems lists the errors and warnings as code@place[clusters].
func (a answer) problems() string {
	var words []string
	for _, f := range a.Findings {
		if f.Severity != finding.Info {
			words = append(words, fmt.Sprintf("%s@%s%v", f.Code, f.Place(), f.Clusters.All()))
		}
	}
	return strings.Join(words, " ")
}

func (a answer) leftOut(t *testing.T) (counts struct{ Ignored, InBase int }) {
	t.Helper()
	if err := json.Unmarshal([]byte(a.stdout), &counts); err != nil {
		t.Fatal(err)
	}
	return counts
}

func TestAFaultInASharedFileIsReportedOnce(t *testing.T) {
	files := fleet(faultyPool("a"), "dev=1.14.1", "prod=1.13.1")
	enterChange(t, files, files)
	for _, command := range []string{"check", "plan --base HEAD"} {
		args := strings.Fields(command)
		wantSame(t, command, "unknown-field@base/pool.yaml:11[envs/dev envs/prod]", ask(t, append(args, "--format=json")...).problems())
		wantSame(t, command, "unknown-field@base/pool.yaml:11[envs/prod]", ask(t, append(args, "--format=json", "--cluster=pr*")...).problems())
		if text := ask(t, args...).stdout; !strings.Contains(text, "Clusters: envs/dev, envs/prod.") {
			t.Errorf("%s names no clusters:\n%s", command, text)
		}
	}
}

func TestClusterLeavesOutTheFilesOfOthers(t *testing.T) {
	const alert = "expr: karpenter_nodeclaims_terminated > 0\n"
	t.Chdir(fleet(agreedPool("a"), "dev=1.14.1", "prod=1.14.1").with(checkout{"envs/dev/alert.yaml": alert, "alert.yaml": alert}).write(t))
	wantSame(t, "prod", "dead-metric@alert.yaml:1[]", ask(t, "check", "--format=json", "--cluster=envs/prod/").problems())
	wantSame(t, "dev", "dead-metric@alert.yaml:1[] dead-metric@envs/dev/alert.yaml:1[envs/dev]", ask(t, "check", "--format=json", "--cluster=dev").problems())
	if _, stderr, exit := withoutInput(t, "check", "--cluster=stage"); exit != 2 || !strings.Contains(stderr, "envs/dev, envs/prod") {
		t.Errorf("exit %d: %s", exit, stderr)
	}
}

func TestIgnore(t *testing.T) {
	const entry = `{code: unknown-field, path: "base/**", object: NodePool/a, reason: dropped}`
	files := fleet(faultyPool("a"), "dev=1.14.1", "prod=1.14.1").with(checkout{
		".karpenter-render.yaml": ignoring(entry, "{code: dead-metric, reason: stale}", "{code: pool-deleted, reason: stale}"),
	})
	enterChange(t, files, files.with(checkout{"base/class.yaml": "# edited\n" + agreedClass}))
	for command, want := range map[string]string{
		"check":               "ignore-unused@.karpenter-render.yaml:5[]",
		"check --cluster dev": "",
		"check envs/dev":      "",
		"plan --base HEAD":    "ignore-unused@.karpenter-render.yaml:6[]",
	} {
		got := ask(t, append(strings.Fields(command), "--format=json")...)
		wantSame(t, command, want, got.problems())
		wantSame(t, command+": the exit code and the count", [2]int{0, 1}, [2]int{got.exit, got.leftOut(t).Ignored})
	}
	if plan := ask(t, "plan", "--base=HEAD").stdout; !strings.Contains(plan, "kept in 2 NodePools\n1 finding ignored") {
		t.Errorf("the ignored error hides the verdicts:\n%s", plan)
	}
	if got := ask(t, "check", "--format=github"); !strings.Contains(got.stderr, "1 ignored") {
		t.Errorf("the annotations come with no count: %s", got.stderr)
	}
	t.Chdir("envs")
	if got := ask(t, "check", "dev"); got.exit != 0 || !strings.Contains(got.stdout, "Findings: 1 ignored") {
		t.Errorf("from a folder below the top:\n%s", got.stdout)
	}
}

func TestAChangeCannotSilenceItselfUnseen(t *testing.T) {
	golden, _ := filepath.Abs("testdata/ignore-findings.txt")
	files := fleet(agreedPool("a"), "prod=1.14.1").with(checkout{".karpenter-render.yaml": ignoring("{path: gone, reason: old}")})
	enterChange(t, files, files.with(checkout{
		"base/pool.yaml": faultyPool("a"), ".karpenter-render.yaml": ignoring(`{path: "**", reason: trust me}`, "{path: gone, reason: reworded}"),
	}))
	wantSame(t, "plan", "ignore-added@.karpenter-render.yaml:4[] ignore-unused@.karpenter-render.yaml:5[]",
		ask(t, "plan", "--base=HEAD", "--format=json").problems())
	wantSame(t, "check", "ignore-added@.karpenter-render.yaml:4[]", ask(t, "check", "--base=HEAD", "--format=json", "--strict").problems())
	testenv.Golden(t, golden, []byte(ask(t, "plan", "--base=HEAD").Findings.String()))
}

func TestCheckBase(t *testing.T) {
	const alert, otherAlert = "- expr: karpenter_nodeclaims_terminated > 0\n", "- expr: karpenter_nodeclaims_terminated > 9\n"
	before := fleet(faultyPool("a"), "dev=1.13.1", "prod=1.13.1").with(checkout{"alerts.yaml": alert})
	for name, c := range map[string]struct {
		after  checkout
		want   string
		inBase int
	}{
		"moved lines": {before.with(checkout{"base/pool.yaml": "# moved\n" + faultyPool("a"), "alerts.yaml": "# moved\n" + alert}), "", 2},
		"renamed files": {before.with(checkout{"base/pool.yaml": "", "base/p.yaml": faultyPool("a"), "alerts.yaml": "", "rules.yaml": alert,
			"base/kustomization.yaml": "resources: [p.yaml, class.yaml]\n"}), "", 2},
		"a renamed cluster": {fleet(faultyPool("a"), "dev=1.13.1", "live=1.13.1"), "", 1},
		"an upgrade":        {fleet(faultyPool("a"), "dev=1.14.1", "prod=1.13.1"), "", 1},
		"a second copy":     {before.with(checkout{"alerts.yaml": otherAlert + alert}), "dead-metric@alerts.yaml:1[]", 2},
		"another file":      {before.with(checkout{"alerts.yaml": "[]\n", "rules.yaml": alert}), "dead-metric@rules.yaml:1[]", 1},
		"another object":    {before.with(checkout{"base/pool.yaml": documents(faultyPool("a"), faultyPool("b"))}), "unknown-field@base/pool.yaml:23[envs/dev envs/prod]", 2},
		"a new cluster":     {before.with(fleet(faultyPool("a"), "new=1.13.1")), "unknown-field@base/pool.yaml:11[envs/new]", 1},
	} {
		t.Run(name, func(t *testing.T) {
			enterChange(t, before, c.after)
			got := ask(t, "check", "--base=HEAD", "--format=json")
			wantSame(t, "the findings", c.want, got.problems())
			wantSame(t, "the count", c.inBase, got.leftOut(t).InBase)
			wantSame(t, "whether it fails", strings.HasPrefix(c.want, "unknown-field"), got.exit == 1)
		})
	}
}

func TestRenderCluster(t *testing.T) {
	t.Chdir(fleet(betaPair("a", "a"), "old=0.37.8", "new=1.0.14").with(checkout{"base/class.yaml": "# none\n"}).write(t))
	for name, want := range map[string]string{"old": "karpenter.sh/v1beta1\n", "envs/new": "karpenter.sh/v1\n"} {
		got := ask(t, "render", "--cluster", name)
		if got.exit != 0 || !strings.Contains(got.stdout, want) || strings.Count(got.stdout, "\nkind: ") != 2 {
			t.Errorf("%s: exit %d\n%s%s", name, got.exit, got.stdout, got.stderr)
		}
	}
	if _, stderr, exit := withoutInput(t, "render", "--cluster=*"); exit != 2 || !strings.Contains(stderr, "several clusters") {
		t.Errorf("exit %d: %s", exit, stderr)
	}
}

func TestCheckReadsStdin(t *testing.T) {
	var out strings.Builder
	exit := cli.Run(t.Context(), []string{"--offline", "check", "-", "--version=1.14.1"},
		cli.Streams{In: strings.NewReader(faultyPool("a")), Out: &out, Err: &out})
	if exit != 1 || !strings.Contains(out.String(), "error unknown-field stdin:11") {
		t.Errorf("exit %d\n%s", exit, &out)
	}
}

func TestOutsideFlags(t *testing.T) {
	const secrets = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: c, " +
		"labels: {karpenter.sh/provisioner-name: x}}, stringData: {name: c, config: hunter2}}\n"
	files := fleet(agreedPool("a"), "prod=1.13.1").with(checkout{"secrets.yaml": secrets, "broken.txt": "config: *hunter2\n"})
	enterChange(t, files, files)
	flags := []string{"--format=json", "--repo=https://me:hunter2@git.example.com/a=base", "--cluster-secrets=secrets.yaml"}
	for _, command := range []string{"check", "check --base HEAD", "plan --base HEAD"} {
		got := ask(t, append(strings.Fields(command), flags...)...)
		if got.problems() != "" || got.leftOut(t).InBase > 0 || strings.Contains(got.stdout, "hunter2") {
			t.Errorf("%s:\n%s", command, got.stdout)
		}
	}
	next := ask(t, append([]string{"check"}, flags...)...).Next
	if len(next) == 0 || !strings.HasSuffix(next[0].Command, " --repo https://git.example.com/a=base --cluster-secrets secrets.yaml") {
		t.Errorf("the flags are not repeated in %v", next)
	}
	for args, want := range map[string]string{
		"check --repo=base": "URL=DIR", "plan . --repo=u=absent": "not a folder", "check --cluster-secrets=broken.txt": "not valid YAML",
		"check --cluster-secrets=base/pool.yaml": "no Secret", "render base --repo=u=base": "need --cluster",
	} {
		if _, stderr, exit := withoutInput(t, strings.Fields(args)...); exit != 2 || !strings.Contains(stderr, want) || strings.Contains(stderr, "hunter2") {
			t.Errorf("%s: exit %d: %s", args, exit, stderr)
		}
	}
}

func TestAnAllowedUnknownFieldIsLeftOut(t *testing.T) {
	for name, c := range map[string]struct{ input, errors string }{
		"as written":                        {faultyPool("a"), ""},
		"converted":                         {betaPool("a", "default") + "  wieght: 5\n---\n" + agreedClass, ""},
		"many":                              {faultyPool("a") + manyUnknownFields(), ""},
		"a misspelt field that is required": {strings.Replace(agreedPool("a"), "operator:", "operater:", 1), "invalid-field"},
		"the only field of a term":          {strings.Replace(agreedClass, "[{tags:", "[{tgas:", 1), "invalid-field"},
		"the same, converted": {strings.NewReplacer("aws/v1", "aws/v1beta1", "amiSelectorTerms: [{alias: al2023@v20240807}]", "amiFamily: AL2023",
			"[{tags:", "[{tgas:").Replace(agreedClass), "invalid-field"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(checkout{"in.yaml": c.input}.write(t))
			got := ask(t, "render", "in.yaml", "--version=1.14.1", "--crds=never", "--allow=unknown-field")
			var codes []string
			for _, f := range got.Findings[:got.Findings.Count(finding.Error)] {
				codes = append(codes, string(f.Code))
			}
			wantSame(t, "the errors", c.errors, strings.Join(slices.Compact(codes), " "))
			if !strings.Contains(got.stderr, "warning unknown-field") || strings.Contains(got.stdout, "wieght") || (got.stdout == "") != (c.errors != "") {
				t.Errorf("%s%s", got.stdout, got.stderr)
			}
		})
	}
}

func manyUnknownFields() string {
	var text strings.Builder
	for i := range finding.MostForAnObject + 1 {
		fmt.Fprintf(&text, "  wieght%d: 5\n", i)
	}
	return text.String()
}
