package cli_test

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func migrated(t *testing.T, before checkout, flags ...string) (after checkout, stderr string) {
	t.Helper()
	work := before.write(t)
	_, stderr, exit := withoutInput(t, append([]string{"migrate", work, "--version=1.14.1", dropAlpha, splitClasses}, flags...)...)
	if exit != 0 {
		t.Fatalf("exit %d: %s", exit, stderr)
	}
	return readCheckout(t, work), stderr
}

func TestMigrateDiffAndCheckWriteNothing(t *testing.T) {
	before := migrateCase(t, "kubelet-moves")
	want, _ := migrated(t, before)
	work := before.write(t)
	t.Chdir(work)
	if stdout, _, exit := withoutInput(t, "migrate", ".", "--version=1.14.1", dropAlpha, splitClasses, "--check"); exit != 1 || !strings.Contains(stdout, "base/pool.yaml") {
		t.Errorf("--check: exit %d\n%s", exit, stdout)
	}
	diff, _, exit := withoutInput(t, "migrate", ".", "--version=1.14.1", dropAlpha, splitClasses, "--diff")
	if exit != 0 || !maps.Equal(before, readCheckout(t, work)) {
		t.Fatalf("--diff: exit %d, or a file changed", exit)
	}
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Missing(t, "git")
	}
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Stdin = strings.NewReader(diff)
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v: %s", err, out)
	}
	if diff := want.diff(readCheckout(t, work)); diff != "" {
		t.Errorf("the diff is not what migrate writes:\n%s", diff)
	}
}

func TestMigrateKeepsHowFilesAreSaved(t *testing.T) {
	forms := map[string]func(string) string{
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"byte order mark": func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	}
	for _, name := range []string{"patches", "embedded"} {
		clean := migrateCase(t, name)
		cleanAfter, _ := migrated(t, clean)
		for form, save := range forms {
			if form == "UTF-16" && name == "patches" {
				continue // kustomize cannot read it
			}
			before := checkout{}
			for file, text := range clean {
				before[file] = save(text)
			}
			after, _ := migrated(t, before)
			for file, text := range cleanAfter {
				if after[file] != save(text) {
					t.Errorf("%s, %s: %s is\n%q", name, form, file, after[file])
				}
			}
		}
	}
}

func TestMigrateKeepsModesAndLinks(t *testing.T) {
	work := checkout{"shared/nodes.yaml": migrateCase(t, "patches")["base/nodes.yaml"]}.write(t)
	file, link := filepath.Join(work, "shared", "nodes.yaml"), filepath.Join(work, "link.yaml")
	if err := cmp.Or(os.Chmod(file, 0o751), os.Symlink(filepath.Join("shared", "nodes.yaml"), link)); err != nil {
		t.Fatal(err)
	}
	if _, stderr, exit := withoutInput(t, "migrate", link, "--version=1.14.1", dropAlpha, splitClasses); exit != 0 {
		t.Fatal(stderr)
	}
	after := readCheckout(t, work)
	info, _ := os.Stat(file)
	if _, err := os.Readlink(link); err != nil || info.Mode() != 0o751 || len(after) != 1 || !strings.Contains(after["shared/nodes.yaml"], "kind: NodePool") {
		t.Errorf("link: %v, mode: %v, files: %v", err, info.Mode(), after)
	}
}

func TestMigrateWritesNothingAfterAnError(t *testing.T) {
	before := migrateCase(t, "patches")
	before["other/pool.yaml"] = "apiVersion: karpenter.sh/v1alpha5\nkind: Provisioner\nmetadata: {name: [\n"
	work := before.write(t)
	stdout, stderr, exit := withoutInput(t, "migrate", work, "--version=1.14.1", dropAlpha, splitClasses)
	if exit != 1 || stdout != "" || !strings.Contains(stderr, "other/pool.yaml:") || !maps.Equal(before, readCheckout(t, work)) {
		t.Errorf("exit %d\n%s%s", exit, stdout, stderr)
	}
}

func TestMigrateWritesCRDsOnlyWhereWanted(t *testing.T) {
	const stale = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: nodepools.karpenter.sh\nspec: {}\n"
	nodes := migrateCase(t, "patches")["base/nodes.yaml"]
	for name, c := range map[string]struct {
		files checkout
		flag  string
		// want counts the CRDs in each file.
		want map[string]int
	}{
		"none":   {checkout{"nodes.yaml": nodes}, "--crds=auto", map[string]int{}},
		"always": {checkout{"a/nodes.yaml": nodes}, "--crds=always", map[string]int{"a/karpenter-crds.yaml": 5}},
		"never":  {checkout{"nodes.yaml": nodes, "crds/pools.yaml": stale}, "--crds=never", map[string]int{"crds/pools.yaml": 1}},
		"present": {
			checkout{"nodes.yaml": nodes, "crds/pools.yaml": stale}, "--crds=auto",
			map[string]int{"crds/pools.yaml": 1, "crds/karpenter-crds.yaml": 4},
		},
		"overlays": {migrateCase(t, "patches"), "--crds=always", map[string]int{"base/karpenter-crds.yaml": 5}},
		"present in a kustomization": {
			checkout{"kustomization.yaml": "resources: [nodes.yaml, pools.yaml]\n", "nodes.yaml": nodes, "pools.yaml": stale}, "--crds=auto",
			map[string]int{"pools.yaml": 1, "karpenter-crds.yaml": 4},
		},
	} {
		after, _ := migrated(t, c.files, c.flag)
		got := map[string]int{}
		for file, text := range after {
			if n := strings.Count(text, "\nkind: CustomResourceDefinition\n"); n > 0 {
				got[file] = n
			}
			if (text == stale) != (c.files[file] == stale && name == "never") {
				t.Errorf("%s: the stale CRD in %s is dealt with wrongly", name, file)
			}
			if strings.HasSuffix(file, "kustomization.yaml") && after[strings.Replace(file, "kustomization", "karpenter-crds", 1)] != "" && !strings.Contains(text, "karpenter-crds.yaml") {
				t.Errorf("%s: %s does not list the CRDs", name, file)
			}
		}
		if again, _ := migrated(t, after, c.flag); !maps.Equal(got, c.want) || !maps.Equal(after, again) {
			t.Errorf("%s: CRDs %v, want %v; a second run changes:\n%.2000s", name, got, c.want, after.diff(again))
		}
	}
}

func TestMigrateShowsWhatAChartMustRender(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm")
	}
	before := checkout{
		"chart/Chart.yaml":           "apiVersion: v2\nname: nodes\nversion: 1.0.0\n",
		"chart/values.yaml":          "zone: eu-west-1a\n",
		"chart/templates/nodes.yaml": strings.Replace(migrateCase(t, "patches")["base/nodes.yaml"], "eu-west-1a", "{{ .Values.zone }}", 1),
	}
	after, stderr := migrated(t, before)
	for _, want := range []string{"warning template ", "chart/templates/nodes.yaml:1:", "chart/templates/nodes.yaml:13:", "\n-kind: Provisioner\n", "\n+kind: NodePool\n"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("%q is not in:\n%s", want, stderr)
		}
	}
	if !maps.Equal(before, after) {
		t.Errorf("the chart changed:\n%s", before.diff(after))
	}
}

func TestMigrateRenamesValuesAndReportsWhatIsLeft(t *testing.T) {
	after, stderr := migrated(t, checkout{
		"release.yaml": `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: karpenter
spec:
  chart:
    spec:
      chart: karpenter
  values:
    settings:
      aws:
        interruptionQueueName: events
`,
		"drain.sh": "kubectl get nodes \\\n  -l karpenter.sh/provisioner-name=api\n",
	})
	if !strings.Contains(after["release.yaml"], "\n      interruptionQueue: events\n") || !strings.Contains(stderr, "drain.sh:2") {
		t.Errorf("%s\n%s", after["release.yaml"], stderr)
	}
}
