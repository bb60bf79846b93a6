package discover_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

const class = "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: default}\n"

const pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\nspec: {template: {spec: {nodeClassRef: {name: default}}}}\n"

func configObject(version string) string {
	return "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata: {name: k}\nspec: {version: " + version + "}\n"
}

func helmInstall(version string) string {
	return "resource \"helm_release\" \"karpenter\" {\n  chart = \"karpenter\"\n  version = \"" + version + "\"\n}\n"
}

func helmRelease(version string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: k}\nspec: {chart: {spec: {chart: karpenter, version: " + version + "}}}\n"
}

// describe gives one line for each cluster: its name, version, kinds of app, objects, and the codes of what was not read.
func describe(t *testing.T, files map[string]string) []string {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var options source.Options
	options.Build.Offline, options.Chart.Offline = true, true
	found, err := discover.Clusters(t.Context(), source.Open(t.Context(), []string{"."}, options), discover.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, c := range found.Clusters {
		words := []string{fmt.Sprintf("%s@%s:", c.Name, c.Settings(cluster.Layers{}).Release)}
		for _, app := range c.Apps {
			words = append(words, string(app.Kind))
		}
		for _, o := range c.Objects() {
			if karpenter.IsKarpenter(o) {
				words = append(words, o.Origin().File+"#"+o.Name())
			}
		}
		for _, f := range c.Unread {
			words = append(words, string(f.Code))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

// The expected values follow docs/clusters.md.
func TestClusters(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"folders that do not conflict": {
			map[string]string{"k/pools/a.yaml": pool, "k/classes/c.yaml": class, "tf/main.tf": helmInstall("1.0.8")},
			[]string{"tf@1.0.8: files terraform k/classes/c.yaml#default k/pools/a.yaml#a"},
		},
		"the same names in two folders, each with its version": {
			map[string]string{
				"dev/n.yaml": pool, "dev/main.tf": helmInstall("1.2.3"),
				"prod/n.yaml": pool, "prod/main.tf": helmInstall("1.0.8"),
			},
			[]string{"dev@1.2.3: files terraform dev/n.yaml#a", "prod@1.0.8: files terraform prod/n.yaml#a"},
		},
		"a KarpenterRender object above, and one that is nearer": {
			map[string]string{"k.yaml": configObject("1.0.8"), "dev/n.yaml": pool, "dev/k.yaml": configObject("1.2.3"), "prod/n.yaml": pool},
			[]string{"dev@1.2.3: files dev/n.yaml#a", "prod@1.0.8: files prod/n.yaml#a"},
		},
		"another cluster's KarpenterRender object does not apply": {
			map[string]string{"dev/n.yaml": pool, "dev/k.yaml": configObject("1.2.3"), "prod/n.yaml": pool},
			[]string{"dev@1.2.3: files dev/n.yaml#a", "prod@: files prod/n.yaml#a"},
		},
		"a comment and a git tag of upstream's chart set no version": {
			map[string]string{
				"n.yaml": pool, "main.tf": "// karpenter_version = \"0.32.1\"\n/* karpenter_version = \"0.32.1\" */\n",
				"app.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: k}\nspec:\n  source:\n" +
					"    {repoURL: 'https://github.com/aws/karpenter-provider-aws', path: charts/karpenter, targetRevision: v1.0.14}\n",
			},
			[]string{"in-cluster@: files Application n.yaml#a not-read"},
		},
		"overlays of one base": {
			map[string]string{
				"base/kustomization.yaml": "resources: [n.yaml]\n", "base/n.yaml": pool,
				"dev/kustomization.yaml":  "resources: [../base]\nnamePrefix: dev-\n",
				"prod/kustomization.yaml": "resources: [../base]\n",
			},
			[]string{"dev@: kustomization base/n.yaml#dev-a", "prod@: kustomization base/n.yaml#a"},
		},
		"a class that two clusters share": {
			map[string]string{"common/c.yaml": class, "dev/n.yaml": pool, "prod/n.yaml": pool},
			[]string{"dev@: files dev/n.yaml#a common/c.yaml#default", "prod@: files prod/n.yaml#a common/c.yaml#default"},
		},
		"a build that fails": {
			map[string]string{"k/kustomization.yaml": "resources: [n.yaml, missing.yaml]\n", "k/n.yaml": pool},
			[]string{"k@: kustomization k/n.yaml#a build-failed"},
		},
		"a build that needs the network": {
			map[string]string{"k/kustomization.yaml": "resources: [n.yaml, http://127.0.0.1:1/base]\n", "k/n.yaml": pool},
			[]string{"k@: kustomization k/n.yaml#a not-read"},
		},
		"two controllers and one folder of NodePools": {
			map[string]string{"nodes/n.yaml": pool, "dev/k.yaml": helmRelease("1.2.3"), "prod/k.yaml": helmRelease("1.0.8")},
			[]string{"dev@1.2.3: files nodes/n.yaml#a", "prod@1.0.8: files nodes/n.yaml#a"},
		},
		"a file that the kustomization beside it does not list": {
			map[string]string{"k/kustomization.yaml": "resources: [n.yaml]\n", "k/n.yaml": pool, "k/off.yaml": pool},
			[]string{"k@: kustomization k/n.yaml#a"},
		},
		"an overlay whose base is misspelt": {
			map[string]string{
				"base/kustomization.yaml": "resources: [n.yaml]\n", "base/n.yaml": pool, "prod/kustomization.yaml": "resources: [../bse]\n",
			},
			[]string{".@: kustomization kustomization base/n.yaml#a not-read"},
		},
		"a broken kustomization of another team": {
			map[string]string{"k/n.yaml": pool, "shop/kustomization.yaml": "resources: [missing.yaml]\n"},
			[]string{"k@: files k/n.yaml#a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := gocmp.Diff(c.want, describe(t, c.files)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOnlyTheVersionThatTerraformUsesIsAPin(t *testing.T) {
	t.Chdir(t.TempDir())
	const module = "// karpenter_version = \"0.32.1\"\nvariable \"karpenter_version\" { default = \"0.37.0\" }\n" +
		"resource \"helm_release\" \"k\" {\n  chart = \"karpenter\"\n  version = var.karpenter_version\n}\n"
	for name, text := range map[string]string{"main.tf": module, "terraform.tfvars": "karpenter_version = \"1.14.1\"\n"} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	found, err := discover.Clusters(t.Context(), source.Open(t.Context(), []string{"."}, source.Options{}), discover.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(found.Pins) != 1 || found.Pins[0].Version != "1.14.1" || found.Pins[0].Place() != "terraform.tfvars:1" {
		t.Errorf("the pins are %v", found.Pins)
	}
}
