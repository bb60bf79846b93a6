package argocd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

type variables map[string]string

func (v variables) lookUp() Environment {
	return func(name string) string { return v[name] }
}

// writeTree writes files into a new folder. A text that begins with "-> " makes a link.
func writeTree(t testing.TB, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		path := filepath.Join(root, name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o750)
		}
		if target, link := strings.CutPrefix(text, "-> "); err == nil && link {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

// load returns the names of the objects in repo/app.
func load(t *testing.T, root string, env variables) ([]string, finding.List) {
	t.Helper()
	env["ARGOCD_APP_SOURCE_PATH"] = "./app/"
	t.Chdir(filepath.Join(root, "repo/app"))
	loaded, err := App{Dir: ".", Env: env.lookUp(), Offline: true}.Load(t.Context())
	must(t, err)
	var names []string
	for _, o := range loaded.Objects {
		names = append(names, o.Parsed().Name())
	}
	return names, loaded.Findings
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ name, app, sourcePath, root, values string }{
		{"by the source's path", "repo/a/b", "a/b", "repo", "repo/a/values.yaml"},
		{"a chart has no path", "repo/a/b", "", "repo/a/b", "repo/a/b/a/values.yaml"},
		{"a path that climbs", "repo/a/b", "../../repo/../a/b", "repo", "repo/a/values.yaml"},
		{"only a part was sent", "_cmp_server/id/b", "a/b", "_cmp_server/id", "_cmp_server/id/values.yaml"},
		{"the path is a link", "_cmp_server/id/c/d", "a/b", "_cmp_server/id", "_cmp_server/id/a/values.yaml"},
		{"the path repeats the folders above", "_cmp_server/id/b", "_cmp_server/id/b", "_cmp_server/id", "_cmp_server/id/a/values.yaml"},
	} {
		t.Run(c.name, func(t *testing.T) {
			outer := writeTree(t, map[string]string{c.app + "/file": ""})
			checkout, err := locate(filepath.Join(outer, c.app), c.sourcePath)
			must(t, err)
			values, inside := checkout.resolve("/a/values.yaml")
			if !inside || checkout.root != filepath.Join(outer, c.root) || values != filepath.Join(outer, c.values) {
				t.Errorf("got the root %s and the file %s", checkout.root, values)
			}
		})
	}
}

func TestNoPathLeavesTheRepository(t *testing.T) {
	const chart = "apiVersion: v2\nname: app\nversion: 1.0.0\n"
	for name, c := range map[string]struct {
		files      map[string]string
		parameters string
	}{
		"values by ..":             {map[string]string{"Chart.yaml": chart}, `{"name": "helm.valueFiles", "array": ["../../private/a.yaml"]}`},
		"values by /..":            {map[string]string{"Chart.yaml": chart}, `{"name": "helm.valueFiles", "array": ["/../private/a.yaml"]}`},
		"values by a linked dir":   {map[string]string{"Chart.yaml": chart, "../out": "-> ../private"}, `{"name": "helm.valueFiles", "array": ["/out/a.yaml"]}`},
		"values that may be gone":  {map[string]string{"Chart.yaml": chart}, `{"name": "helm.valueFiles", "array": ["../../gone.yaml"]}, {"name": "helm.ignoreMissingValueFiles", "string": "true"}`},
		"values by a glob":         {map[string]string{"Chart.yaml": chart, "../out": "-> ../private"}, `{"name": "helm.valueFiles", "array": ["/*/a.yaml"]}`},
		"a file parameter":         {map[string]string{"Chart.yaml": chart}, `{"name": "helm.fileParameters", "map": {"a": "../../private/a.yaml"}}`},
		"a link in a chart":        {map[string]string{"Chart.yaml": chart, "templates": "-> ../shared", "../shared/a.yaml": "-> ../../private/a.yaml"}, ""},
		"a link in a folder":       {map[string]string{"a.yaml": "-> ../../private/a.yaml"}, ""},
		"a base":                   {map[string]string{"kustomization.yaml": "resources: [../../private]"}, ""},
		"a linked resource":        {map[string]string{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": "-> ../../private/a.yaml"}, ""},
		"a patch":                  {map[string]string{"kustomization.yaml": "resources: []"}, `{"name": "kustomize.patches", "string": "- path: ../../private/a.yaml"}`},
		"a component":              {map[string]string{"kustomization.yaml": "resources: []"}, `{"name": "kustomize.components", "array": ["../../priv*"]}`},
		"a kustomization's charts": {map[string]string{"kustomization.yaml": "helmGlobals: {chartHome: ../..}\nhelmCharts: [{name: private}]"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"private/a.yaml": configMap("private"), "private/kustomization.yaml": "resources: [a.yaml]"}
			for path, text := range c.files {
				files["repo/app/"+path] = text
			}
			names, findings := load(t, writeTree(t, files), variables{
				parametersVariable:   "[" + c.parameters + "]",
				buildOptionsVariable: "--load-restrictor=LoadRestrictionsNone --enable-helm",
			})
			if len(names) > 0 || !findings.Failed() || !strings.Contains(findings.String(), "outside the repository") {
				t.Errorf("got %v and:\n%s", names, findings)
			}
		})
	}
}

func TestADirectorysProblemsArePlaced(t *testing.T) {
	golden, err := filepath.Abs("testdata/directory/findings.txt")
	must(t, err)
	_, findings := load(t, writeTree(t, map[string]string{
		"repo/app/half.yaml":    configMap("good") + "---\npassword: hunter2\n",
		"repo/app/package.json": `{"name": "tools"}`,
		"repo/app/main.jsonnet": "{}",
		"repo/app/values.yaml":  "replicas: 2\n",
		"repo/app/gone.yaml":    "-> nowhere.yaml",
		"repo/app/out.yaml":     "-> ../../private.yaml",
		"private.yaml":          "",
	}), variables{})
	testenv.Golden(t, golden, []byte(findings.Sorted().String()))
}

func TestAGlobThatCannotBeMatchedIsRefused(t *testing.T) {
	root := writeTree(t, map[string]string{"repo/app/a.yaml": configMap("a")})
	names, findings := load(t, root, variables{parametersVariable: `[{"name": "directory.exclude", "string": "a.yaml{}"}]`})
	if len(names) > 0 || !strings.Contains(findings.String(), "error invalid-option directory.exclude") {
		t.Errorf("got %v and:\n%s", names, findings)
	}
}

func TestTheSkipMarkerFollowsArgoCDsVersion(t *testing.T) {
	root := writeTree(t, map[string]string{"repo/app/a.yaml": configMap("a"), "repo/app/b.yaml": "# +argocd:skip-file-rendering\n" + configMap("b")})
	two, _ := load(t, root, variables{"ARGOCD_APP_REVISION_SHORT": "0123abc"})
	three, _ := load(t, root, variables{"ARGOCD_APP_REVISION_SHORT": "0123abc", "ARGOCD_APP_PROJECT_NAME": "default"})
	if diff := cmp.Diff([][]string{{"a", "b"}, {"a"}}, [][]string{two, three}); diff != "" {
		t.Error(diff)
	}
}

// The order is that of the section on glob patterns in Argo CD's Helm guide.
func TestValueFileGlobs(t *testing.T) {
	root := writeTree(t, map[string]string{"envs/a.yaml": "", "envs/last.yaml": "", "envs/z.yaml": "", "envs/nested/c.yaml": ""})
	checkout, err := locate(root, "")
	must(t, err)
	l := loader{App: App{Env: variables{}.lookUp()}, Parameters: &Parameters{}, checkout: checkout}
	l.helm.valueFiles = []string{"envs/a*.yaml", "/envs/**/*.yaml", "none/*.yaml", "envs/last.yaml"}
	want := []string{"envs/a.yaml", "envs/z.yaml", "envs/nested/c.yaml", "none/*.yaml", "envs/last.yaml"}
	if diff := cmp.Diff(want, l.expandValueFiles()); diff != "" {
		t.Error(diff)
	}

	if beyond := l.glob("helm.valueFiles", filepath.Join(root, "{..,x}/*")); len(beyond) > 0 {
		t.Errorf("a glob found %v", beyond)
	}

	l.host, err = variables{"ARGOCD_APP_REVISION_SHORT": "0123abc"}.lookUp().host()
	must(t, err)
	if diff := cmp.Diff(l.helm.valueFiles, l.expandValueFiles()); diff != "" {
		t.Errorf("Argo CD 2 takes a glob for a name:\n%s", diff)
	}
}

// Argo CD 3 added these options, so the servers in the preview module cannot check them.
func TestKustomizeOptionsOfArgoCD3(t *testing.T) {
	root := writeTree(t, map[string]string{
		"repo/app/kustomization.yaml": "resources: [web.yaml]",
		"repo/app/web.yaml":           "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n",
	})
	const component = `{"name": "kustomize.components", "array": ["../gone"]}`
	if _, findings := load(t, root, variables{parametersVariable: "[" + component + "]"}); !findings.Failed() {
		t.Error("a missing component was skipped")
	}

	env := variables{"ARGOCD_APP_SOURCE_PATH": "app", parametersVariable: "[" + component + `,
		{"name": "kustomize.ignoreMissingComponents", "string": "true"},
		{"name": "kustomize.commonLabels", "map": {"team": "web"}},
		{"name": "kustomize.labelWithoutSelector", "string": "true"},
		{"name": "kustomize.labelIncludeTemplates", "string": "true"}]`}
	loaded, err := App{Dir: filepath.Join(root, "repo/app"), Env: env.lookUp()}.Load(t.Context())
	if err != nil || len(loaded.Objects) != 1 {
		t.Fatal(err, loaded.Findings)
	}
	spec := loaded.Objects[0].Parsed().Root.Get("spec")
	if spec.At("template.metadata.labels.team").Text() != "web" || spec.Get("selector").Exists() {
		t.Errorf("want the label in the template and no selector, got %v", spec.Data())
	}
}

func TestSkipCRDsLeavesThemToAnotherApp(t *testing.T) {
	const skip = `{"name": "helm.skipCrds", "string": "true"}`
	const crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: nodepools.karpenter.sh}\n"
	for _, c := range []struct{ parameters, template, want string }{
		{skip, configMap("a"), config.CRDsNever},
		{skip, crd, config.CRDsAuto},
		{skip + `, {"name": "crds", "string": "always"}`, configMap("a"), config.CRDsAlways},
		{`{"name": "helm.skipCrds", "string": "false"}`, configMap("a"), config.CRDsAuto},
	} {
		parameters, _ := Decode("[" + c.parameters + "]")
		l := loader{Parameters: parameters, objects: manifest.Parse("a.yaml", []byte(c.template)).Objects}
		if options, _ := config.Resolve(l.defaults(), l.Options); options.CRDs != c.want {
			t.Errorf("%s with %q gives crds: %s, want %s", c.parameters, c.template, options.CRDs, c.want)
		}
	}
}
