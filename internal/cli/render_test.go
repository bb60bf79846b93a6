package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const alphaExample = "../../examples/alpha/pools.yaml"

func TestRenderTheAlphaExample(t *testing.T) {
	stdout, stderr, exit := withoutInput(t, "render", alphaExample, "--version", "v1.14.1")
	if crds := strings.Count(stdout, "\nkind: CustomResourceDefinition\n"); exit != 0 || crds != 5 {
		t.Fatalf("exit %d with %d CRDs:\n%s", exit, crds, stderr)
	}
	stdout, _, _ = withoutInput(t, "render", alphaExample, "--version", "1.14.1", "--crds", "never")
	testenv.Golden(t, "../../examples/alpha/expected.txt", []byte(stdout))
}

func TestRenderFailsWithNoManifestsAndAReport(t *testing.T) {
	for _, c := range []struct {
		args, stderr, version string
		exit                  int
		code                  finding.Code
	}{
		{alphaExample + " --version 1.14.1 --from 0.31.5", "must first run 0.32.10", "1.14.1", 1, finding.StopSkipped},
		{alphaExample + " --version 1.14.1 --strict", "add alpha-dropped to the option allow", "1.14.1", 1, finding.AlphaDropped},
		{alphaExample, "Set the option version", "", 1, finding.NoVersion},
		{"- --version 1.14.1", "no objects", "1.14.1", 1, finding.NoInput},
		{alphaExample + " --version 0.37.8", "crds pull", "0.37.8", 2, finding.CRDsUnavailable},
		{"missing.yaml --version 1.14.1", "missing.yaml", "", 2, ""},
		{alphaExample + " --version 1.14.1 --set a=b", "no source is a chart", "", 2, ""},
		{alphaExample + " --legacy maybe", "keep, drain, drop", "", 2, ""},
	} {
		path := filepath.Join(t.TempDir(), "report.json")
		stdout, stderr, exit := withoutInput(t, append([]string{"render", "--report", path}, strings.Fields(c.args)...)...)
		if exit != c.exit || stdout != "" || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s: exit %d, %d bytes of manifests, and:\n%s", c.args, exit, len(stdout), stderr)
		}
		var report finding.Report
		data, _ := os.ReadFile(path)
		if err := json.Unmarshal(data, &report); err != nil || report.Version != c.version || !strings.Contains(string(data), string(c.code)) {
			t.Errorf("%s: the report is %s (%v)", c.args, data, err)
		}
	}
}

func TestRenderGoesOnWithoutCRDsThatOnlyValidationWanted(t *testing.T) {
	stdout, stderr, exit := withoutInput(t, "render", alphaExample, "--version", "0.37.8", "--crds=false")
	if exit != 0 || !strings.Contains(stdout, "karpenter.sh/v1beta1") || !strings.Contains(stderr, "warning not-validated") {
		t.Errorf("exit %d:\n%s", exit, stderr)
	}
}

func TestRenderToAFolder(t *testing.T) {
	in, out := filepath.Join(t.TempDir(), "odd.yaml"), t.TempDir()
	const odd = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: '../A:b', namespace: ns}\n"
	if err := os.WriteFile(in, []byte(odd+"---\n# nothing\n---\n"+odd), 0o644); err != nil {
		t.Fatal(err)
	}
	stdout, stderr, exit := withoutInput(t, "render", alphaExample, in, "--version", "1.14.1", "--crds", "never", dropAlpha, "--output-dir", out)
	var names []string
	entries, _ := os.ReadDir(out)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	want := []string{"configmap_ns_a-b.yaml", "configmap_ns_a-b_2.yaml", "ec2nodeclass_private.yaml", "nodepool_web.yaml"}
	if diff := cmp.Diff(want, names); exit != 0 || stdout != "" || diff != "" {
		t.Errorf("exit %d:\n%s%s", exit, stderr, diff)
	}
}

func TestExplain(t *testing.T) {
	for args, want := range map[string]string{"": "\nclass-split ", "class-split": "Impact: replaces-nodes", "class-splt": "the nearest is class-split"} {
		if stdout, stderr, _ := withoutInput(t, strings.Fields("explain "+args)...); !strings.Contains(stdout+stderr, want) {
			t.Errorf("explain %s lacks %q:\n%s%s", args, want, stdout, stderr)
		}
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	subcommand := regexp.MustCompile(`(?m)^  (\S+)`)
	visited := 0
	for queue := [][]string{nil}; len(queue) > 0; queue = queue[1:] {
		help, _, exit := withoutInput(t, append(slices.Clone(queue[0]), "--help")...)
		if visited++; exit != 0 || !strings.Contains(help, "\nExamples:\n") {
			t.Errorf("%v has no example:\n%s", queue[0], help)
		}
		_, commands, _ := strings.Cut(help, "Available Commands:\n")
		commands, _, _ = strings.Cut(commands, "\n\n")
		for _, match := range subcommand.FindAllStringSubmatch(commands, -1) {
			if match[1] != "help" {
				queue = append(queue, append(slices.Clone(queue[0]), match[1]))
			}
		}
	}
	if visited < 18 {
		t.Errorf("only %d commands were found", visited)
	}
}
