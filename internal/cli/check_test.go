package cli_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestCheck(t *testing.T) {
	t.Chdir("../check/testdata")
	for _, c := range []struct {
		args           string
		exit           int
		stdout, stderr string
	}{
		{"clean/input", 0, "the newest release", ""},
		{"clean/input --version 1.0", 0, "Karpenter 1.0.14 (the newest that matches 1.0)", ""},
		{"fleet/input", 0, "\nwarning dead-metric fleet/input/monitoring/rules.yaml:4: ", ""},
		{"fleet/input/monitoring --version 0.37.8", 0, "no Karpenter object, version or removed name", ""},
		{"fleet/input --strict --format github", 1, "::error file=fleet/input/apps/encoder.yaml,line=8,", ""},
		{"fleet/input --format json", 0, `"version": "0.36.2"`, ""},
		{"fleet/input --format sarif", 0, `"ruleId": "pins-disagree"`, ""},
		{"old-controller/input", 1, "error no-node-identity", ""},
		{"old-controller/input --role nodes", 0, "--from 0.31.5 --version", ""},
		{"old-controller/input --role nodes --version 1.14.1", 1, "error controller-mismatch", ""},
		{"--format xml", 2, "", "text, json, github or sarif"},
		{"--version 0.34.4", 2, "", "0.34.3 and 0.34.5"},
		{"absent", 2, "", "reading absent"},
	} {
		stdout, stderr, exit := withoutInput(t, append([]string{"check"}, strings.Fields(c.args)...)...)
		if exit != c.exit || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("check %s exits %d, want %d, with %q and %q in:\n%s%s", c.args, exit, c.exit, c.stdout, c.stderr, stdout, stderr)
		}
	}
}

func TestCheckFindsTwoNodePoolsOfOneName(t *testing.T) {
	other := strings.Replace(agreedPool("a"), "weight: 5", "weight: 6", 1)
	t.Chdir(checkout{"p.yaml": documents(agreedPool("a"), other, agreedClass)}.write(t))
	for _, command := range []string{"render", "check"} {
		stdout, stderr, _ := withoutInput(t, command, ".", "--version=1.14.1")
		if !strings.Contains(stdout+stderr, "warning duplicate-object p.yaml:12") {
			t.Errorf("%s:\n%.600s%s", command, stdout, stderr)
		}
	}
}

func TestRenderRefusesTwoClassesOfOneNameInOneFolder(t *testing.T) {
	other := strings.Replace(agreedClass, "role: node", "role: other", 1)
	t.Chdir(checkout{"dev.yaml": documents(agreedPool("a"), agreedClass), "prod.yaml": documents(agreedPool("a"), other)}.write(t))
	if _, stderr, exit := withoutInput(t, "render", ".", "--version=1.14.1"); exit != 1 || !strings.Contains(stderr, "ambiguous-reference") {
		t.Errorf("render: exit %d\n%s", exit, stderr)
	}
	if stdout, _, exit := withoutInput(t, "check", "--version=1.14.1"); exit != 0 {
		t.Errorf("check takes them for two clusters, but exits with %d\n%s", exit, stdout)
	}
}

func TestACopyOfAClassInEachFileIsStillOneClass(t *testing.T) {
	withKubelet := strings.Replace(agreedPool("a"), "karpenter.sh/v1\n", "karpenter.sh/v1beta1\n", 1)
	withKubelet = strings.Replace(withKubelet, "      requirements:", "      kubelet: {maxPods: 50}\n      requirements:", 1)
	t.Chdir(checkout{"a.yaml": documents(withKubelet, agreedClass), "b.yaml": documents(agreedPool("b"), agreedClass)}.write(t))
	if _, stderr, exit := withoutInput(t, "render", ".", "--version=1.14.1"); exit != 1 || !strings.Contains(stderr, "class-split") {
		t.Errorf("b would get the kubelet of a: exit %d\n%s", exit, stderr)
	}
}

func TestCheckSaysWhatItCannotKnow(t *testing.T) {
	const release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: k}\nspec:\n"
	controller := func(version string) string {
		return release + "  chart:\n    spec:\n      chart: karpenter\n      version: " + version + "\n"
	}
	chart := func(template string) checkout {
		return checkout{"c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "c/templates/nodes.yaml": template}
	}
	if _, err := exec.LookPath("helm"); err != nil {
		testenv.Missing(t, "helm")
	}
	for name, c := range map[string]struct {
		files checkout
		// want is the only finding that is no notice.
		want string
	}{
		"a template behind a switch":  {chart("{{ if .Values.on }}\n" + agreedClass + "{{ end }}\n"), "warning not-read"},
		"a value that is left blank":  {chart(strings.Replace(agreedClass, "role: node", "role: {{ .Values.role }}", 1)), "warning invalid-field"},
		"an object in HCL":            {checkout{"main.tf": "locals {\n  pool = {\n    apiVersion = \"karpenter.sh/v1\"\n  }\n}\n"}, "warning not-read"},
		"an object in a program":      {checkout{"nodes.ts": "new ApiObject(this, 'a', {apiVersion: 'karpenter.sh/v1', kind: 'NodePool'});\n"}, "warning not-read"},
		"an object in chart values":   {checkout{"r.yaml": release + "  values: {all: [{apiVersion: karpenter.sh/v1, kind: NodePool}]}\n"}, "warning not-read"},
		"a script that looks for one": {checkout{"smoke.sh": "grep 'apiVersion: karpenter.sh/v1' out.yaml\n"}, ""},
		"an object in documentation":  {checkout{"README.md": agreedClass}, ""},
		"a version that an overlay patches": {checkout{
			"base/kustomization.yaml": "resources: [k.yaml, c.yaml]\n", "base/k.yaml": controller("1.0.8"), "base/c.yaml": agreedClass,
			"prod/kustomization.yaml": "resources: [../base]\npatches: [{path: k.yaml}]\n", "prod/k.yaml": controller("1.14.1"),
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(c.files.write(t))
			var got []string
			for _, f := range ask(t, "check", "--format=json").Findings {
				if f.Severity != finding.Info {
					got = append(got, fmt.Sprint(f.Severity, " ", f.Code))
				}
			}
			wantSame(t, "the findings", c.want, strings.Join(slices.Compact(got), ", "))
		})
	}
}

func TestMigrateDoesNotGuessAHopLimitOnAClusterThatRunsV1(t *testing.T) {
	controller := "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: k}\nspec: {chart: {spec: {chart: karpenter, version: 1.0.8}}}\n"
	t.Chdir(checkout{"controller.yaml": controller, "nodes.yaml": betaPair("web", "web")}.write(t))
	for _, command := range []string{"migrate . --diff", "check", "plan ."} {
		stdout, stderr, exit := withoutInput(t, append(strings.Fields(command), "--version=1.14.1")...)
		if exit != 1 || !strings.Contains(stdout+stderr, "error hop-limit-unknown") {
			t.Errorf("%s: exit %d\n%s%s", command, exit, stdout, stderr)
		}
	}
}
