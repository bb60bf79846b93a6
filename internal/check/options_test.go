package check_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const smallPool = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: web}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
`

func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWithoutAVersionOnlyOptionsForOlderReleasesPass(t *testing.T) {
	newest := release.Newest().String()
	for option, want := range map[string]int{
		"legacy: keep":               0,
		"sharedKubelet: annotate":    0,
		"legacy: keep on " + newest:  1,
		"from: " + newest + " or so": 1,
	} {
		for _, built := range []bool{false, true} {
			files := map[string]string{
				"pool.yaml": smallPool,
				"pin.yaml":  "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: k}\nspec:\n  " + option + "\n",
			}
			if built {
				files["kustomization.yaml"] = "resources: [pool.yaml, pin.yaml]\n"
			}
			inFolder(t, files)
			if findings := run(t, nil, ".").Findings; findings.Count(finding.Error) != want {
				t.Errorf("%s, in a kustomization %t: want %d errors in\n%s", option, built, want, findings)
			}
		}
	}
}

func TestFlagsThatConflictAreReportedOnce(t *testing.T) {
	for _, files := range []map[string]string{nil, {"pool.yaml": smallPool}} {
		inFolder(t, files)
		if findings := run(t, config.Layer{}.With("role", "a").With("instanceProfile", "b"), ".").Findings; findings.Count(finding.Error) != 1 {
			t.Errorf("with %d files:\n%s", len(files), findings)
		}
	}
}

func TestMigrateIsSuggestedForAValueThatItRenames(t *testing.T) {
	for value, want := range map[string]bool{"settings.aws.clusterName=a": true, "webhook.enabled=true": false} {
		inFolder(t, map[string]string{"install.sh": "helm install karpenter oci://public.ecr.aws/karpenter/karpenter --set " + value + "\n"})
		report := run(t, nil, ".")
		suggested := slices.ContainsFunc(report.Next, func(s check.Step) bool { return strings.HasPrefix(s.Command, "karpenter-render migrate") })
		if suggested != want || len(report.Findings) != 1 {
			t.Errorf("%s: the next steps are %v, after\n%s", value, report.Next, report.Findings)
		}
	}
}

func TestControlCharactersAndLinksAreNotPassedOn(t *testing.T) {
	const name = "a\x1b[31m\n::error::b\u202e.yaml"
	inFolder(t, map[string]string{name: smallPool + `  "\\[here\\](https://example.com)\e[2J": 1` + "\n"})
	report := run(t, config.Layer{}.With("version", "1.14.1").With("from", "1.13.1"), name)
	if text := screenText(t, report, true); strings.Contains(text, "\x1b") || strings.Contains(text, "\n::") {
		t.Errorf("the finding has %q", text)
	}
	inFolder(t, map[string]string{name: smallPool})
	report = run(t, config.Layer{}.With("version", "1.14.1").With("from", "1.13.1"), name)
	text := screenText(t, report, true)
	if want := `karpenter-render plan $'a\033[31m\012::error::b\342\200\256.yaml' `; !strings.Contains(text, want) {
		t.Errorf("want %s in\n%s", want, text)
	}
}
