package argocd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func TestLimitsHoldForAnApp(t *testing.T) {
	const selfAlias, chart = "a: &a [*a]\n", "apiVersion: v2\nname: app\nversion: 1.0.0\n"
	text := func(name, value string) string { return fmt.Sprintf(`{"name": %q, "string": %q}`, name, value) }
	// Each file is within the limits, with 50,000 values from aliases.
	many := map[string]string{}
	for i := range 21 {
		many[fmt.Sprintf("%d.yaml", i)] = "a: &a [" + strings.Repeat("1, ", 1000) + "]\nb: [" + strings.Repeat("*a, ", 50) + "]\n# " +
			strings.Repeat("x", 5000)
	}
	for name, c := range map[string]struct {
		files      map[string]string
		parameters string
	}{
		"helm.values":       {map[string]string{"Chart.yaml": chart}, text("helm.values", selfAlias)},
		"helm.valuesObject": {map[string]string{"Chart.yaml": chart}, text("helm.valuesObject", selfAlias)},
		"helm.valueFiles":   {map[string]string{"Chart.yaml": chart, "../v": selfAlias}, `{"name": "helm.valueFiles", "array": ["/v"]}`},
		"a list of patches": {map[string]string{"kustomization.yaml": "resources: []"}, text("kustomize.patches", "- "+selfAlias)},
		"a patch": {map[string]string{"kustomization.yaml": "resources: []"},
			text("kustomize.patches", fmt.Sprintf("- patch: %q", selfAlias))},
		"a file":         {map[string]string{"a.yaml": configMap("a"), "values.yaml": selfAlias}, ""},
		"files together": {many, ""},
		"a glob in a circle": {map[string]string{"Chart.yaml": chart, "../envs/a": "-> .", "../envs/b": "-> ."},
			`{"name": "helm.valueFiles", "array": ["/envs/**/*.yaml"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for path, text := range c.files {
				files["repo/app/"+path] = text
			}
			_, findings := load(t, writeTree(t, files), variables{parametersVariable: "[" + c.parameters + "]"})
			if len(findings) == 0 || findings[0].Code != finding.LimitExceeded {
				t.Errorf("got:\n%s", findings)
			}
		})
	}
}
