package validate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

func TestJSONSchemas(t *testing.T) {
	files, err := validate.JSONSchemas(load(t, "", "1.14.1"))
	must(t, err)
	own, err := validate.ConfigSchema()
	must(t, err)
	schemas := map[string]*spec.Schema{}
	for _, f := range append(files, own) {
		schemas[f.Path] = &spec.Schema{}
		must(t, json.Unmarshal(f.Data, schemas[f.Path]))
	}

	const options = `{apiVersion: karpenter-render.dev/v1, kind: KarpenterRender, spec: {version: "1.10"}}`
	paths := map[string]string{
		pool: "karpenter.sh/nodepool_v1.json", class: "karpenter.k8s.aws/ec2nodeclass_v1.json", options: "karpenter-render.dev/karpenterrender_v1.json",
	}
	for _, c := range []struct {
		object, old, new string
		valid            bool
	}{
		{class, "", "", true},
		{pool, "weight: 10", "weight: null", true},
		{pool, "nodes: 10%, ", "", true},
		{pool, "cpu: 100", `cpu: "100"`, true},
		{pool, "cpu: 100", "cpu: true", false},
		{pool, "operator: In", "operator: null", false},
		{pool, "weight", "wieght", false},
		{pool, "effect", "efect", false},
		{pool, "\nspec:", "\nspecs: {}\nspec:", false},
		{pool, "{name: default}", "{name: default, lables: {}}", false},
		{options, `"1.10"`, `"1.10", crds: true, workloads: off, strict: "true", webhookPort: 8443`, true},
		{options, `"1.10"`, "1.10", false},
		{options, "version", "vresion", false},
		{options, `"1.10"`, `"1.10", legacy: kepe`, false},
		{options, `"1.10"`, `"1.10", allow: [nonsense]`, false},
	} {
		object := decode(t, strings.Replace(c.object, c.old, c.new, 1))
		if err := openapi.AgainstSchema(schemas[paths[c.object]], object, strfmt.Default); (err == nil) != c.valid {
			t.Errorf("with %q for %q: %v", c.new, c.old, err)
		}
	}
}
