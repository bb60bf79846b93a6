package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const (
	pool = "apiVersion: karpenter.sh/v1beta1\nkind: NodePool\nmetadata:\n  name: web\nspec:\n  weight: 1\n  limits: {cpu: 1}\n"
	ours = `apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: pin
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: karpenter-render}"
spec: {version: "1.0.14"}
`
	repin = "patches:\n- target: {kind: KarpenterRender}\n  patch: '- {op: replace, path: /spec/version, value: \"1.14.1\"}'\n"
)

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

// enter makes a folder of files the working directory.
func enter(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, options Options, paths ...string) ([]*manifest.Object, finding.List) {
	t.Helper()
	objects, findings, err := Open(t.Context(), paths, options).Objects(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return objects, findings
}

// summary gives each object's name, and the pin of a config object.
func summary(objects []*manifest.Object) string {
	var names []string
	for _, o := range objects {
		names = append(names, o.Parsed().Name()+o.Root.At("spec.version").Text())
	}
	return strings.Join(names, " ")
}

func TestFolders(t *testing.T) {
	enter(t, map[string]string{
		"app/a b [1].YAML": configMap("odd"), "app/-é.yml": configMap("dash"), "app/c.json": `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "json"}}`,
		"app/values.yaml": "karpenter: {replicas: 2}\n", "app/notes.txt": configMap("text"), "app/.git/x.yaml": configMap("hidden"),
		"app/k/kustomization.yaml": "namePrefix: k-\nresources: [used.yaml]\n", "app/k/used.yaml": configMap("used"), "app/k/unused.yaml": configMap("unused"),
		"app/linked": "-> ../elsewhere", "app/loop": "-> .", "elsewhere/x.yaml": configMap("linked"),
	})
	objects, findings := read(t, Options{Stdin: strings.NewReader(configMap("stdin"))}, "app", "-", "app/c.json", "app/notes.txt")
	if got, want := summary(objects), "dash odd json k-used linked stdin text"; got != want || len(findings) > 0 {
		t.Errorf("got %q, want %q\n%s", got, want, findings)
	}
	if _, _, err := Open(t.Context(), []string{"missing"}, Options{}).Objects(t.Context()); err == nil {
		t.Error("a missing path is no error")
	}
}

func TestInputPastTheLimitIsNotRead(t *testing.T) {
	enter(t, map[string]string{"big.yaml": ""})
	if err := os.Truncate("big.yaml", manifest.MaxInput+1); err != nil {
		t.Fatal(err)
	}
	if _, findings := read(t, Options{}, "."); !strings.Contains(findings.String(), "256 MiB") {
		t.Errorf("got:\n%s", findings)
	}
}

func TestOurTransformerIsHiddenAndRead(t *testing.T) {
	const prefixer = "apiVersion: builtin\nkind: PrefixTransformer\nmetadata: {name: p}\nprefix: p-\nfieldSpecs: [{path: metadata/name}]\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"in a file":        {map[string]string{"kustomization.yaml": "resources: [pool.yaml]\ntransformers: [pin.yaml]\n", "pin.yaml": ours}, "web pin1.0.14"},
		"alone":            {map[string]string{"kustomization.yaml": "transformers: [pin.yaml]\n", "pin.yaml": ours}, "pin1.0.14"},
		"inline":           {map[string]string{"kustomization.yaml": "resources: [pool.yaml]\ntransformers:\n- |\n  " + strings.ReplaceAll(ours, "\n", "\n  ")}, "web pin1.0.14"},
		"beside a builtin": {map[string]string{"kustomization.yaml": "resources: [pool.yaml]\ntransformers: [pin.yaml]\n", "pin.yaml": ours + "---\n" + prefixer}, "p-web pin1.0.14"},
		"as a ConfigMap": {map[string]string{
			"kustomization.yaml": "resources: [pool.yaml]\ntransformers: [pin.yaml]\n",
			"pin.yaml":           strings.NewReplacer("karpenter-render.dev/v1", "v1", "KarpenterRender", "ConfigMap", "spec:", "data:").Replace(ours),
		}, "web pin1.0.14"},
		"in a patched folder": {map[string]string{
			"kustomization.yaml": "resources: [pool.yaml]\ntransformers: [fn]\n", "fn/kustomization.yaml": "resources: [pin.yaml]\n" + repin, "fn/pin.yaml": ours,
		}, "web pin1.14.1"},
		"in a folder beside a builtin": {map[string]string{
			"kustomization.yaml": "resources: [pool.yaml]\ntransformers: [fn]\n", "fn/kustomization.yaml": "resources: [pin.yaml]\n",
			"fn/pin.yaml": ours + "---\n" + strings.Replace(prefixer, "name: p", "name: p, annotations: {config.kubernetes.io/local-config: 'true'}", 1),
		}, "p-web pin1.0.14"},
		"as a patched resource": {map[string]string{"kustomization.yaml": "resources: [pool.yaml, pin.yaml]\n" + repin, "pin.yaml": ours}, "pin1.14.1 web"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["pool.yaml"] = pool
			enter(t, c.files)
			if objects, findings := read(t, Options{}, "."); summary(objects) != c.want {
				t.Errorf("got %q, want %q\n%s", summary(objects), c.want, findings)
			}
		})
	}
}

func TestBuiltFieldsPointAtTheirFiles(t *testing.T) {
	enter(t, map[string]string{
		"base/kustomization.yaml": "resources: [pool.yaml]\n", "base/pool.yaml": pool,
		"prod/kustomization.yaml": "resources: [../base]\npatches: [{path: patch.yaml}]\n", "prod/patch.yaml": "\n" + strings.Replace(pool, "weight: 1\n  limits: {cpu: 1}", "weight: 2", 1),
	})
	prefix := func(k *types.Kustomization) error { k.NamePrefix = "prod-"; return nil }
	objects, _ := read(t, Options{Build: kustomize.Options{Edit: prefix}}, "prod/kustomization.yaml")
	got := []string{objects[0].Name(), objects[0].Root.At("spec.limits.cpu").Place(), objects[0].Root.At("spec.weight").Place()}
	if diff := cmp.Diff([]string{"prod-web", "base/pool.yaml:7", "prod/patch.yaml:7"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestKustomizationsThatAreRefused(t *testing.T) {
	golden, err := filepath.Abs("testdata/findings.txt")
	if err != nil {
		t.Fatal(err)
	}
	enter(t, map[string]string{
		"outside.yaml":                    configMap("secret"),
		"repo/another/kustomization.yaml": "transformers: [fn.yaml]\n",
		"repo/another/fn.yaml":            "apiVersion: example.com/v1\nkind: Other\nmetadata:\n  name: other\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./run}'\n",
		"repo/bomb/kustomization.yaml":    "resources: [loop.yaml]\n", "repo/bomb/loop.yaml": configMap("loop") + "data: &a [*a]\n",
		"repo/chart/kustomization.yaml":       "helmGlobals: {chartHome: ../..}\nhelmCharts: [{name: x}]\n",
		"repo/dots/kustomization.yaml":        "resources: [../../outside.yaml]\n",
		"repo/layers/kustomization.yaml":      "resources: [base]\npatches:\n- target: {kind: NodePool, version: v1}\n  patch: '- {op: remove, path: /spec/weight}'\n",
		"repo/layers/base/kustomization.yaml": "resources: [pool.yaml]\ntransformers: [pin.yaml]\n", "repo/layers/base/pool.yaml": pool, "repo/layers/base/pin.yaml": ours,
		"repo/link/kustomization.yaml": "resources: [link.yaml]\n", "repo/link/link.yaml": "-> ../../outside.yaml",
		"repo/remote/kustomization.yaml": "resources: ['http://127.0.0.1:1/base']\n",
		"repo/typo/kustomization.yaml":   "resorces: []\n",
	})
	objects, findings := read(t, Options{Build: kustomize.Options{Root: "repo", Unrestricted: true, Offline: true}}, "repo")
	if len(objects) > 0 {
		t.Errorf("got %s", summary(objects))
	}
	testenv.Golden(t, golden, []byte(findings.String()))
}
