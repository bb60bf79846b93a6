package plan_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cli"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// run is the whole program, for the commands that a plan prints and for its flags.
func run(t *testing.T, args ...string) (stdout, stderr string, exit int) {
	t.Helper()
	var out, errOut strings.Builder
	args = append([]string{"--offline", "--cache-dir", t.TempDir()}, args...)
	exit = cli.Run(t.Context(), args, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errOut})
	return out.String(), errOut.String(), exit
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
				stops = append(stops, stop.Version.String())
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

func TestFlagsForOneCluster(t *testing.T) {
	t.Chdir(t.TempDir())
	writeOverlays(t, "dev", "prod")
	write(t, "live.yaml", "{apiVersion: v1, kind: Node, metadata: {name: one, labels: {karpenter.sh/nodepool: web}}}\n")
	const args = "plan . --from 1.13.1 --version 1.14.1 --live live.yaml --format json"
	if _, stderr, exit := run(t, strings.Fields(args)...); exit != 2 || !strings.Contains(stderr, "--live needs exactly one cluster") {
		t.Errorf("exited %d: %s", exit, stderr)
	}
	stdout, stderr, _ := run(t, strings.Fields(args+" --cluster prod")...)
	var document struct {
		Clusters []struct {
			Name, From, Version string
			Route               []struct{ Version string }
			Pools, Nodes        []struct{ Name, Cluster, Impact string }
		}
	}
	const want = "{[{prod 1.13.1 1.14.1 [{1.14.1}] [{web prod none}] [{one prod none}]}]}"
	if err := json.Unmarshal([]byte(stdout), &document); err != nil || fmt.Sprint(document) != want {
		t.Errorf("got %v, want %s: %v\n%s", document, want, err, stderr)
	}
}
