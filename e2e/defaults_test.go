package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// These tests apply default renders to a real API server whose conversion webhook is upstream's converter.

// startOnBeta gives a cluster that holds 0.37.8's CRDs.
func startOnBeta(t *testing.T, serverSide bool) *rehearsal {
	t.Helper()
	harness.CRDSource(t)
	r := &rehearsal{T: t, cluster: cluster.Start(t), serverSide: serverSide, source: "testdata/rehearsal/beta.yaml"}
	r.cluster.CreateService(t)
	r.applyCRDsOf("0.37.8")
	return r
}

func (r *rehearsal) applyCRDsOf(version string) {
	r.Helper()
	crds, _ := r.split(r.render(version))
	r.applyCRDs(crds)
}

// A user who skips every manual step keeps the kubelet on 1.0, and is stopped before it could be lost.
func TestServerSideApplyKeepsTheKubelet(t *testing.T) {
	t.Parallel()
	r := startOnBeta(t, true)
	r.sync(r.render("0.37.8"))
	r.kubectl("annotate", "nodepools.v1beta1.karpenter.sh,ec2nodeclasses.v1beta1.karpenter.k8s.aws", "--all",
		"--field-manager=karpenter", "example.com/seen=true")
	r.stamps = r.liveStamps("v1")

	served := strings.Join(strings.Fields(r.kubectl("api-versions")), ",")
	if jump := r.tryRender([]string{"KUBE_API_VERSIONS=" + served}, "1.14.1"); !slices.Equal(jump.ErrorCodes(), []string{"cluster-skips-stop"}) {
		t.Errorf("a jump from 0.37.8 to 1.14.1 gives:\n%s", jump.Stderr)
	}

	r.sync(r.render("1.0.14", "--from=0.37.8"))
	r.wantReplaced("moving to 1.0")
	split := []string{"--from=1.0.14", "--imds-hop-limit=2", "--shared-kubelet=split"}
	r.applyOnce(r.render("1.0.14", split...))
	r.wantReplaced("moving the kubelet to the class")

	r.follow("Stored versions")
	r.follow("The conversion settings")
	crds, objects := r.split(r.render("1.14.1", split...))
	r.applyCRDs(crds)
	if result, refusal := r.apply(objects), r.blocks("Server-side apply", "text")[0]; !strings.Contains(result.Stderr, refusal) {
		t.Errorf("want the refusal %q, got:\n%s", refusal, result.Stderr)
	}
	r.wantReplaced("applying 1.14 with the old field managers")

	r.follow("Server-side apply")
	r.apply(objects).OK(t)
	r.wantReplaced("moving to 1.14")
	if kubelet := harness.Field(r.get("ec2nodeclasses.karpenter.k8s.aws")[0], "spec.kubelet"); fmt.Sprint(kubelet) != "map[maxPods:200]" {
		t.Errorf("on 1.14 the class's kubelet is %v", kubelet)
	}
}

// Helm 4 applies server-side by default, and deletes what a release no longer holds.
func TestHelmUpgradeLosesNothing(t *testing.T) {
	t.Parallel()
	r := startOnBeta(t, false)
	home := t.TempDir()
	shell := harness.Command{Env: append(r.cluster.KubectlEnv(t), "HELM_DATA_HOME="+home, "HELM_CONFIG_HOME="+home, "HELM_CACHE_HOME="+home)}
	shell.Run(t, "helm", "plugin", "install", harness.Root("helm-plugin")).OK(t)
	upgrade := func(name, file string, flags ...string) harness.Result {
		chart := harness.Tree{"Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "templates/all.yaml": harness.ReadFile(t, file)}.Write(t)
		args := []string{"upgrade", "--install", name, chart, "--post-renderer", "karpenter-render"}
		for _, flag := range flags {
			args = append(args, "--post-renderer-args", flag)
		}
		return shell.Run(t, "helm", args...)
	}

	upgrade("pools", r.source, "--version=0.37.8").OK(t)
	r.stamps = r.liveStamps("v1")
	r.applyCRDsOf("1.0.14")
	upgrade("pools", r.source, "--version=1.0.14", "--from=0.37.8").OK(t)
	r.wantReplaced("helm upgrade to 1.0")

	alpha := harness.Root("examples", "alpha", "pools.yaml")
	r.applyCRDsOf031()
	upgrade("alpha", alpha, "--version=0.31.5").OK(t)
	if result := upgrade("alpha", alpha, "--version=1.0.14"); result.Exit == 0 || len(r.get("provisioners.karpenter.sh")) != 1 {
		t.Errorf("helm upgrade exited %d, or deleted the Provisioner:\n%s", result.Exit, result.Stderr)
	}
}

func (r *rehearsal) applyCRDsOf031() {
	r.Helper()
	r.applyCRDs(harness.Parse(r, harness.Command{}.Product(r, "crds", "--version=0.31.5").OK(r)))
}

func TestRollbackKeepsTheLiveSettings(t *testing.T) {
	t.Parallel()
	r := startOnBeta(t, false)
	r.sync(r.render("0.37.8"))
	r.source = "testdata/rehearsal/v1.yaml"
	r.sync(r.render("1.0.14", "--from=0.37.8"))
	r.stamps = r.liveStamps("v1")
	const hopLimit = "spec.metadataOptions.httpPutResponseHopLimit"
	if live := harness.Field(r.get("ec2nodeclasses.karpenter.k8s.aws")[0], hopLimit); live != int64(2) {
		t.Fatalf("a class that began as v1beta1 holds the hop limit %v", live)
	}

	if guess := r.tryRender(nil, "0.37.8", "--from=1.0.14"); !slices.Equal(guess.ErrorCodes(), []string{"hop-limit-unknown"}) {
		t.Errorf("a rollback that has to guess the hop limit gives:\n%s", guess.Stderr)
	}
	_, objects := r.split(r.render("0.37.8", "--from=1.0.14", "--imds-hop-limit=2"))
	r.apply(slices.Concat(objects.OfKind("NodePool"), objects.OfKind("EC2NodeClass"))).OK(t)
	r.wantReplaced("rolling back")
	pool := r.get("nodepools.v1beta1.karpenter.sh")[0]
	if got := fmt.Sprint(harness.Field(pool, "spec.disruption.consolidationPolicy"), " ", harness.Field(pool, "spec.disruption.consolidateAfter")); got != "WhenEmpty 6h" {
		t.Errorf("the NodePool consolidates by %s", got)
	}
}

func TestKptDoesNotPruneTheCRDs(t *testing.T) {
	t.Parallel()
	harness.Program(t, "kpt")
	c := cluster.Start(t)
	shell := harness.Command{Dir: t.TempDir(), Env: c.KubectlEnv(t)}
	shell.Run(t, "kpt", "pkg", "init", ".").OK(t)
	shell.Run(t, "kpt", "live", "init", ".", "--namespace=default").OK(t)
	apply := func(manifests string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(shell.Dir, "all.yaml"), []byte(manifests), 0o600); err != nil {
			t.Fatal(err)
		}
		shell.Run(t, "kpt", "live", "apply", ".", "--install-resource-group", "--reconcile-timeout=1m").OK(t)
	}
	const other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: team, namespace: default}\n"
	apply(harness.Command{Stdin: other}.Product(t, "render", "-", "--version=1.14.1", "--crds=always").OK(t))
	apply(other)
	if left := c.Kubectl(t, "", "get", "crd", "-o", "name").OK(t); strings.Count(left, "\n") != 6 {
		t.Errorf("want the five CRDs beside kpt's own, got:\n%s", left)
	}
}
