package e2e_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

// TestRehearsal takes one cluster and one unchanged alpha file from 0.31 to 1.14, with real kubectl and the commands of
// docs/upgrade.md.
func TestRehearsal(t *testing.T) {
	t.Parallel()
	harness.CRDSource(t)
	harness.Program(t, "jq")
	for name, serverSide := range map[string]bool{"client-side apply": false, "server-side apply": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &rehearsal{T: t, cluster: cluster.Start(t), serverSide: serverSide}
			r.cluster.CreateService(t)
			r.reachBeta()
			r.reachV1()
			r.leaveBeta()
		})
	}
}

type rehearsal struct {
	*testing.T
	cluster    *cluster.Cluster
	serverSide bool
	// source is the file in git, if it is not the alpha fleet.
	source string
	// stamps are what the running nodes carry.
	stamps map[string]upstream.Stamp
}

func (r *rehearsal) reachBeta() {
	r.sync(r.render("0.31.5"))
	r.sync(r.render("0.32.10", "--from=0.31.5"))
	if live := r.get("provisioners,nodepools"); len(live.OfKind("Provisioner")) != 3 || len(live.OfKind("NodePool")) != 3 {
		r.Fatalf("0.32 should hold three pools of each generation:\n%s", live.YAML(r))
	}
	onBeta := r.liveStamps("v1beta1")

	r.kubectl("delete", "provisioners,awsnodetemplates", "--all")
	r.sync(r.render("0.37.8", "--from=0.32.10", "--legacy=drop"))
	if drifted := upstream.Drifted(onBeta, r.liveStamps("v1beta1")); drifted != nil {
		r.Errorf("0.32 to 0.37 replaces the nodes of %v", drifted)
	}

	r.kubectl("create", "-f", "testdata/rehearsal/stray.yaml")
	// The controller writes to every object, which leaves a field manager of its API version.
	r.kubectl("annotate", "nodepools.v1beta1.karpenter.sh,ec2nodeclasses.v1beta1.karpenter.k8s.aws", "--all",
		"--field-manager=karpenter", "example.com/seen=true")
	r.stamps = r.liveStamps("v1")
}

func (r *rehearsal) reachV1() {
	// The page's first step is left out here, since no NodePool may depend on it for its kubelet.
	r.applyOnce(r.render("1.0.14", "--from=0.37.8"))
	r.wantReplaced("moving to 1.0")
	if r.serverSide {
		r.follow("Server-side apply")
	}

	rendering := r.render("1.0.14", "--from=1.0.14", "--imds-hop-limit=2", "--shared-kubelet=split")
	r.sync(rendering)
	r.wantReplaced("splitting the shared class", "dense")
	if !slices.Contains(rendering.Replaced(), "dense") {
		r.Errorf("no finding says that the split replaces pool dense:\n%s", rendering.Stderr)
	}
	r.follow("Kubelet settings")
}

func (r *rehearsal) leaveBeta() {
	rendering := r.render("1.14.1", "--from=1.0.14", "--imds-hop-limit=2", "--shared-kubelet=split")
	crds, _ := r.split(rendering)
	r.wantRefusal(crds, "Stored versions")
	r.follow("Stored versions")
	if r.serverSide {
		r.wantRefusal(crds, "The conversion settings")
		r.follow("The conversion settings")
	}
	r.sync(rendering)
	r.wantReplaced("moving to 1.14")

	if len(r.stamps) != 6 {
		r.Errorf("pools at the end = %v, want the three rendered ones and the three strays", r.stamps)
	}
	r.wantAnnotated("stray-alike", "stray-apart")
	r.follow("The kubelet annotation")
	r.wantReplaced("removing what is left of the annotation")
	r.wantAnnotated("stray-apart")
}

// wantAnnotated checks which live NodePools have the kubelet annotation, which stops 1.1.
func (r *rehearsal) wantAnnotated(want ...string) {
	r.Helper()
	var got []string
	for _, pool := range r.get("nodepools") {
		if _, left := pool.GetAnnotations()["compatibility.karpenter.sh/v1beta1-kubelet-conversion"]; left {
			got = append(got, pool.GetName())
		}
	}
	if !slices.Equal(got, want) {
		r.Errorf("%v have the kubelet annotation, want %v", got, want)
	}
}

func (r *rehearsal) render(version string, options ...string) harness.Rendering {
	r.Helper()
	r.Log("rendering for", version, options)
	rendering := r.tryRender(nil, version, options...)
	rendering.OK(r)
	return rendering
}

func (r *rehearsal) tryRender(env []string, version string, options ...string) harness.Rendering {
	r.Helper()
	source := r.source
	if source == "" {
		source = "testdata/rehearsal/fleet.yaml"
	}
	return harness.Command{Env: env}.Render(r, append(options, source, "--version", version,
		"--webhook-service", cluster.ServiceName, "--webhook-namespace", cluster.ServiceNamespace,
		"--webhook-port", strconv.Itoa(r.cluster.Webhook.Port))...)
}

func (r *rehearsal) split(rendering harness.Rendering) (crds, objects harness.Objects) {
	all := harness.Parse(r, rendering.Stdout)
	crds = all.OfKind("CustomResourceDefinition")
	// A render puts its CRDs first. If it did not, an apply below would fail.
	return crds, all[len(crds):]
}

// applyOnce applies a render in two waves, as a GitOps tool does.
func (r *rehearsal) applyOnce(rendering harness.Rendering) {
	r.Helper()
	crds, objects := r.split(rendering)
	r.applyCRDs(crds)
	r.apply(objects).OK(r)
}

// sync applies a render, and then again whole, which must change nothing. That does not hold for a
// server-side apply on 1.0 until the field managers are relabelled.
func (r *rehearsal) sync(rendering harness.Rendering) {
	r.Helper()
	r.applyOnce(rendering)
	crds, objects := r.split(rendering)

	generations := func() map[string]int64 {
		byID := map[string]int64{}
		for _, live := range harness.Parse(r, r.cluster.Kubectl(r, rendering.Stdout, "get", "-f", "-", "-o", "json").OK(r)) {
			byID[harness.ID(live)] = live.GetGeneration()
		}
		return byID
	}
	first := generations()
	r.apply(slices.Concat(crds, objects)).OK(r)
	if diff := cmp.Diff(first, generations()); diff != "" || len(first) != len(crds)+len(objects) {
		r.Errorf("applying %s again changed generations %v (-first +second):\n%s", rendering.Version, first, diff)
	}
}

func (r *rehearsal) applyCRDs(crds harness.Objects) {
	r.Helper()
	r.apply(crds).OK(r)
	r.cluster.InjectCABundle(r, crds)
	r.cluster.WaitForCRDs(r, crds)
}

func (r *rehearsal) apply(objects harness.Objects, flags ...string) harness.Result {
	r.Helper()
	return r.cluster.Kubectl(r, objects.YAML(r),
		append([]string{"apply", "-f", "-", "--server-side=" + strconv.FormatBool(r.serverSide)}, flags...)...)
}

func (r *rehearsal) kubectl(args ...string) string {
	r.Helper()
	return r.cluster.Kubectl(r, "", args...).OK(r)
}

func (r *rehearsal) get(resources string) harness.Objects {
	r.Helper()
	return harness.Parse(r, r.kubectl("get", resources, "-o", "json"))
}

func (r *rehearsal) liveStamps(version string) map[string]upstream.Stamp {
	r.Helper()
	stamps, err := upstream.Stamps(r.get("nodepools."+version+".karpenter.sh,ec2nodeclasses."+version+".karpenter.k8s.aws"), version)
	if err != nil {
		r.Fatal(err)
	}
	return stamps
}

// wantReplaced checks whose nodes have drifted since the last check.
func (r *rehearsal) wantReplaced(step string, pools ...string) {
	r.Helper()
	now := r.liveStamps("v1")
	if drifted := upstream.Drifted(r.stamps, now); !slices.Equal(drifted, pools) {
		r.Errorf("%s replaces the nodes of %v, want %v:\n%s", step, drifted, pools, cmp.Diff(r.stamps, now))
	}
	r.stamps = now
}

// follow runs the commands under a heading of the page.
func (r *rehearsal) follow(heading string) {
	r.Helper()
	for _, script := range r.blocks(heading, "sh") {
		result := harness.Command{Env: r.cluster.KubectlEnv(r)}.Run(r, "bash", "-eo", "pipefail", "-c", script)
		if result.OK(r); result.Stderr != "" {
			r.Errorf("the commands under %q complain:\n%s", heading, result.Stderr)
		}
	}
}

// wantRefusal checks that the API server refuses the CRDs with the message that the page quotes under a heading.
func (r *rehearsal) wantRefusal(crds harness.Objects, heading string) {
	r.Helper()
	message := r.blocks(heading, "text")[0]
	if result := r.apply(crds, "--dry-run=server"); result.Exit == 0 || !strings.Contains(result.Stderr, message) {
		r.Errorf("applying the CRDs exited %d, want a refusal with %q:\n%.2000s", result.Exit, message, result.Stderr)
	}
}

func (r *rehearsal) blocks(heading, language string) []string {
	r.Helper()
	return harness.CodeBlocks(r, harness.Root("docs", "upgrade.md"), heading, language)
}
