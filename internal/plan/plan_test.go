package plan_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// document is the JSON form, as a user's script would read it.
type document struct {
	Route []struct {
		Version  string
		Optional bool
		Steps    []struct {
			Command string
			Options map[string]string
		}
	}
	Pools, Nodes []struct {
		Name, Impact       string
		Uncertain, Reowned bool
	}
	Findings finding.List
}

// verdicts gives each pool as name=impact, with a ? if it is uncertain.
func (d document) verdicts() string {
	var words []string
	for _, pool := range d.Pools {
		words = append(words, pool.Name+"="+pool.Impact+map[bool]string{true: "?"}[pool.Uncertain])
	}
	return strings.Join(words, " ")
}

func run(t *testing.T, args ...string) (stdout, stderr string, exit int) {
	t.Helper()
	var out, errOut strings.Builder
	args = append([]string{"--offline", "--cache-dir", t.TempDir()}, args...)
	exit = cli.Run(t.Context(), args, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errOut})
	return out.String(), errOut.String(), exit
}

func planOf(t *testing.T, args ...string) (d document) {
	t.Helper()
	stdout, stderr, exit := run(t, slices.Concat([]string{"plan"}, args, []string{"--format", "json"})...)
	if err := json.Unmarshal([]byte(stdout), &d); err != nil || (exit != 0) != d.Findings.Failed() {
		t.Fatalf("plan %v exited %d: %v\n%s", args, exit, err, stderr)
	}
	return d
}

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
	cases, _ := filepath.Glob("testdata/*/args")
	for _, file := range cases {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			args := strings.Fields(read(t, file))
			if _, err := exec.LookPath("helm"); err != nil && slices.Contains(args, "--values") {
				testenv.Missing(t, "helm")
			}
			t.Chdir(filepath.Dir(file))
			t.Setenv("KUBE_VERSION", "")
			d := planOf(t, args...)
			if len(d.Route) > 0 && args[0] == "head.yaml" || strings.Contains(d.Findings.String(), "not-validated") && !slices.Contains(args, "--crd-source=") {
				testenv.CRDSource(t)
			}
			stdout, _, _ := run(t, append([]string{"plan"}, args...)...)
			testenv.Golden(t, "want.txt", []byte(stdout))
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

// TestEveryCommitRenders runs the commands that routes print, and checks their stops.
func TestEveryCommitRenders(t *testing.T) {
	testenv.CRDSource(t)
	alpha := read(t, "testdata/whole-route/head.yaml")
	pinned := func(spec string) string {
		return "---\n{apiVersion: karpenter-render.dev/v1, kind: KarpenterRender, metadata: {name: k}, spec: {" + spec + "}}\n"
	}
	t.Chdir(t.TempDir())
	for _, c := range []struct{ manifests, args, stops string }{
		{alpha, "--from 0.27.6 --version 1.14.1", "0.32.10 0.37.8 1.0.14 1.14.1"},
		{alpha, "--from 0.32.4 --version 0.34.13", "0.34.13"},
		{alpha, "--from 1.14.1 --version 0.31.5", "1.0.14 0.37.8 0.32.10 0.31.5"},
		{alpha + pinned(`version: "0.32.10", legacy: keep, webhook: false`), "--version 1.14.1 --freeze-drift", "0.37.8 1.0.14 1.14.1"},
		{alpha + pinned(`version: "1.14.1", from: "0.30.0", legacy: drop, sharedKubelet: split, freezeDrift: true`), "", "0.32.10 0.37.8 1.0.14 1.14.1"},
		{sharedClass(), "--from 0.30.0 --version 1.14.1", "0.32.10 0.37.8 1.0.14 1.14.1"},
		{sharedClass() + pinned(`version: "1.0.2"`), "--version 1.5.8", "1.0.14 1.5.8"},
		{sharedClass() + pinned(`version: "1.0.14", sharedKubelet: annotate`), "--version 1.5.8", "1.5.8"},
		{sharedClass(), "--from 1.14.1 --version 0.34.2 --imds-hop-limit 2", "1.0.14 0.34.13 0.34.2"},
	} {
		write(t, "pools.yaml", c.manifests)
		d := planOf(t, strings.Fields("pools.yaml "+c.args)...)
		var stops []string
		for _, stop := range d.Route {
			if !stop.Optional {
				stops = append(stops, stop.Version)
			}
			for _, step := range stop.Steps {
				if step.Options == nil {
					continue
				}
				if _, stderr, exit := run(t, strings.Fields(step.Command)[1:]...); exit != 0 {
					t.Errorf("%s: %s exited %d\n%s", c.args, step.Command, exit, stderr)
				}
			}
		}
		if got := strings.Join(stops, " "); got != c.stops || d.Findings.Failed() {
			t.Errorf("%s: stops at %s, want %s\n%s", c.args, got, c.stops, d.Findings)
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
	page, shared := read(t, "../../docs/crd-upgrades.md"), 0
	for _, stop := range planOf(t, "--from", "0.37.8", "--version", "1.14.1").Route {
		for _, step := range stop.Steps {
			if step.Command != "" && strings.Contains(page, "```sh\n"+step.Command+"\n```") {
				shared++
			}
		}
	}
	// Relabel the managers, show the kubelet, remove its annotation, show the stored versions, remove the stanza.
	if shared != 5 {
		t.Errorf("%d commands are as docs/crd-upgrades.md has them, want 5", shared)
	}
}

func TestBadUsage(t *testing.T) {
	for args, want := range map[string]string{
		"--version 1.14.1": "--from",
		"--from 1.0.14 --version 1.14.1 --format xml":       "text, markdown or json",
		"--from 1.0.14 --version 1.14.1 --live absent.yaml": "absent.yaml",
		"- --from 1.0.14 --version 1.14.1 --live -":         "stdin",
		"--from 0.34.4 --version 1.14.1":                    "0.34.3",
		"--version 1.14.1 --base=":                          "--base is empty",
	} {
		if stdout, stderr, exit := run(t, strings.Fields("plan "+args)...); exit != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s exited %d, want 2 and %q\n%s%s", args, exit, want, stdout, stderr)
		}
	}
}
