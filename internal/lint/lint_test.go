package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/lint"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// input reads one cluster. A first line such as "# version=1.8.0 kubeVersion=1.33" gives options.
func input(name, text string) lint.Input {
	flags := config.Layer{}.With("version", "1.14.1")
	first, _, _ := strings.Cut(text, "\n")
	for _, word := range strings.Fields(first) {
		if option, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(first, "#") {
			flags = flags.With(option, value)
		}
	}
	objects := manifest.ParseAll(name, []byte(text)).Objects
	one := cluster.Cluster{Apps: []cluster.App{{Objects: objects}}}
	return lint.Input{Settings: one.Settings(cluster.Layers{Overrides: flags}), Objects: objects, Cluster: &one}
}

// Each YAML file in a rule's folder is a cluster. Objects and files whose names start with ok must get no finding.
func TestCases(t *testing.T) {
	for _, rule := range lint.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			if _, err := os.Stat(rule.Name + ".go"); err != nil || rule.Source == "" {
				t.Errorf("the rule needs a file of its name, and a source: %v", err)
			}
			var findings finding.List
			for _, file := range testenv.Glob(t, filepath.Join("testdata", rule.Name, "*.yaml")) {
				text, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				in := input(filepath.Base(file), string(text))
				if slices.ContainsFunc(in.Objects, func(o *manifest.Object) bool { return o.Problem != nil }) {
					t.Fatalf("%s does not parse", file)
				}
				findings.Add(lint.ForReview(in)...)
			}
			// Most cases use @latest in passing.
			findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Code == finding.FloatingImage && f.Code != rule.Code })
			for _, f := range findings {
				if entry, _ := f.Code.Entry(); f.Severity == finding.Error && entry.Allowed == "" {
					t.Errorf("allow cannot lift %s", f)
				}
				if strings.HasPrefix(f.Resource.Name, "ok") || strings.HasPrefix(f.File, "ok") {
					t.Errorf("false alarm: %s", f)
				}
			}
			if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == rule.Code }) {
				t.Errorf("no case gives %s", rule.Code)
			}
			testenv.Golden(t, filepath.Join("testdata", rule.Name, "findings.txt"), []byte(findings.String()))
		})
	}
}

const graded = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: web}
spec:
  limits: {cpu: 0}
  disruption: {budgets: []}
  template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [arm]}]}}
`

func TestGrades(t *testing.T) {
	severities := func(findings finding.List) (words []string) {
		for _, f := range findings.Sorted() {
			words = append(words, string(f.Severity)+" "+string(f.Code))
		}
		return words
	}
	in := input("pool.yaml", graded)
	if got := severities(lint.ForReview(in)); !slices.Equal(got, []string{"error unknown-label-value", "warning budget-gap", "info limit-too-low"}) {
		t.Errorf("in a review: %v", got)
	}
	if got := severities(lint.ForRender(in)); !slices.Equal(got, []string{"warning unknown-label-value", "info limit-too-low", "info budget-gap"}) {
		t.Errorf("in a render: %v", got)
	}
	in.Said = finding.List{in.Objects[0].Finding(finding.InvalidField, "spec.template.spec.requirements", "", "")}
	if found := lint.ForReview(in); found.Failed() {
		t.Errorf("a field that the API server refuses is reported again:\n%s", found)
	}
}

func TestAFaultIsInheritedWhenItOnlyMoves(t *testing.T) {
	before := lint.ForReview(input("old.yaml", graded))
	const other = "{key: kubernetes.io/os, operator: In, values: [Linux]}, "
	for _, f := range lint.ForReview(input("new.yaml", "\n"+strings.Replace(graded, "requirements: [", "requirements: ["+other, 1))) {
		if isNew := strings.HasSuffix(f.Field, "requirements[0]"); lint.Inherited(f, before) == isNew {
			t.Errorf("new is %t for %s", isNew, f)
		}
	}
}

func TestWhatIsNotKnownGivesNoFinding(t *testing.T) {
	const objects = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: fixed}
spec: {replicas: 2, template: {spec: {nodeClassRef: {name: elsewhere}}}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: here}
`
	values := func(text string) *manifest.Node {
		return manifest.ParseAll("values.yaml", []byte(text)).Objects[0].Root
	}
	for name, c := range map[string]struct {
		change func(*lint.Input)
		want   int
	}{
		"all is seen":     {func(*lint.Input) {}, 2},
		"one app":         {func(in *lint.Input) { in.Cluster = nil }, 0},
		"a failed build":  {func(in *lint.Input) { in.Cluster.Unread.Add(finding.BuildFailed.New("", "")) }, 1},
		"partial values":  {func(in *lint.Input) { in.Cluster.Apps[0].Installations[0].IsPartial = true }, 1},
		"no installation": {func(in *lint.Input) { in.Cluster.Apps[0].Installations = nil }, 1},
		"a placeholder":   {func(in *lint.Input) { in.Cluster.Apps[0].Installations[0].Values = values("settings: ${ALL}") }, 1},
	} {
		in := input("nodes.yaml", objects)
		in.Cluster.Apps[0].Installations = []cluster.Installation{{Values: values("settings: {clusterName: one}")}}
		c.change(&in)
		if found := lint.ForReview(in); len(found) != c.want {
			t.Errorf("%s: want %d findings, got:\n%s", name, c.want, found)
		}
	}
}
