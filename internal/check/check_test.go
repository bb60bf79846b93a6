package check_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	printer "github.com/karpenter-render/karpenter-render/internal/report"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func run(t *testing.T, flags config.Layer, paths ...string) check.Report {
	t.Helper()
	options := source.Options{Keep: check.Matters}
	options.Build.Offline, options.Chart.Offline = true, true
	store := crd.Store{Offline: true, CacheDir: t.TempDir()}
	report, err := check.Run(t.Context(), check.Request{Workspace: source.Open(t.Context(), paths, options), Render: render.Request{
		Overrides: flags,
		CRDs:      func(r release.Release, digest string) ([]crd.File, error) { return store.Load(t.Context(), r, digest) },
	}})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func screenText(t *testing.T, result check.Report, all bool) string {
	t.Helper()
	var out strings.Builder
	if err := printer.CheckText(&out, result, printer.Screen{Width: 100, All: all}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCases(t *testing.T) {
	dirs, _ := filepath.Glob("testdata/*")
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Chdir(filepath.Join(dir, "input"))
			report := run(t, nil, ".")
			screen := screenText(t, report, false)
			testenv.Golden(t, "../screen.txt", []byte(screen))
			testenv.Golden(t, "../findings.txt", []byte(report.Findings.String()))

			var lists map[string]any
			data, err := json.Marshal(report)
			if err := errors.Join(err, json.Unmarshal(data, &lists)); err != nil {
				t.Fatal(err)
			}
			for _, key := range []string{"pins", "objects", "findings", "next"} {
				if _, ok := lists[key].([]any); !ok {
					t.Errorf("%s is %v, want a list", key, lists[key])
				}
			}
			all := screenText(t, report, true)
			for _, f := range report.Findings {
				if !strings.Contains(all, f.Place()) {
					t.Errorf("the unfolded screen lacks %s", f)
				}
			}
		})
	}
}

func TestACleanRepositoryPassesStrictly(t *testing.T) {
	report := run(t, config.Layer{}.With("strict", "true"), "testdata/clean/input")
	if report.Findings.Failed() || report.Findings.Count(finding.Warning) > 0 || len(report.Objects) != 2 {
		t.Errorf("got %d objects and:\n%s", len(report.Objects), report.Findings)
	}
}

func TestStrictAndAllow(t *testing.T) {
	strict := config.Layer{}.With("strict", "true")
	if !run(t, strict, "testdata/fleet/input/monitoring").Findings.Failed() {
		t.Error("a dead metric passes under strict")
	}
	if run(t, strict.With("allow", "dead-metric"), "testdata/fleet/input/monitoring").Findings.Failed() {
		t.Error("an allowed dead metric fails")
	}
}

func TestWhatTheControllerRejectsIsAnError(t *testing.T) {
	const class = "../render/testdata/guards/rejected-by-controller/input.yaml"
	asked := config.Layer{}.With("version", "1.15.0")
	if found := run(t, asked, class).Findings; found.Count(finding.Error) != 2 {
		t.Errorf("want clusterDNS and podsPerCore as errors, got:\n%s", found)
	}
	if found := run(t, asked.With("allow", "kubelet-rejected"), class).Findings; found.Failed() {
		t.Errorf("allow does not lift:\n%s", found)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "-a b,100%:$(x).yaml"
	manifest := "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: \"x\\n::error::[y](z)\\e[2J\"}\n" +
		"spec: {template: {spec: {nodeSelector: {karpenter.sh/provisioner-name: web}}}}\n"
	if err := os.WriteFile(name, []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	report := run(t, nil, name)

	if want := "karpenter-render migrate './" + name + "' --version " + release.Newest().String() + " --diff"; report.Next[0].Command != want {
		t.Errorf("the next command is %s, want %s", report.Next[0].Command, want)
	}
}

// In real manifests, no object of a version that is gone lacks a finding on its header.
func TestNoOldObjectOfTheCorpusIsLeftUnsaid(t *testing.T) {
	t.Chdir(testenv.Corpus(t))
	report := run(t, nil, ".")
	if len(report.Objects) < 100 {
		t.Fatalf("found only %d objects", len(report.Objects))
	}
	files, _, _ := source.Open(t.Context(), []string{"."}, source.Options{}).Files()
	for _, file := range files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			old := strings.Contains(line, "karpenter.sh/v1alpha5") ||
				strings.Contains(line, "apiVersion: karpenter") && strings.Contains(line, "v1beta1") || strings.Contains(line, "karpenter.sh/provisioner-name")
			if old && !slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.File == file.Path && f.Line == i+1 }) {
				t.Errorf("%s:%d has no finding: %s", file.Path, i+1, line)
			}
		}
	}
}
