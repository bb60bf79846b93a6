package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/shell"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// An answer holds the keys of every command's JSON that the commands must agree on.
type answer struct {
	Version  string
	Findings finding.List
	Clusters []struct {
		Name, Version string
		Objects       []finding.Resource
		Pools         []struct{ Name string }
	}
	Next []struct{ Command string }

	stdout, stderr string
	exit           int
}

func ask(t *testing.T, args ...string) answer {
	t.Helper()
	var stdout, stderr strings.Builder
	reportFile := filepath.Join(t.TempDir(), "report.json")
	global := []string{"--offline", "--crd-source", testenv.CRDSource(t), "--cache-dir", t.TempDir(), "--report", reportFile}
	exit := cli.Run(t.Context(), append(global, args...), cli.Streams{In: strings.NewReader(""), Out: &stdout, Err: &stderr})
	a := answer{stdout: stdout.String(), stderr: stderr.String(), exit: exit}
	data := []byte(a.stdout)
	if !slices.Contains(args, "--format=json") {
		data, _ = os.ReadFile(reportFile)
	}
	if err := json.Unmarshal(data, &a); err != nil && args[0] != "explain" {
		t.Fatalf("%s: exit %d, %v\n%s", args, exit, err, a.stderr)
	}
	return a
}

func (a answer) errors() []string {
	var errors []string
	for _, f := range a.Findings {
		if f.Severity == finding.Error {
			errors = append(errors, fmt.Sprintf("%s %s", f.Code, f.Place()))
		}
	}
	slices.Sort(errors)
	return slices.Compact(errors)
}

func namesOf(resources []finding.Resource) string {
	var names []string
	for _, r := range resources {
		names = append(names, r.Kind+"/"+r.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func wantSame[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// No command gets a version or any other option, so each has to find the same in the files.
func TestCommandsAgree(t *testing.T) {
	for name, c := range agreements() {
		t.Run(name, func(t *testing.T) {
			base := c.files.write(t)
			t.Chdir(c.files.write(t))
			checked := c.wantFromCheck(t)
			c.wantFromRender(t)
			c.wantFromMigrate(t)
			c.wantFromPlan(t, base)
			runSuggestions(t, checked)
		})
	}
}

func (c agreement) exit() int {
	return min(len(c.errors), 1)
}

func (c agreement) wantFromCheck(t *testing.T) answer {
	got := ask(t, "check", "--format=json")
	wantSame(t, "check's errors", c.errors, got.errors())
	wantSame(t, "check's exit", c.exit(), got.exit)
	if len(got.Clusters) != len(c.clusters) {
		t.Fatalf("check finds the clusters %+v", got.Clusters)
	}
	for i, want := range c.clusters {
		wantSame(t, "check's cluster", want.name, got.Clusters[i].Name)
		if want.version != "" {
			wantSame(t, "check's version", want.version, got.Clusters[i].Version)
		}
		if len(c.errors) == 0 {
			wantSame(t, "check's objects", want.objects, namesOf(got.Clusters[i].Objects))
		}
	}
	return got
}

func (c agreement) wantFromRender(t *testing.T) {
	var errors []string
	for _, want := range c.clusters {
		if want.render == "" {
			continue // render does not read Terraform
		}
		got := ask(t, append([]string{"render", "--crds=never"}, strings.Fields(want.render)...)...)
		errors = append(errors, got.errors()...)
		wantSame(t, "render's exit", min(len(got.errors()), 1), got.exit)
		if want.version != "" {
			wantSame(t, "render's version", want.version, got.Version)
		}
		var rendered []finding.Resource
		for _, o := range manifest.Parse("stdout", []byte(got.stdout)).Objects {
			if karpenter.IsKarpenter(o) {
				rendered = append(rendered, o.Resource())
			}
		}
		wantSame(t, "render's objects", want.objects, namesOf(rendered))
	}
	wantSame(t, "render's errors", c.errors, errors)
}

func (c agreement) wantFromMigrate(t *testing.T) {
	got := ask(t, "migrate", ".", "--check")
	wantSame(t, "migrate's errors", c.errors, got.errors())
	wantSame(t, "that migrate fails", c.isOutdated || len(c.errors) > 0, got.exit != 0)
	if version := c.clusters[0].version; version != "" && version == c.clusters[len(c.clusters)-1].version {
		wantSame(t, "migrate's version", version, got.Version)
	}
}

func (c agreement) wantFromPlan(t *testing.T, base string) {
	got := ask(t, "plan", ".", "--base", base, "--format=json")
	// The base has the same faults, so those on an object are no errors of the change.
	isOld := false
	for i, f := range got.Findings {
		if slices.Contains(c.errors, fmt.Sprintf("%s %s", f.Code, f.Place())) && f.Severity == finding.Warning {
			got.Findings[i].Severity, isOld = finding.Error, true
		}
	}
	wantSame(t, "plan's errors", c.errors, got.errors())
	if isOld {
		wantSame(t, "plan's exit", 0, got.exit)
		return
	}
	wantSame(t, "plan's exit", c.exit(), got.exit)
	if len(got.Clusters) != len(c.clusters) {
		t.Fatalf("plan finds the clusters %+v", got.Clusters)
	}
	for i, want := range c.clusters {
		wantSame(t, "plan's cluster", want.name, got.Clusters[i].Name)
		if want.version != "" {
			wantSame(t, "plan's version", want.version, got.Clusters[i].Version)
		}
		var wantPools, gotPools []string
		for _, object := range strings.Fields(want.objects) {
			if name, isPool := strings.CutPrefix(object, "NodePool/"); isPool {
				wantPools = append(wantPools, name)
			}
		}
		for _, pool := range got.Clusters[i].Pools {
			gotPools = append(gotPools, pool.Name)
		}
		wantSame(t, "plan's NodePools", wantPools, gotPools)
	}
}

func runSuggestions(t *testing.T, checked answer) {
	if len(checked.Next) == 0 {
		t.Error("check suggests nothing")
	}
	for _, step := range checked.Next {
		words, err := shell.Fields(step.Command, nil)
		if err != nil || words[0] != "karpenter-render" {
			t.Fatalf("%s: %v", step.Command, err)
		}
		if got := ask(t, words[1:]...); got.exit != 0 || got.stdout == "" {
			t.Errorf("%s: exit %d\n%s%s", step.Command, got.exit, got.stdout, got.stderr)
		}
	}
}
