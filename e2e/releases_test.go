package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const (
	newestRelease = "1.15.3"
	// laterRelease is made up: the newest one, with the field warmCount and the kind WarmPool.
	laterRelease = "1.99.0"

	warmPoolCRD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: warmpools.karpenter.sh
spec:
  group: karpenter.sh
  names:
    kind: WarmPool
    plural: warmpools
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}
`
	// enclaveOptions is new in 1.15.
	newestObjects = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    spec:
      requirements: []
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: general}
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@v20260101}]
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  enclaveOptions: {enabled: true}
`
	laterObjects = newestObjects + "  warmCount: 2\n---\napiVersion: karpenter.sh/v1alpha1\nkind: WarmPool\nmetadata: {name: spare}\nspec: {size: 3}\n"

	laterController = `apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter}
spec: {template: {spec: {containers: [{name: controller, image: "registry.example/karpenter/controller:` + laterRelease + `"}]}}}
`
)

// laterCRDs returns the made-up release's files, below a folder.
func laterCRDs(t *testing.T, folder string) harness.Tree {
	t.Helper()
	tree := harness.Tree{folder + "/karpenter.sh_warmpools.yaml": warmPoolCRD}
	const field = "\n                ipPrefixCount:\n"
	for name, text := range harness.ReadTree(t, filepath.Join(harness.CRDSource(t), "v"+newestRelease, "pkg/apis/crds")) {
		tree[folder+"/"+name] = strings.Replace(text, field, "\n                warmCount:\n                  type: integer"+field, 1)
	}
	return tree
}

func chartFile(name, version string) string {
	return "apiVersion: v2\nname: " + name + "\nversion: " + version + "\n"
}

// integrations runs each way to render on a stream of objects, with the CRDs asked for, and returns what it gives.
func integrations(t *testing.T, env []string, version, objects string) map[string]func(t *testing.T) string {
	t.Helper()
	flags := []string{"--version=" + version, "--crds=always"}
	config := "apiVersion: karpenter-render.dev/v1\nkind: KarpenterRender\nmetadata:\n  name: karpenter\n  annotations:\n" +
		"    config.kubernetes.io/function: 'exec: {path: karpenter-render}'\nspec: {version: '" + version + "', crds: always}\n"
	in := func(t *testing.T, files harness.Tree) harness.Command {
		return harness.Command{Dir: files.Write(t), Env: env}
	}
	return map[string]func(t *testing.T) string{
		"render": func(t *testing.T) string {
			return harness.Command{Stdin: objects, Env: env}.Product(t, append([]string{"render", "-"}, flags...)...).OK(t)
		},
		"post-render": func(t *testing.T) string {
			shell := in(t, harness.Tree{"Chart.yaml": chartFile("pools", "1.0.0"), "templates/all.yaml": objects})
			return postRender(t, shell, "v3", ".", flags...).OK(t)
		},
		"argocd generate": func(t *testing.T) string {
			shell := in(t, harness.Tree{"all.yaml": objects})
			shell.Env = append(slices.Clip(env),
				`ARGOCD_APP_PARAMETERS=[{"name": "version", "string": "`+version+`"}, {"name": "crds", "string": "always"}]`)
			return shell.Product(t, "argocd", "generate").OK(t)
		},
		"KRM function": func(t *testing.T) string {
			shell := in(t, harness.Tree{"all.yaml": objects, "config.yaml": config, "kustomization.yaml": "resources: [all.yaml]\ntransformers: [config.yaml]\n"})
			return shell.Run(t, "kustomize", "build", ".", "--enable-alpha-plugins", "--enable-exec").OK(t)
		},
		"migrate": func(t *testing.T) string {
			shell := in(t, harness.Tree{"all.yaml": objects})
			shell.Product(t, append([]string{"migrate", "."}, flags...)...).OK(t)
			return strings.Join(slices.Collect(maps.Values(harness.ReadTree(t, shell.Dir))), "\n---\n")
		},
	}
}

// wantCRDs checks for protected CRDs, of which the EC2NodeClass's declares a field.
func wantCRDs(t *testing.T, stream string, count int, field string) {
	t.Helper()
	crds := harness.Parse(t, stream).OfKind("CustomResourceDefinition")
	if len(crds) != count {
		t.Fatalf("got %d CRDs, want %d", len(crds), count)
	}
	for _, crd := range crds {
		if got := crd.GetAnnotations(); got["helm.sh/resource-policy"] != "keep" || got["argocd.argoproj.io/sync-wave"] != "-1" {
			t.Errorf("%s is not protected and first: %v", crd.GetName(), got)
		}
	}
	class := harness.Objects{crds.Get(t, "CustomResourceDefinition/ec2nodeclasses.karpenter.k8s.aws")}
	if !strings.Contains(class.YAML(t), field) {
		t.Errorf("the EC2NodeClass's CRD lacks %s", field)
	}
}

func TestReleasesInEveryIntegration(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	trusted := []string{
		"KARPENTER_RENDER_CRD_SOURCE=" + laterCRDs(t, "v"+laterRelease+"/pkg/apis/crds").Write(t),
		"KARPENTER_RENDER_TRUST_CRD_SOURCE=true", "KARPENTER_RENDER_CACHE_DIR=" + cache,
	}
	withChart := laterObjects + "---\n" + laterController + strings.Join(slices.Collect(maps.Values(laterCRDs(t, "crds"))), "")
	for name, c := range map[string]struct {
		env                     []string
		version, objects, field string
		crds                    int
	}{
		"the newest":               {nil, newestRelease, newestObjects, "enclaveOptions", 5},
		"a later one, trusted":     {trusted, laterRelease, laterObjects, "warmCount", 6},
		"a later one in the input": {nil, laterRelease, withChart, "warmCount", 6},
	} {
		for integration, run := range integrations(t, c.env, c.version, c.objects) {
			t.Run(name+"/"+integration, func(t *testing.T) {
				out := run(t)
				wantCRDs(t, out, c.crds, c.field)
				if harness.Field(harness.Parse(t, out).Get(t, "EC2NodeClass/general"), "spec."+c.field) == nil {
					t.Errorf("the EC2NodeClass lost %s", c.field)
				}
			})
		}
	}

	shell, schemas := harness.Command{Env: trusted}, t.TempDir()
	wantCRDs(t, shell.Product(t, "crds", "--version", laterRelease).OK(t), 6, "warmCount")
	shell.Product(t, "schemas", "--version", laterRelease, "--output-dir", schemas).OK(t)
	harness.Glob(t, schemas, "karpenter.sh", "warmpool_v1alpha1.json")
	if entries, err := os.ReadDir(cache); err != nil || len(entries) > 0 {
		t.Errorf("the cache holds %v (%v)", entries, err)
	}
}

func TestALaterReleasesChart(t *testing.T) {
	t.Parallel()
	harness.Program(t, "helm")
	for chart, files := range map[string]harness.Tree{
		"karpenter":     laterCRDs(t, "charts/karpenter/crds"),
		"karpenter-crd": laterCRDs(t, "charts/karpenter-crd/templates"),
	} {
		t.Run(chart, func(t *testing.T) {
			files["Chart.yaml"] = chartFile("platform", "0.1.0") + "dependencies: [{name: " + chart + ", version: '>=1.0.0'}]\n"
			files["charts/"+chart+"/Chart.yaml"] = chartFile(chart, laterRelease)
			files["templates/all.yaml"] = laterObjects
			if chart == "karpenter" {
				files["charts/karpenter/templates/deployment.yaml"] = laterController
			}
			shell, version := harness.Command{Dir: files.Write(t)}, "--version="+laterRelease
			rendering := shell.Render(t, ".", version)
			wantCRDs(t, rendering.OK(t), 6, "warmCount")
			if !strings.Contains(rendering.Stderr, "platform/charts/"+chart) {
				t.Errorf("no finding names the chart:\n%s", rendering.Stderr)
			}
			shell.Env = []string{`ARGOCD_APP_PARAMETERS=[{"name": "version", "string": "` + laterRelease + `"}, ` +
				`{"name": "helm.skipCrds", "string": "true"}, {"name": "crds", "string": "always"}]`}
			wantCRDs(t, shell.Product(t, "argocd", "generate").OK(t), 6, "warmCount")

			files["templates/all.yaml"] = strings.Replace(laterObjects, "size: 3", "size: three", 1)
			shell = harness.Command{Dir: files.Write(t)}
			for _, args := range [][]string{{"check"}, {"plan", "--from", newestRelease}} {
				got := shell.Product(t, append(args, ".", version, "--format=json")...)
				if got.Exit != 1 || !strings.Contains(got.Stdout, `"spec.size"`) || strings.Contains(got.Stdout, "unknown-field") {
					t.Errorf("%s did not validate against the chart's CRDs:\n%s%s", args[0], got.Stdout, got.Stderr)
				}
			}
		})
	}
}

func TestALaterReleaseWithoutItsCRDs(t *testing.T) {
	t.Parallel()
	source := "KARPENTER_RENDER_CRD_SOURCE=" + laterCRDs(t, "v"+laterRelease+"/pkg/apis/crds").Write(t)
	shell := harness.Command{Dir: harness.Tree{"all.yaml": laterObjects}.Write(t), Env: []string{source}}
	version := "--version=" + laterRelease
	wantWords := func(text string, words ...string) {
		t.Helper()
		for _, word := range words {
			if !strings.Contains(text, word) {
				t.Errorf("%q is not in:\n%s", word, text)
			}
		}
	}
	wantWords(shell.Product(t, "check", ".", version, "--format=json").OK(t), "not-validated", "spec.warmCount", "WarmPool")
	for _, move := range [][]string{{"--from", newestRelease, version}, {"--from", laterRelease, "--version", newestRelease}} {
		plain := harness.Command{Dir: harness.Tree{"all.yaml": newestObjects}.Write(t)}
		wantWords(plain.Product(t, append([]string{"plan", ".", "--format=json"}, move...)...).OK(t), "newer-release", "pool-may-drift")
	}
	refused := shell.Product(t, "render", ".", version)
	wantWords(refused.Stderr, "chart", "--trust-crd-source", "crdDigest")

	// An app has no say in what the administrator trusts.
	for _, own := range []string{`{"name": "trustCrdSource", "string": "true"}`, `{"name": "annotate", "string": "true"}`} {
		shell.Env = []string{
			source, "ARGOCD_ENV_KARPENTER_RENDER_TRUST_CRD_SOURCE=true",
			`ARGOCD_APP_PARAMETERS=[{"name": "version", "string": "` + laterRelease + `"}, {"name": "crds", "string": "always"}, ` + own + `]`,
		}
		if got := shell.Product(t, "argocd", "generate"); refused.Exit == 0 || got.Exit == 0 || got.Stdout != "" {
			t.Errorf("with %s, the render exited %d and the plugin %d", own, refused.Exit, got.Exit)
		}
	}
}
