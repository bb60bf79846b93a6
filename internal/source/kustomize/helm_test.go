package kustomize

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestLimitsHoldForAKustomizationsCharts(t *testing.T) {
	need(t, "helm")
	joined := "apiVersion: v1\nkind: List\nitems: []\n{{ if .Values.twice }}items: []{{ end }}\n"
	for name, c := range map[string]struct {
		fields, path, text string
		want               finding.Code
		file               string
	}{
		"its values":        {"", "charts/web/values.yaml", manyAliases(), finding.LimitExceeded, "charts/web/values.yaml"},
		"valuesFile":        {"valuesFile: v.txt", "v.txt", manyAliases(), finding.LimitExceeded, "v.txt"},
		"additional values": {"additionalValuesFiles: [v.txt]", "v.txt", manyAliases(), finding.LimitExceeded, "v.txt"},
		"its output": {"", "charts/web/templates/a.yaml",
			configMap("a") + `text: &t {{ repeat 100000 "x" }}` + "\n" + `list: [{{ repeat 30 "*t, " }}]`,
			finding.LimitExceeded, "charts/web/Chart.yaml"},
		"joined output": {"valuesInline: {twice: true}", "charts/web/templates/a.yaml", joined, finding.RepeatedKey, "charts/web/Chart.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{
				"kustomization.yaml":    "helmCharts: [{name: web, " + c.fields + "}]",
				"charts/web/Chart.yaml": chartFile, "charts/web/values.yaml": "a: 1",
			}
			files[c.path] = c.text
			files.enter(t)
			if got := refused(t, ".", Options{Helm: true, Offline: true}); got.Code != c.want || got.File != c.file {
				t.Errorf("got %s", finding.List{got})
			}
		})
	}
}

func TestAPulledChartIsCheckedAndBuildsAsInKustomize(t *testing.T) {
	need(t, "helm")
	tree{
		"web/Chart.yaml": chartFile, "web/values.yaml": "base: &b {a: one}\ndata: *b\n",
		"web/templates/a.yaml": configMap("{{ .Release.Name }}") + "data: {{ toJson .Values.data }}\n",
		"other/Chart.yaml":     strings.Replace(chartFile, "web", "other", 1), "other/values.schema.json": `{"$ref": "private.json"}`,
		"repo/more.yaml": "data: {c: three}",
	}.enter(t)
	server := httptest.NewServer(http.FileServer(http.Dir("served")))
	defer server.Close()
	for _, command := range []string{"package web other --destination served", "repo index served"} {
		must(t, exec.CommandContext(t.Context(), "helm", strings.Fields(command)...).Run())
	}
	name := func(chart string) {
		text := "helmCharts: [{name: " + chart + ", version: 1.0.0, repo: '" + server.URL + "', nameTemplate: '{{ lower \"A\" }}', " +
			"valuesInline: {base: {b: two}}, additionalValuesFiles: [more.yaml]}]"
		must(t, os.WriteFile("repo/kustomization.yaml", []byte(text), 0o600))
	}

	name("web")
	got := built(t, "repo", confined())
	must(t, os.RemoveAll("repo/charts"))
	if diff := cmp.Diff(byKustomize(t, "--enable-helm", "repo"), got); diff != "" || !strings.Contains(got, "c: three") {
		t.Error(diff, got)
	}

	name("other")
	if got := refused(t, "repo", confined()); !strings.Contains(got.Message, "outside the repository") {
		t.Errorf("got %s", finding.List{got})
	}
}
