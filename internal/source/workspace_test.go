package source

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

const fluxKustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: karpenter}\nspec: {path: ./pools}\n"

func TestKustomizationsAreTheTopLevelOnes(t *testing.T) {
	enter(t, map[string]string{
		"base/kustomization.yaml": "resources: [pool.yaml]\n", "base/pool.yaml": pool, "base/unused.yaml": pool,
		"prod/kustomization.yaml": "resources: [../base]\ncomponents: [../spot]\ntransformers: [patcher.yaml]\n" +
			"configMapGenerator: [{name: a, files: [key=data.txt]}]\n",
		"prod/patcher.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: p}\npath: weight.yaml\n",
		"prod/weight.yaml":  "[]\n", "prod/data.txt": "x",
		"spot/kustomization.yaml":  "kind: Component\n",
		"loose/kustomization.yaml": "kind: Component\nresources: [pool.yaml]\n", "loose/pool.yaml": pool,
		"web/kustomization.yaml": "resources: [map.yaml]\n", "web/map.yaml": configMap("web"),
		"flux/kustomization.yaml":   fluxKustomization,
		"remote/kustomization.yaml": "resources: ['http://127.0.0.1:1/base']\npatches: [{target: {kind: NodePool}, patch: '[]'}]\n",
		"typo/kustomization.yaml":   "resources: [pool.yaml\n", "typo/pool.yaml": pool,
		"x/kustomization.yaml": "resources: [../y]\n", "y/kustomization.yaml": "resources: [../x, pool.yaml]\n", "y/pool.yaml": pool,
	})
	w := Open(t.Context(), []string{"."}, Options{})
	want := []kustomize.Root{
		{Dir: "prod", Path: "prod/kustomization.yaml", Reads: []string{
			"base/kustomization.yaml", "base/pool.yaml", "prod/data.txt", "prod/kustomization.yaml", "prod/patcher.yaml", "prod/weight.yaml",
			"spot/kustomization.yaml",
		}, IsRelevant: true},
		{Dir: "remote", Path: "remote/kustomization.yaml", Reads: []string{"remote/kustomization.yaml"}, IsRelevant: true},
		{Dir: "typo", Path: "typo/kustomization.yaml", Reads: []string{"typo/kustomization.yaml", "typo/pool.yaml"}, IsRelevant: true, IsIncomplete: true},
		{Dir: "web", Path: "web/kustomization.yaml", Reads: []string{"web/kustomization.yaml", "web/map.yaml"}},
		{Dir: "x", Path: "x/kustomization.yaml", Reads: []string{"x/kustomization.yaml", "y/kustomization.yaml", "y/pool.yaml"}, IsRelevant: true},
	}
	if diff := cmp.Diff(want, w.Kustomizations()); diff != "" {
		t.Error(diff)
	}
	for path, want := range map[string]bool{
		"loose/pool.yaml": true, "web/map.yaml": true, "spot/kustomization.yaml": true, "base/unused.yaml": false, "flux/kustomization.yaml": false,
	} {
		if w.Kustomized(path) != want {
			t.Errorf("Kustomized(%s) is not %v", path, want)
		}
	}
}

func TestAFailedBuildSaysWhatItLacks(t *testing.T) {
	const chart = "helmCharts: [{name: pools}]\n"
	const chartFile = "apiVersion: v2\nname: pools\nversion: 1.0.0\n"
	for name, c := range map[string]struct {
		file, text string
		helm       bool
		want       kustomize.Need
	}{
		"a chart":                    {"kustomization.yaml", chart, false, kustomize.NeedsHelmFlag},
		"a chart and no helm":        {"kustomization.yaml", chart, true, kustomize.NeedsHelm},
		"a chart alone":              {"Chart.yaml", chartFile, false, kustomize.NeedsHelm},
		"a remote chart":             {"kustomization.yaml", "helmCharts: [{name: far, repo: 'http://127.0.0.1:1'}]\n", true, kustomize.NeedsNetwork},
		"a remote base":              {"kustomization.yaml", "resources: ['http://127.0.0.1:1/base']\n", false, kustomize.NeedsNetwork},
		"a file outside":             {"kustomization.yaml", "resources: [../pool.yaml]\n", false, kustomize.NeedsLoadRestrictor},
		"a plugin":                   {"kustomization.yaml", "generators: [secrets.yaml]\n", false, kustomize.NeedsPlugin},
		"a missing file":             {"kustomization.yaml", "resources: [absent.yaml]\n", false, 0},
		"a chart and a missing file": {"kustomization.yaml", chart + "patches: [{path: absent.yaml}]\n", false, 0},
		"an unknown field":           {"kustomization.yaml", "resorces: []\n", false, 0},
		"a chart and a typo":         {"kustomization.yaml", chart + "resorces: []\n", false, 0},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, map[string]string{
				"app/" + c.file: c.text, "pool.yaml": pool, "app/charts/pools/Chart.yaml": chartFile, "app/charts/pools/values.yaml": "",
				"app/secrets.yaml": "apiVersion: example.com/v1\nkind: Secrets\nmetadata: {name: s}\n",
			})
			t.Setenv("PATH", "")
			w := Open(t.Context(), []string{"."}, Options{Build: kustomize.Options{Offline: true, Helm: c.helm}})
			built, err := w.Build(t.Context(), Spec{Path: "app"})
			if err != nil || !built.Findings.Failed() {
				t.Fatalf("got %v and no error among:\n%s", err, built.Findings)
			}
			var got kustomize.Need
			if built.Obstacle != nil {
				got = built.Obstacle.Need
			}
			if got != c.want {
				t.Errorf("got %+v, want need %d\n%s", built.Obstacle, c.want, built.Findings)
			}
		})
	}
}

func TestFilesAreParsedOnceAndSpecsBuiltOnce(t *testing.T) {
	enter(t, map[string]string{"app/kustomization.yaml": "resources: [pool.yaml]\n", "app/pool.yaml": "\ufeff" + pool})
	w := Open(t.Context(), []string{"."}, Options{})
	first, _ := w.File("app/pool.yaml")
	second, _ := w.File("app/pool.yaml")
	if first.Text() != pool || first.Parse() != second.Parse() {
		t.Errorf("got two parses, or the text %q", first.Text())
	}
	one, _ := w.Build(t.Context(), Spec{Path: "app"})
	other, _ := w.Build(t.Context(), Spec{Path: "app"})
	if one.Objects[0] != other.Objects[0] {
		t.Error("the spec was built twice")
	}
}
