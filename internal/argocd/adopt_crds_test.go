package argocd

import (
	"bytes"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func TestOnlyOneSourceGetsTheCRDs(t *testing.T) {
	const owns = "plugin: {name: karpenter-render, parameters: [{name: crds, string: always}]}"
	for _, c := range []struct {
		sources string
		source  int
		// want is each source's crds, with - for none.
		want string
	}{
		{"{path: pools}", 0, "always"},
		{"{path: pools}, {ref: values}", 0, "always -"},
		{"{path: pools}, {chart: karpenter}", 0, "- always"},
		{"{path: karpenter}, {path: charts/karpenter, helm: {releaseName: a}}", 0, "- always"},
		{"{chart: karpenter}, {chart: karpenter-crd}, {path: pools}", 0, "- always -"},
		{"{path: pools, " + owns + "}, {chart: karpenter, " + owns + "}", 0, "auto always"},
		{"{path: pools}, {path: classes, " + owns + "}", 0, "- always"},
		{"{path: pools}, {path: classes}", 2, "- always"},
		{"{path: pools}, {path: classes}", 0, "refused"},
		{"{path: pools, " + owns + "}, {path: classes}", 2, "refused"},
	} {
		input := "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  sources: [" + c.sources + "]\n"
		how := Adoption{Options: config.Layer{}.With("crds", "true"), Source: c.source}
		adopted, findings, err := Adopt("app.yaml", []byte(input), how)
		must(t, err)
		got := "refused"
		if !findings.Failed() {
			got = strings.ReplaceAll(crdsOfSources(adopted), "true", "always")
			if again, _, err := Adopt("app.yaml", adopted, how); err != nil || !bytes.Equal(again, adopted) {
				t.Errorf("%s: adopting twice gave %v:\n%s", c.sources, err, again)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q\n%s", c.sources, got, c.want, findings)
		}
	}
}

func crdsOfSources(app []byte) string {
	var values []string
	for _, source := range manifest.ParseAll("app.yaml", app).Objects[0].Root.At("spec.sources").Items() {
		value := "-"
		for _, p := range source.At("plugin.parameters").Items() {
			if p.Get("name").Text() == "crds" {
				value = p.Get("string").Text()
			}
		}
		values = append(values, value)
	}
	return strings.Join(values, " ")
}
