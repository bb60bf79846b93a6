package check_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func run(t *testing.T, flags config.Layer, paths ...string) check.Report {
	t.Helper()
	files, unread, err := source.Walker{Keep: check.Matters}.Walk(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	store := crd.Store{Offline: true, CacheDir: t.TempDir()}
	report, err := check.Run(check.Request{Paths: paths, Files: files, Unread: unread, Render: render.Request{
		Overrides: flags,
		CRDs:      func(r release.Release, digest string) ([]crd.File, error) { return store.Load(t.Context(), r, digest) },
	}})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantValidSARIF(t *testing.T, report check.Report) *sarif.Report {
	t.Helper()
	text := written(t, report.WriteSARIF)
	strict := json.NewDecoder(strings.NewReader(text))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&sarif.Report{}); err != nil {
		t.Fatal(err)
	}
	log, err := sarif.FromString(text)
	if err == nil {
		// The library validates its own structs, which write these optional fields even when they are empty.
		run := log.Runs[0]
		run.Language, run.Tool.Driver.Language, run.NewlineSequences = "en-US", "en-US", []string{"\n"}
		err = log.Validate()
	}
	if err != nil || len(log.Runs[0].Results) != len(report.Findings) {
		t.Fatalf("the SARIF log is invalid or incomplete: %v", err)
	}
	return log
}

func TestCases(t *testing.T) {
	dirs, _ := filepath.Glob("testdata/*")
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Chdir(filepath.Join(dir, "input"))
			report := run(t, nil, ".")
			screen := written(t, func(w io.Writer) error { return report.WriteText(w, check.Screen{Width: 100}) })
			testenv.Golden(t, "../screen.txt", []byte(screen))
			testenv.Golden(t, "../findings.txt", []byte(report.Findings.String()))
			wantValidSARIF(t, report)

			var lists map[string]any
			if err := json.Unmarshal([]byte(written(t, report.WriteJSON)), &lists); err != nil {
				t.Fatal(err)
			}
			for _, key := range []string{"pins", "objects", "findings", "next"} {
				if _, ok := lists[key].([]any); !ok {
					t.Errorf("%s is %v, want a list", key, lists[key])
				}
			}
			all := written(t, func(w io.Writer) error { return report.WriteText(w, check.Screen{Width: 100, All: true}) })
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

func TestUsersTextStaysText(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "-a b,100%:$(x).yaml"
	manifest := "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: \"x\\n::error::[y](z)\\e[2J\"}\n" +
		"spec: {template: {spec: {nodeSelector: {karpenter.sh/provisioner-name: web}}}}\n"
	if err := os.WriteFile(name, []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	report := run(t, nil, name)

	annotations := written(t, report.WriteGitHub)
	if !strings.HasPrefix(annotations, "::warning file=-a b%2C100%25%3A$(x).yaml,line=4,title=workload-outdated::Deployment/x ::error::") ||
		strings.Count(annotations, "\n") != 1 {
		t.Errorf("the annotation is %q", annotations)
	}
	result := wantValidSARIF(t, report).Runs[0].Results[0]
	if uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "./-a%20b,100%25:$%28x%29.yaml" || !strings.Contains(*result.Message.Text, `\[y\]`) {
		t.Errorf("SARIF has %q at %q", *result.Message.Text, uri)
	}
	for _, screen := range []check.Screen{{}, {Width: 80}} {
		if text := written(t, func(w io.Writer) error { return report.WriteText(w, screen) }); strings.Contains(text, "\x1b") || strings.Contains(text, "\n::") {
			t.Errorf("the screen has %q", text)
		}
	}
	if want := "karpenter-render migrate './" + name + "' --version " + release.Newest().String() + " --diff"; report.Next[0].Command != want {
		t.Errorf("the next command is %s, want %s", report.Next[0].Command, want)
	}
}

// Law 9 over real manifests: no object of a version that is gone lacks a finding on its header.
func TestNoOldObjectOfTheCorpusIsLeftUnsaid(t *testing.T) {
	t.Chdir(testenv.Corpus(t))
	report := run(t, nil, ".")
	if len(report.Objects) < 100 {
		t.Fatalf("found only %d objects", len(report.Objects))
	}
	files, _, _ := source.Walker{}.Walk(t.Context(), []string{"."})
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
