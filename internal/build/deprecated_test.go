package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDeprecatedFieldsBuildAsInKustomize(t *testing.T) {
	const header = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n"
	const merge = "patchesStrategicMerge: [merge.yaml, delete.yaml]\n"
	const operations = "patchesJson6902:\n- {target: {kind: Deployment, name: web}, path: first.yaml}\n" +
		"- {target: {kind: Deployment, name: web}, patch: '[{\"op\": \"add\", \"path\": \"/spec/replicas\", \"value\": 4}]'}\n"
	for name, c := range map[string]struct {
		kustomization string
		// notices is how many fields have no exact equivalent.
		notices int
	}{
		"bases":                       {"resources: [map.yaml]\n", 0},
		"imageTags":                   {"imageTags: [{name: web, newTag: '3'}]\nimages: [{name: web, newTag: '2'}]\n", 0},
		"commonLabels":                {"commonLabels: {team: a}\nlabels: [{pairs: {team: b, tier: c}}]\n", 0},
		"merge patches":               {merge, 0},
		"both kinds of patch":         {merge + operations + "transformers: [later.yaml]\n", 0},
		"operations after labels":     {operations + "commonLabels: {team: a}\nnamePrefix: p-\n", 0},
		"operations before replicas":  {operations + "replicas: [{name: web, count: 9}]\n", 1},
		"merge patches before labels": {merge + "commonLabels: {team: a}\n", 1},
		"labels with own fields":      {"commonLabels: {team: a}\nconfigurations: [fields.yaml]\n", 1},
		"transformers are recorded":   {merge + "buildMetadata: [transformerAnnotations]\n", 1},
		"vars":                        {"vars: [{name: OLD, objref: {apiVersion: v1, kind: ConfigMap, name: old}}]\n", 1},
	} {
		t.Run(name, func(t *testing.T) {
			tree{
				"kustomization.yaml":      "bases: [base]\n" + c.kustomization,
				"base/kustomization.yaml": "resources: [web.yaml]",
				"base/web.yaml": header + "  annotations: {gone: x}\nspec:\n  template:\n    spec:\n" +
					"      containers: [{name: web, image: 'web:1', args: [$(OLD)]}]\n---\n" + configMap("old"),
				"map.yaml":    configMap("map"),
				"merge.yaml":  header + "  labels: {team: patched}\n  annotations: {gone: null, number: '1'}\nspec: {replicas: 2}\n",
				"delete.yaml": configMap("old") + "$patch: delete\n",
				"first.yaml":  "- {op: add, path: /spec/replicas, value: 3}\n- {op: add, path: /metadata/labels, value: {only: this}}\n",
				"later.yaml":  builtin("PatchTransformer", "patch: "+quoted(header+"spec: {replicas: 5}\n")),
				"fields.yaml": "labels: [{path: spec/extra, create: true}]\n",
			}.enter(t)
			want := byKustomize(t, ".")

			capture, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
			must(t, err)
			stderr := os.Stderr
			os.Stderr = capture
			defer func() { os.Stderr = stderr }()
			if diff := cmp.Diff(want, built(t, ".", Options{Offline: true})); diff != "" {
				t.Error(diff)
			}
			must(t, capture.Close())
			printed, err := os.ReadFile(capture.Name())
			if err != nil || strings.Count(string(printed), "\n") != c.notices {
				t.Errorf("want %d notices, got %v:\n%s", c.notices, err, printed)
			}
		})
	}
}
