package argocd

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestDecodeTakesWhatArgoCDSends(t *testing.T) {
	for _, none := range []string{"", "null", "[]", `[{"name": "helm.valueFiles", "array": []}, {"name": "role", "string": ""}, {"name": "directory.recurse", "string": "false"}]`} {
		if p, findings := Decode(none); len(findings) > 0 || len(p.Options) > 0 || p.source != "" {
			t.Errorf("%q gave %+v and %s", none, p, findings)
		}
	}

	p, findings := Decode(`[{"name": "version", "string": "1.10"}, {"name": "allow", "array": ["a", "b"]},
		{"name": "helm.valueFiles", "array": ["a.yaml", ""], "string": ""}, {"name": "helm.passCredentials", "string": "false"}]`)
	if diff := cmp.Diff(config.Layer{}.With("version", "1.10").With("allow", "a,b"), p.Options); diff != "" || len(findings) > 0 {
		t.Error(diff, findings)
	}
	if !reflect.DeepEqual(p.helm.valueFiles, []string{"a.yaml"}) || p.source != helmSource {
		t.Errorf("got %+v", p)
	}
}

func TestDecodeReportsEveryProblem(t *testing.T) {
	encoded, err := os.ReadFile("testdata/parameters/input.json")
	must(t, err)
	_, findings := Decode(string(encoded))
	_, broken := Decode(`{"version": "1.14.1"}`)
	testenv.Golden(t, "testdata/parameters/findings.txt", []byte(findings.String()+broken.String()))
}

func TestOnlyBuildVariablesAreExpanded(t *testing.T) {
	env := variables{"ARGOCD_APP_NAME": "pools", "TOKEN": "private", parametersVariable: "[]"}.lookUp()
	if got, want := env.expand("$ARGOCD_APP_NAME-${ARGOCD_APP_NAME} $$1 [$TOKEN$ARGOCD_APP_PARAMETERS]"), "pools-pools $1 []"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheManualListsEveryParameter(t *testing.T) {
	const path, start, end = "../../docs/argocd.md", "<!-- parameters -->\n", "<!-- /parameters -->"
	page, err := os.ReadFile(path)
	must(t, err)
	before, rest, _ := strings.Cut(string(page), start)
	_, after, _ := strings.Cut(rest, end)

	table := "| Parameter | Key | Meaning |\n|---|---|---|\n"
	for _, option := range new(Parameters).table() {
		if option.shape != "" {
			table += "| `" + option.name + "` | `" + option.shape + "` | " + option.help + " |\n"
		}
	}
	testenv.Golden(t, path, []byte(before+start+table+end+after))
}

// FuzzParameters holds that no parameters crash the plugin, go unexplained, or give Helm a file outside the checkout.
func FuzzParameters(f *testing.F) {
	for _, seed := range []string{
		`null`,
		`[{"name":"version","string":"1.14.1"},{"name":"allow","array":["placeholder"]},{"name":"placeholders","string":"@\\w+@"}]`,
		`[{"name":"helm.valueFiles","array":["values.yaml","/app/values.yaml","../../private.yaml","link.yaml","**/*.yaml","$values/a","https://example.com/a"]}]`,
		`[{"name":"helm.fileParameters","map":{"a\\,b":"values.yaml"}},{"name":"helm.parameters","map":{"a[0]":"{1,2}"}}]`,
		`[{"name":"kustomize.images","array":["a=b:1@sha256:c"]},{"name":"kustomize.replicas","map":{"a":"1"}},{"name":"kustomize.commonLabels","map":{"a":"$$"}}]`,
		`[{"name":"kustomize.patches","string":"- {path: a.yaml, target: {kind: A}}"},{"name":"kustomize.components","array":["../*"]}]`,
		`[{"name":"directory.include","string":"{*.yaml,[a-c]?/**}"},{"name":"directory.exclude","string":"[!a]*"}]`,
	} {
		f.Add(seed)
	}
	outer := writeTree(f, map[string]string{"private.yaml": "", "repo/app/values.yaml": "", "repo/app/link.yaml": "-> ../../private.yaml"})
	c, err := locate(filepath.Join(outer, "repo/app"), "app")
	if err != nil {
		f.Fatal(err)
	}
	edited := writeTree(f, map[string]string{"kustomization.yaml": "resources: []\n"})
	f.Fuzz(func(t *testing.T, encoded string) {
		p, findings := Decode(encoded)
		_, more := config.Resolve(p.Options)
		for _, problem := range append(findings, more...) {
			if problem.Message == "" || problem.Fix == "" || problem.Severity == "" {
				t.Errorf("a finding is incomplete: %+v", problem)
			}
		}
		if findings.Failed() {
			return
		}
		l := loader{App: App{Env: variables{}.lookUp(), Offline: true}, Parameters: p, checkout: c}
		for root, spec := range map[string]source.Spec{
			c.root: {Path: c.app, Directory: &l.directory}, edited: {Path: edited, Kustomize: l.kustomizeSpec(buildOptions{})},
		} {
			w := source.Open(t.Context(), nil, source.Options{Root: root, Build: kustomize.Options{Offline: true}})
			_, err := w.Build(t.Context(), spec)
			must(t, err)
		}

		opts := l.chartOptions()
		if l.findings.Failed() {
			return
		}
		for _, file := range opts.SetFile {
			opts.ValueFiles = append(opts.ValueFiles, file)
		}
		for _, file := range opts.ValueFiles {
			if target, err := filepath.EvalSymlinks(file); err != nil || !strings.HasPrefix(target+"/", c.root+"/") {
				t.Errorf("Helm would read %s (%v)", file, err)
			}
		}
	})
}
