package plan_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// TestCases runs plan in each folder of testdata, with the arguments in its args file.
func TestCases(t *testing.T) {
	cases, err := filepath.Glob("testdata/*/args")
	if err != nil || len(cases) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, file := range cases {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			args := strings.Fields(read(t, file))
			if _, err := exec.LookPath("helm"); err != nil && slices.Contains(args, "--values") {
				testenv.Missing(t, "helm")
			}
			t.Chdir(filepath.Dir(file))
			d := planOf(t, args...)
			if len(d.Route) > 0 && args[0] == "head.yaml" || strings.Contains(d.Findings.String(), "not-validated") && !slices.Contains(args, "--crd-source=") {
				testenv.CRDSource(t)
			}
			testenv.Golden(t, "want.txt", []byte(d.text))
			testenv.Golden(t, "findings.txt", []byte(d.Findings.String()))
		})
	}
}

func sharedClass() string {
	text := `{apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, metadata: {name: shared}, spec: {amiFamily: Bottlerocket, role: nodes,
  subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}}`
	for _, pool := range [][2]string{{"plain", ""}, {"dense-a", "kubelet: {maxPods: 200}"}, {"dense-b", "kubelet: {maxPods: 200}"}, {"sparse", "kubelet: {maxPods: 20}"}} {
		text += fmt.Sprintf("\n---\n{apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: %s}, spec: {template: {spec: {nodeClassRef: {name: shared}, requirements: [], %s}}}}",
			pool[0], pool[1])
	}
	return text + "\n"
}

func TestOnlyRepointedPoolsOfASharedClassAreReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "pools.yaml", sharedClass())
	const three, none = "dense-a=replaces-nodes dense-b=replaces-nodes sparse=replaces-nodes plain=none", "dense-a=none dense-b=none plain=none sparse=none"
	for args, want := range map[string]string{
		"--from 0.37.8 --version 1.14.1":                                           three,
		"--from 0.37.8 --version 1.0.14":                                           none,
		"--from 0.37.8 --version 1.0.14 --shared-kubelet split":                    three,
		"--from 1.0.14 --version 1.0.14 --shared-kubelet split --imds-hop-limit 2": three,
		"--from 1.2.8 --version 1.14.1 --imds-hop-limit 2":                         none,
		"--from 1.14.1 --version 1.0.14 --imds-hop-limit 2":                        none,
		"--base pools.yaml --version 1.14.1":                                       none,
	} {
		if d := planOf(t, strings.Fields("pools.yaml --validate=false "+args)...); d.verdicts() != want {
			t.Errorf("%s: got %s, want %s\n%s", args, d.verdicts(), want, d.Findings)
		}
	}
}

func TestANameStaysOneWordInACommand(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "sh")
	}
	t.Chdir(t.TempDir())
	const name = "it's $(echo no) `here` & *.yaml"
	write(t, name, sharedClass())
	for _, step := range planOf(t, name, "--from", "1.2.8", "--version", "1.14.1").Route[0].Steps {
		if arguments, found := strings.CutPrefix(step.Command, "karpenter-render render "); found {
			out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+arguments).Output()
			if err != nil || !strings.HasPrefix(string(out), name+"\n--version\n") {
				t.Errorf("the shell reads %q: %v", out, err)
			}
			return
		}
	}
	t.Error("no step renders")
}

func TestCommandsAreThoseOfTheCRDPage(t *testing.T) {
	page, shared := read(t, "../../docs/upgrade.md"), 0
	for _, stop := range planOf(t, "--from", "0.37.8", "--version", "1.14.1").Route {
		for _, step := range stop.Steps {
			if step.Command != "" && strings.Contains(page, "```sh\n"+step.Command+"\n```") {
				shared++
			}
		}
	}
	// Relabel the managers, show the kubelet, remove its annotation, show the stored versions, remove spec.conversion.
	if shared != 5 {
		t.Errorf("%d commands are as docs/upgrade.md has them, want 5", shared)
	}
}
