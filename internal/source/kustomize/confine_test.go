package kustomize

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func confined() Options { return Options{Root: "repo", Unrestricted: true, Helm: true} }

func TestNothingIsReadOutsideTheRoot(t *testing.T) {
	const outside = "../private/a.yaml"
	chart := func(fields string) tree {
		return tree{"kustomization.yaml": "helmCharts: [{name: web, " + fields + "}]"}
	}
	with := func(files tree, name, text string) tree {
		files[name] = text
		return files
	}
	plugin := func(text string) tree {
		return tree{"kustomization.yaml": "generators: [plugin.yaml]", "plugin.yaml": text}
	}
	const generator = "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: x}, name: web, chartHome: ../private}"
	for name, files := range map[string]tree{
		"openapi":                  {"kustomization.yaml": "openapi: {path: " + outside + "}"},
		"crds":                     {"kustomization.yaml": "crds: [" + outside + "]"},
		"data":                     {"kustomization.yaml": "secretGenerator: [{name: a, envs: [" + outside + "]}]"},
		"another build's clone":    {"kustomization.yaml": "resources: [../tmp/kustomize-1]"},
		"a clone, beside a remote": {"kustomization.yaml": "resources: [../tmp/kustomize-1, 'git@git.invalid:a/b']"},
		"a file of a clone":        {"kustomization.yaml": "resources: [../tmp/kustomize-1/a.yaml]"},
		"a local git repository":   {"kustomization.yaml": "resources: ['file:///private']", "file:/private/a": ""},
		"a linked kustomization": {"kustomization.yaml": "-> real.txt",
			"real.txt": "helmGlobals: {chartHome: ../private}\nhelmCharts: [{name: web}]"},
		"valuesFile":               chart("valuesFile: " + outside),
		"additionalValuesFiles":    chart("additionalValuesFiles: [" + outside + "]"),
		"a comma in a file's name": chart("additionalValuesFiles: ['a,private/a.yaml']"),
		"nameTemplate":             chart(`nameTemplate: '{{ expandenv "$HOME" }}'`),
		"version":                  chart("repo: 'oci://chart.invalid', version: /../../../private"),
		"a link in a chart":        with(chart(""), "charts/web/a.txt", "-> ../../../private/a.yaml"),
		"a link in a subchart":     with(chart(""), "charts/web/charts/sub", "-> ../../../../private/web"),
		"a subchart's schema":      with(chart(""), "charts/web/charts/sub/values.schema.json", `{"$ref": "private/a.json"}`),
		"configHome":               {"kustomization.yaml": "helmGlobals: {configHome: helm}\nhelmCharts: [{name: web}]"},
		"the older field":          {"kustomization.yaml": "helmChartInflationGenerator: [{chartName: web, chartHome: ../private}]"},
		"a plugin in capitals":     plugin(builtin("HelmChartInflationGenerator", "name: web\nCHARTHOME: ../private")),
		"a plugin in a list":       plugin("apiVersion: builtin\nkind: List\nitems: [" + generator + "]"),
	} {
		t.Run(name, func(t *testing.T) {
			all := tree{
				"private/a.yaml": configMap("private"), "private/web/Chart.yaml": chartFile, "repo/charts/web/Chart.yaml": chartFile,
				"tmp/kustomize-1/a.yaml": configMap("private"), "tmp/kustomize-1/kustomization.yaml": "resources: [a.yaml]",
			}
			for path, text := range files {
				all["repo/"+path] = text
			}
			all.enter(t)
			temporary, err := filepath.Abs("tmp")
			must(t, err)
			t.Setenv("TMPDIR", temporary)
			// With no git and no helm, a guard that fails reaches nothing.
			t.Setenv("PATH", "")
			for _, unrestricted := range []bool{true, false} {
				options := confined()
				options.Unrestricted = unrestricted
				if got := refused(t, "repo", options); !strings.Contains(got.Message, "outside the repository") {
					t.Errorf("got %s", finding.List{got})
				}
			}
		})
	}
}

func TestAnEnvFileTakesNoVariableOfTheProcess(t *testing.T) {
	t.Setenv("PRIVATE", "hunter2")
	tree{"repo/kustomization.yaml": "configMapGenerator: [{name: a, envs: [a.env]}]", "repo/a.env": "PRIVATE\n"}.enter(t)
	if got := built(t, "repo", confined()); !strings.Contains(got, `PRIVATE: ""`) {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheRootAllowsItsOwnLinksAndClones(t *testing.T) {
	need(t, "git")
	files := tree{
		"repo/kustomization.yaml": "resources: ['git@git.invalid:team/bases//overlay', relative.yaml, absolute.yaml]",
		"repo/relative.yaml":      "-> files/a.yaml", "repo/files/a.yaml": configMap("a"), "repo/files/b.yaml": configMap("b"),
		"bases/overlay/kustomization.yaml": "resources: [../base]",
		"bases/base/kustomization.yaml":    "resources: [c.yaml]", "bases/base/c.yaml": configMap("c"),
	}
	files.enter(t)
	top, err := os.Getwd()
	must(t, err)
	must(t, os.Symlink(filepath.Join(top, "repo/files/b.yaml"), "repo/absolute.yaml"))
	// git takes the address for the local folder, and may use no other protocol.
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+top+"/.insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", "git@git.invalid:team/")
	for _, command := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a"} {
		must(t, exec.CommandContext(t.Context(), "git", strings.Fields("-C bases "+command)...).Run())
	}
	if got := built(t, "repo", confined()); got != configMap("a")+"---\n"+configMap("b")+"---\n"+configMap("c") {
		t.Errorf("got:\n%s", got)
	}
}
