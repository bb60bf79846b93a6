package plan_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/plan"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// controllerRelease is the one whose controllers gave the verdicts that these tests compare with.
const controllerRelease = "1.14.1"

// recorded reads a file that oracles/karpenter wrote.
func recorded[T any](t *testing.T, name string) []T {
	t.Helper()
	var lines []T
	for text := range strings.Lines(read(t, filepath.Join("testdata/karpenter", name))) {
		var line T
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		t.Fatalf("%s is empty", name)
	}
	return lines
}

type slots = map[string]string

// objectWriter returns a function that adds the objects of one recorded case to a text.
func objectWriter(t *testing.T) func(text *strings.Builder, number int, layers ...slots) {
	objects := template.Must(template.ParseFiles("testdata/karpenter/objects.yaml.tmpl")).Option("missingkey=zero")
	return func(text *strings.Builder, number int, layers ...slots) {
		all := slots{"name": fmt.Sprint("case-", number)}
		for _, layer := range layers {
			maps.Copy(all, layer)
		}
		if err := objects.Execute(text, all); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVerdictsAgreeWithTheController(t *testing.T) {
	edits := recorded[struct {
		Base, Edit slots
		Open       bool
		Drifted    string
	}](t, "edits.jsonl")
	add := objectWriter(t)
	var base, head strings.Builder
	for i, e := range edits {
		add(&base, i, e.Base)
		add(&head, i, e.Base, e.Edit)
	}
	t.Chdir(t.TempDir())
	write(t, "base.yaml", base.String())
	write(t, "head.yaml", head.String())
	got := map[string]plan.Pool{}
	planned := planOf(t, "head.yaml", "--base", "base.yaml", "--version", controllerRelease, "--validate=false")
	for _, pool := range planned.Pools {
		got[pool.Name] = pool
	}
	if len(got) != len(edits) {
		t.Fatalf("%d of %d NodePools have a verdict\n%s", len(got), len(edits), planned.Findings)
	}
	outcomes := map[string]plan.Outcome{"none": plan.Kept, "some": plan.Uncertain, "all": plan.Replaced, "refused": plan.Refused}
	for i, e := range edits {
		pool := got[fmt.Sprint("case-", i)]
		if o := pool.Outcome(); o != outcomes[e.Drifted] && (!e.Open || o != plan.Uncertain) {
			t.Errorf("line %d, from %v to %v: the controller drifts %s, and plan says %s: %s", i+1, e.Base, e.Edit, e.Drifted, o, pool.Reasons)
		}
	}
}

// warningsOf runs check, and leaves out its notices.
func warningsOf(t *testing.T, path string) finding.List {
	t.Helper()
	options := source.Options{Keep: check.Matters}
	options.Build.Offline, options.Chart.Offline = true, true
	store := crd.Store{Offline: true, CacheDir: t.TempDir()}
	report, err := check.Run(t.Context(), check.Request{Workspace: source.Open(t.Context(), []string{path}, options), Render: render.Request{
		Overrides: config.Layer{}.With("version", controllerRelease).With("kubeVersion", "1.34"), CRDs: store.Loader(t.Context()),
	}})
	if err != nil {
		t.Fatal(err)
	}
	// The controllers ran against a fake SSM, which has every AMI release.
	return slices.DeleteFunc(report.Findings, func(f finding.Finding) bool {
		return f.Severity == finding.Info || f.Code == finding.ImageUnavailable
	})
}

func TestCheckWarnsOfWhatTheControllerCannotUse(t *testing.T) {
	objects := recorded[struct {
		Slots   slots
		Problem string
	}](t, "objects.jsonl")
	add := objectWriter(t)
	var text strings.Builder
	for i, o := range objects {
		add(&text, i, o.Slots)
	}
	t.Chdir(t.TempDir())
	write(t, "objects.yaml", text.String())
	byName := map[string]finding.List{}
	for _, f := range warningsOf(t, "objects.yaml") {
		byName[f.Resource.Name] = append(byName[f.Resource.Name], f)
	}
	for i, o := range objects {
		if found := byName[fmt.Sprint("case-", i)]; (len(found) > 0) != (o.Problem != "") {
			t.Errorf("line %d, %v: %s, and check has %d warnings\n%s", i+1, o.Slots, cmp.Or(o.Problem, "it works"), len(found), found)
		}
	}
}

// TestControllerCases scores a folder of cases that were run against the controllers elsewhere.
func TestControllerCases(t *testing.T) {
	folder := testenv.ControllerCases(t)
	rows := strings.Split(strings.TrimSpace(read(t, filepath.Join(folder, "expected.tsv"))), "\n")[1:]
	if len(rows) == 0 {
		t.Fatal("expected.tsv has no rows")
	}
	for _, row := range rows {
		name, rest, _ := strings.Cut(row, "\t")
		want, _, _ := strings.Cut(rest, "\t")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := func(side string) string { return filepath.Join(folder, name, side+".yaml") }
			switch verdict, broken := strings.CutSuffix(want, "+broken"); verdict {
			case "see-controller":
			case "good", "bad", "no-error":
				found := warningsOf(t, file("input"))
				if want == "good" && len(found) > 0 || want == "bad" && len(found) == 0 || want == "no-error" && found.Failed() {
					t.Errorf("want %s, got\n%s", want, found)
				}
			default:
				planned := planOf(t, file("after"), "--base", file("before"), "--version", controllerRelease)
				if len(planned.Pools) != 1 || strings.Fields(planned.Pools[0].Outcome().String())[0] != verdict {
					t.Errorf("want %s, got\n%s", verdict, planned.text)
				}
				if broken && len(warningsOf(t, file("after"))) == 0 {
					t.Error("check has no warning for the new objects")
				}
			}
		})
	}
}
