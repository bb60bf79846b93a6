package report_test

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/report"
)

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantValidSARIF(t *testing.T, result check.Report) *sarif.Report {
	t.Helper()
	text := written(t, func(w io.Writer) error { return report.SARIF(w, result) })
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
	if err != nil || len(log.Runs[0].Results) != len(result.Findings) {
		t.Fatalf("the SARIF log is invalid or incomplete: %v", err)
	}
	return log
}

func TestRepeatsFoldOnATerminal(t *testing.T) {
	var l finding.List
	for _, name := range []string{"a", "b", "c", "d", "e\x1b[2J"} {
		f := finding.ClassSplit.New("Pool "+name+" moves.", "Pace it.").As(finding.Warning)
		f.Resource = finding.Resource{Kind: "NodePool", Name: name}
		l.Add(f)
	}
	l.Add(finding.InvalidField.New("One.", "Fix it."), finding.InvalidField.New("Two.", "Fix it."))
	var plain, coloured strings.Builder
	if err := errors.Join(report.Findings(&plain, l.Sorted(), false), report.Findings(&coloured, l.Sorted(), true)); err != nil {
		t.Fatal(err)
	}
	want := `error invalid-field
  One.
  fix: Fix it.
error invalid-field
  Two.
  fix: Fix it.
warning class-split [replaces-nodes] NodePool/a, and 4 more (NodePool/b, NodePool/c, NodePool/d, ...)
  Pool a moves.
  fix: Pace it.
`
	if plain.String() != want {
		t.Errorf("got:\n%s", plain.String())
	}
	if !strings.Contains(coloured.String(), "\x1b[31;1merror") || strings.Contains(l.String(), "\x1b") {
		t.Errorf("an error is not red, or a name's escape reaches the log: %q", coloured.String())
	}
}

func TestUsersTextStaysText(t *testing.T) {
	f := finding.WorkloadOutdated.New(`It sets \[here\](https://example.com)`+"\x1b[2J\u202e"+strings.Repeat(" ::error::z", 20), "Fix it.")
	f = f.At(finding.Position{File: "./-a b,100%:$(x).yaml", Line: 4})
	f.Resource = finding.Resource{Kind: "Deployment", Name: "x\n::error::[y](z)"}
	unplaced := finding.NoVersion.New("No version is set.", "Set one.")
	result := check.Report{Version: release.Newest(), Findings: finding.List{f, unplaced}}

	annotations := written(t, func(w io.Writer) error { return report.GitHub(w, finding.List{f}) })
	if !strings.HasPrefix(annotations, "::warning file=./-a b%2C100%25%3A$(x).yaml,line=4,title=workload-outdated::Deployment/x ::error::") ||
		strings.Count(annotations, "\n") != 1 {
		t.Errorf("the annotation is %q", annotations)
	}
	entry := wantValidSARIF(t, result).Runs[0].Results[0]
	if uri := *entry.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "./-a%20b,100%25:$%28x%29.yaml" {
		t.Errorf("SARIF has the file %q", uri)
	}
	if unescaped := regexp.MustCompile(`\\.`).ReplaceAllString(*entry.Message.Text, ""); strings.ContainsAny(unescaped, "[]") {
		t.Errorf("a bracket can start a link: %s", *entry.Message.Text)
	}
	outputs := []string{annotations, *entry.Message.Text}
	for _, screen := range []report.Screen{{}, {Width: 80}} {
		outputs = append(outputs, written(t, func(w io.Writer) error { return report.CheckText(w, result, screen) }))
	}
	for _, out := range outputs {
		if !strings.Contains(out, "example.com") || regexp.MustCompile(`(?m)^\s*::error::|[\x1b\x{202e}]`).MatchString(out) {
			t.Errorf("got %q", out)
		}
	}
}

func TestSeveralClustersAreListedWithTheirVersions(t *testing.T) {
	result := check.Report{
		Version:  release.Newest(),
		Pins:     []cluster.Pin{{Version: "1.0.8"}, {Version: "1.8.6"}},
		Clusters: []check.Cluster{{Name: "prod", Version: release.MustParse("1.0.8")}, {Name: "dev"}},
	}
	text := written(t, func(w io.Writer) error { return report.CheckText(w, result, report.Screen{Width: 80}) })
	if !strings.Contains(text, "Cluster prod: Karpenter 1.0.8, 0 NodePools\nCluster dev: no version set, 0 NodePools\n") || strings.Contains(text, "agree") {
		t.Error(text)
	}
}
