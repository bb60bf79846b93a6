package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// frozenPool has budgets, which came with 0.34, and a null, which the API server drops.
const frozenPool = `apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: batch}
spec:
  limits: {cpu: 64, memory: 256Gi}
  disruption:
    consolidationPolicy: null
    budgets: [{nodes: "0", schedule: "0 6 * * *", duration: 12h}]
  template:
    spec:
      nodeClassRef: {name: batch}
      requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]
`

// kubeconform returns a function that checks a stream against a release's schemas, and against no others.
func kubeconform(t *testing.T, version string) func(stream string) harness.Result {
	dir := t.TempDir()
	harness.Command{}.Product(t, "schemas", "--version", version, "--output-dir", dir, "--crd-source", harness.CRDSource(t)).OK(t)
	location := filepath.Join(dir, "{{.Group}}", "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json")
	return func(stream string) harness.Result {
		return harness.Command{Stdin: stream}.Run(t, "kubeconform", "-strict", "-summary", "-schema-location", location, "-")
	}
}

func TestKubeconformTellsReleasesApart(t *testing.T) {
	const options = "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: karpenter}\nspec: {version: \"0.34.6\", crds: false}\n"
	with, without := kubeconform(t, "0.34.6"), kubeconform(t, "0.33.5")
	if out := with(frozenPool + "---\n" + options).OK(t); !strings.Contains(out, "Valid: 2, Invalid: 0, Errors: 0, Skipped: 0") {
		t.Error(out)
	}
	for field, result := range map[string]harness.Result{
		"budgets": without(frozenPool),
		"shedule": with(strings.Replace(frozenPool, "schedule", "shedule", 1)),
		"vresion": with(strings.Replace(options, "version:", "vresion:", 1)),
	} {
		if result.Exit != 1 || !strings.Contains(result.Stdout, "'"+field+"' not allowed") {
			t.Errorf("want %s refused, got exit %d: %s", field, result.Exit, result.Stdout)
		}
	}
}

// A schema that kubeconform cannot compile counts as an error, not as an invalid object.
func TestKubeconformReadsEverySchema(t *testing.T) {
	for _, version := range []string{"0.19.0", "0.32.10", "0.37.8", "1.0.14", "1.14.1"} {
		crds := harness.Command{}.Product(t, "crds", "--version", version, "--webhook-service=k", "--webhook-namespace=k", "--crd-source", harness.CRDSource(t)).OK(t)
		var stream strings.Builder
		for _, crd := range harness.Parse(t, crds) {
			for _, served := range harness.Field(crd, "spec.versions").([]any) {
				apiVersion := harness.Field(crd, "spec.group").(string) + "/" + served.(map[string]any)["name"].(string)
				stream.WriteString("---\napiVersion: " + apiVersion + "\nkind: " + harness.Field(crd, "spec.names.kind").(string) + "\ncolour: red\n")
			}
		}
		out := kubeconform(t, version)(stream.String()).Stdout
		if !strings.Contains(out, "Valid: 0,") || !strings.Contains(out, "Errors: 0, Skipped: 0") || !strings.Contains(out, "'colour' not allowed") {
			t.Errorf("%s: %s", version, out)
		}
	}
}
