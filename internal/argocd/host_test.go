package argocd

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	"sigs.k8s.io/kustomize/kustomize/v5/commands/build"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestValueFilesFollowArgoCDsVersion(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm on PATH")
	}
	golden, err := filepath.Abs("testdata/unknown-version/findings.txt")
	must(t, err)
	root := writeTree(t, map[string]string{
		"repo/app/Chart.yaml":       "apiVersion: v2\nname: app\nversion: 1.0.0\n",
		"repo/app/templates/a.yaml": configMap("{{ .Values.name }}"),
		"repo/app/values.yaml":      "name: default\n",
		"repo/app/a.yaml":           "name: a\n",
		"repo/app/b.yaml":           "name: b\n",
		"repo/app/link.yaml":        "-> a.yaml",
	})
	const optional = `, {"name": "helm.ignoreMissingValueFiles", "string": "true"}`
	for _, c := range []struct{ version, files, more, want string }{
		{"3.3.14", `"a.yaml", "b.yaml", "a.yaml"`, "", "a"},
		{"v3.4.0", `"a.yaml", "b.yaml", "./a.yaml"`, "", "b"},
		{"3.5", `"a.yaml", "b.yaml", "link.yaml"`, "", "b"},
		{"", `"a.yaml", "b.yaml", "a.yaml"`, "", ""},
		{"", `"a.yaml", "a.yaml", "b.yaml"`, "", "b"},
		{"", `"b*.yaml"`, "", "b"},
		{"", `"b*.yaml"`, optional, ""},
		{"3.3", `"b*.yaml"`, optional, "default"},
		{"3.4", `"b*.yaml"`, optional, "b"},
	} {
		names, findings := load(t, root, variables{
			versionVariable:    c.version,
			parametersVariable: `[{"name": "helm.valueFiles", "array": [` + c.files + "]}" + c.more + "]",
		})
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v gave %q and:\n%s", c, got, findings)
		}
		if c.want == "" {
			testenv.Golden(t, golden, []byte(findings.String()))
		}
	}
}

func TestTheKubernetesVersionFollowsArgoCDsVersion(t *testing.T) {
	for _, c := range []struct{ argoCD, given, want string }{
		{"2.14", "1.31+", "1.31"},
		{"3.0.6", "v1.31.4+k3s1", "v1.31.4k3s1"},
		{"3.1", "v1.31.4+k3s1", "1.31.4"},
		{"", "1.31+", "1.31"},
		{"", "newest", ""},
	} {
		l := loader{App: App{Env: variables{versionVariable: c.argoCD}.lookUp()}}
		var err error
		l.host, err = l.Env.host()
		must(t, err)
		if got, _ := l.capabilities(helmSource, c.given, nil); got != c.want || l.findings.Failed() != (c.want == "") {
			t.Errorf("%+v gave %q and:\n%s", c, got, l.findings)
		}
	}
	if _, err := (variables{versionVariable: "latest"}).lookUp().host(); err == nil {
		t.Error("a word was taken for Argo CD's version")
	}
}

// A flag that kustomize gains fails here, and not in every adopted kustomization.
func TestEveryFlagOfKustomizeBuildIsKnown(t *testing.T) {
	var refused []string
	cmd := build.NewCmdBuild(nil, build.MakeHelp("kustomize", "build"), nil)
	build.AddFunctionAlphaEnablementFlags(cmd.Flags())
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		text := "--" + f.Name
		if f.NoOptDefVal == "" {
			text += " value"
		}
		if _, err := parseBuildOptions(text); err != nil {
			refused = append(refused, f.Name)
		}
	})
	if diff := cmp.Diff([]string{"output"}, refused); diff != "" {
		t.Error(diff)
	}
}
