package cli_test

import (
	"strings"
	"testing"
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
