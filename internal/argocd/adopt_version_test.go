package argocd

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
)

func applicationSet(source, more string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec:\n  template:\n    spec:\n      source: " + source + "\n" + more
}

func TestOnlyAVersionPastTheWebhookGoesWithoutItsRules(t *testing.T) {
	const pinnedSource = "{plugin: {name: karpenter-render, parameters: [{name: version, string: 1.2.1}]}}"
	for _, c := range []struct {
		version, source, more string
		rules                 int
	}{
		{"1.11.1", "{path: pools}", "", 0},
		{"1.1.0", "{path: pools}", "", 0},
		{"1.99.0", "{path: pools}", "", 0},
		{">=1.2 <1.5", "{path: pools}", "", 0},
		{"", pinnedSource, "", 0},
		{"", "{chart: karpenter, targetRevision: 1.11.1}", "", 0},
		{"1.0.14", pinnedSource, "", 3},
		{"0.32.10", "{path: pools}", "", 3},
		{"^1.0", "{path: pools}", "", 3},
		{"{{version}}", "{chart: karpenter, targetRevision: 1.11.1}", "", 3},
		{"1.11.{{patch}}", "{path: pools}", "", 3},
		{"", "{chart: karpenter, targetRevision: '{{version}}'}", "", 3},
		{"", "{chart: pools, targetRevision: 1.11.1}", "", 3},
		{"1.11.1", "{path: pools}", "  templatePatch: 'spec: {source: {plugin: {parameters: []}}}'\n", 3},
		{"1.11.1", "{path: pools}", "  generators: [{list: {template: {spec: {source: " + pinnedSource + "}}}}]\n", 3},
	} {
		how := Adoption{}
		if c.version != "" {
			how.Options = how.Options.With("version", c.version)
		}
		got, findings, err := Adopt("set.yaml", []byte(applicationSet(c.source, c.more)), how)
		must(t, err)
		if findings = append(findings, how.Check()...); len(findings) > 0 || strings.Count(string(got), "caBundle") != c.rules {
			t.Errorf("%+v gave:\n%s%s", c, got, findings)
		}
	}
}

func TestATemplateThatNothingFillsInIsRefused(t *testing.T) {
	how := Adoption{Options: config.Layer{}.With("version", "{{ .version }}")}
	for input, want := range map[string]string{
		"apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: {source: {path: pools}}\n": "an Application does not fill in",
		applicationSet("{path: pools}", ""):                                                    "goTemplate is not true",
	} {
		got, findings, err := Adopt("app.yaml", []byte(input), how)
		if err != nil || got != nil || !strings.Contains(findings.String(), want) {
			t.Errorf("want %q, got %v and:\n%s%s", want, err, got, findings)
		}
	}
}
