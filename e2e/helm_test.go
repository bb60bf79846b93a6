package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// forEachHelm runs a test with Helm 3 and with Helm 4 as the helm on PATH, each in an empty home.
func forEachHelm(t *testing.T, test func(t *testing.T, shell harness.Command, major string)) {
	for major, program := range map[string]string{"v3": "helm3", "v4": "helm"} {
		t.Run(major, func(t *testing.T) {
			home := t.TempDir()
			if err := os.Symlink(harness.Program(t, program), filepath.Join(home, "helm")); err != nil {
				t.Fatal(err)
			}
			shell := harness.Command{Env: []string{
				"PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"),
				"HELM_DATA_HOME=" + home, "HELM_CONFIG_HOME=" + home, "HELM_CACHE_HOME=" + home,
			}}
			if version := shell.Run(t, program, "version", "--short").OK(t); !strings.HasPrefix(version, major+".") {
				harness.Missing(t, "Helm "+major+" as "+program)
			}
			test(t, shell, major)
		})
	}
}

// postRender runs `helm template` through the post-renderer, set up as docs/integrations.md says.
func postRender(t *testing.T, shell harness.Command, major, chart string, flags ...string) harness.Result {
	t.Helper()
	program, args := "helm", []string{"template", "pools", chart, "--post-renderer", "karpenter-render"}
	if major == "v3" {
		program, flags = "helm3", append([]string{"post-render"}, flags...)
	} else if !strings.Contains(shell.Run(t, "helm", "plugin", "list").OK(t), "karpenter-render") {
		shell.Run(t, "helm", "plugin", "install", harness.Root("helm-plugin")).OK(t)
	}
	for _, flag := range flags {
		args = append(args, "--post-renderer-args", flag)
	}
	return shell.Run(t, program, args...)
}

func objectsByID(t *testing.T, stream string) map[string]harness.Object {
	t.Helper()
	objects := map[string]harness.Object{}
	for _, object := range harness.Parse(t, stream) {
		objects[harness.ID(object)] = object
	}
	return objects
}

func TestHelmExample(t *testing.T) {
	want := objectsByID(t, harness.ReadFile(t, harness.Root("examples/helm/expected.yaml")))
	forEachHelm(t, func(t *testing.T, shell harness.Command, _ string) {
		for name, result := range map[string]harness.Result{
			"the post-renderer": shell.Run(t, "sh", harness.Root("examples/helm/run.sh")),
			"render":            shell.Product(t, "render", harness.Root("examples/helm/pools"), "--version=1.14.1", "--crds=never"),
		} {
			if diff := cmp.Diff(want, objectsByID(t, result.OK(t))); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	})
}

func TestArgoCDExamples(t *testing.T) {
	for _, name := range []string{"argocd", "applicationset", "chaining"} {
		t.Run(name, func(t *testing.T) {
			if name == "applicationset" {
				harness.Program(t, "helm")
				harness.CRDSource(t)
			}
			got := harness.Command{}.Run(t, "sh", harness.Root("examples", name, "run.sh")).OK(t)
			want := harness.ReadFile(t, harness.Root("examples", name, "expected.yaml"))
			if diff := cmp.Diff(harness.Parse(t, want), harness.Parse(t, got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// The last program of the chain is a stand-in that fills the placeholders in as a vault would.
func TestChainingWithAnotherPlugin(t *testing.T) {
	harness.Program(t, "kustomize")
	example := harness.Root("examples/chaining")
	bin := t.TempDir()
	const standIn = "#!/bin/sh\nexec sed -e 's/<path:secret.data.karpenter#role>/nodes/' -e 's/<path:secret.data.agent#key>/k3y/'\n"
	if err := os.WriteFile(filepath.Join(bin, "argocd-vault-plugin"), []byte(standIn), 0o700); err != nil {
		t.Fatal(err)
	}
	plugin := harness.Parse(t, harness.ReadFile(t, example, "plugin.yaml"))[0]
	var argv []string
	for _, field := range []string{"spec.generate.command", "spec.generate.args"} {
		for _, word := range harness.Field(plugin, field).([]any) {
			argv = append(argv, word.(string))
		}
	}
	generate := func(version string) harness.Result {
		return harness.Command{Dir: example, Env: []string{
			"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "ARGOCD_ENV_KARPENTER_VERSION=" + version,
		}}.Run(t, argv[0], argv[1:]...)
	}

	class := harness.Parse(t, generate("1.14.1").OK(t)).Get(t, "EC2NodeClass/general")
	got := []any{class.GetAPIVersion(), harness.Field(class, "spec.role"), harness.Field(class, "spec.userData")}
	if diff := cmp.Diff([]any{"karpenter.k8s.aws/v1", "nodes", "#!/bin/bash\nregister-agent --key 'k3y'\n"}, got); diff != "" {
		t.Error(diff)
	}
	if refused := generate("0.34.4"); refused.Exit == 0 {
		t.Error("a refused render left the chain as a success")
	}
}

func TestPostRendererSplitsAClassAndKeepsHooks(t *testing.T) {
	tree := harness.ReadTree(t, harness.Root("examples/helm/pools"))
	tree["templates/dense.yaml"] = strings.Replace(tree["templates/pool.yaml"], "name: general", "name: dense", 1) + "      kubelet: {maxPods: 200}\n"
	tree["templates/hook.yaml"] = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: hook\n  annotations: {helm.sh/hook: pre-install}\n"
	chart := tree.Write(t)
	forEachHelm(t, func(t *testing.T, shell harness.Command, major string) {
		out := postRender(t, shell, major, chart, "--version=1.14.1", "--shared-kubelet=split").OK(t)
		objects := harness.Parse(t, out)
		objects.Get(t, "ConfigMap/hook")
		split := objects.Get(t, fmt.Sprint("EC2NodeClass/", harness.Field(objects.Get(t, "NodePool/dense"), "spec.template.spec.nodeClassRef.name")))
		if got := fmt.Sprint(harness.Field(split, "spec.kubelet.maxPods")); got != "200" || len(objects) != 5 {
			t.Errorf("want two pools, two classes and the hook, with maxPods on the new class:\n%s", out)
		}
		if major == "v4" && strings.Count(out, "# Source: pools/templates/class.yaml") != 2 {
			t.Errorf("Helm lost track of the new class's file:\n%s", out)
		}
	})
}

// Helm 4 shows nothing of a post-renderer's stderr, so the report is the only account of a refusal.
func TestPostRendererRefusesAndReports(t *testing.T) {
	forEachHelm(t, func(t *testing.T, shell harness.Command, major string) {
		report := filepath.Join(t.TempDir(), "report.json")
		result := postRender(t, shell, major, harness.Root("examples/helm/pools"), "--version=~1.14", "--report="+report)
		if result.Exit == 0 || result.Stdout != "" {
			t.Errorf("a floating version passed unseen:\n%s", result.Stdout)
		}
		if got := harness.ReadFile(t, report); !strings.Contains(got, `"severity": "error"`) {
			t.Errorf("the report holds no error:\n%s", got)
		}
	})
}

func TestTheControllersChartGetsItsPinnedCRDs(t *testing.T) {
	harness.CRDSource(t)
	forEachHelm(t, func(t *testing.T, shell harness.Command, _ string) {
		shell.Dir = "testdata/controller-chart"
		shell.Env = append(shell.Env, "ARGOCD_APP_NAME=autoscaler", "ARGOCD_APP_NAMESPACE=compute")
		crds := harness.Parse(t, shell.Product(t, "argocd", "generate").OK(t)).OfKind("CustomResourceDefinition")
		if len(crds) != 3 {
			t.Errorf("got %d CRDs, want the three of 1.0.8", len(crds))
		}
		pools := crds.Get(t, "CustomResourceDefinition/nodepools.karpenter.sh")
		if versions, _ := harness.Field(pools, "spec.versions").([]any); len(versions) != 2 {
			t.Errorf("the stale CRD survived: it has %d versions", len(versions))
		}
		service := "spec.conversion.webhook.clientConfig.service."
		got := fmt.Sprintf("%v.%v:%v", harness.Field(pools, service+"name"), harness.Field(pools, service+"namespace"), harness.Field(pools, service+"port"))
		if want := "autoscaler-karpenter.compute:9443"; got != want {
			t.Errorf("the webhook is at %s, want %s", got, want)
		}
	})
}

func TestChartDependenciesAreBuiltInACopy(t *testing.T) {
	published := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(published)))
	defer server.Close()
	forEachHelm(t, func(t *testing.T, shell harness.Command, _ string) {
		shell.Run(t, "helm", "package", harness.Root("examples/helm/pools"), "--destination", published).OK(t)
		shell.Run(t, "helm", "repo", "index", published, "--url", server.URL).OK(t)
		tree := harness.Tree{
			"app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies:\n" +
				"  - {name: pools, version: 1.0.0, repository: '" + server.URL + "'}\n" +
				"  - {name: local, version: 1.0.0, repository: 'file://../local'}\n",
			"local/Chart.yaml":        "apiVersion: v2\nname: local\nversion: 1.0.0\n",
			"local/templates/ns.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: local}\n",
		}
		shell.Dir = tree.Write(t)
		args := []string{"render", "app", "--version=1.14.1", "--crds=never", "--set=pools.cpuLimit=7", "--crd-source", t.TempDir()}

		objects := harness.Parse(t, shell.Product(t, append(args, "--offline=false")...).OK(t))
		objects.Get(t, "Namespace/local")
		if got := harness.Field(objects.Get(t, "NodePool/general"), "spec.limits.cpu"); got != "7" {
			t.Errorf("the limit is %v, want 7", got)
		}
		if !maps.Equal(tree, harness.ReadTree(t, shell.Dir)) {
			t.Error("the render wrote to the chart")
		}
		if offline := shell.Product(t, append(args, "--offline")...); offline.Exit != 1 || !strings.Contains(offline.Stderr, "helm dependency build") {
			t.Errorf("offline, got exit %d:\n%s", offline.Exit, offline.Stderr)
		}
	})
}
