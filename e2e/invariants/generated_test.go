package invariants_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/generate"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const (
	generatedPools = 10_000
	poolsPerRender = 500
)

// testGenerated renders one set of manifests for each seed. The seed is in the subtest's name, so -run repeats a failure.
func (c clusters) testGenerated(t *testing.T) {
	targets := []struct{ release, sharedKubelet string }{
		{newest, "split"}, {firstV1, "annotate"}, {newest, "split"}, {firstV1, "split"},
	}
	for seed := range generatedPools / poolsPerRender {
		target := targets[seed%len(targets)]
		t.Run(fmt.Sprintf("seed %d to %s %s", seed, target.release, target.sharedKubelet), func(t *testing.T) {
			t.Parallel()
			manifests, err := generate.Manifests(uint64(seed), poolsPerRender)
			if err != nil {
				t.Fatal(err)
			}
			// One set of manifests for each target also goes back down, where a pinned alias would be refused.
			goesDown := seed < len(targets)
			if goesDown {
				manifests = strings.ReplaceAll(manifests, "compatibility.karpenter.k8s.aws/v1-alias-version", "example.com/note")
			}
			// The API server is the validator here; the cases and the corpus run the product's own.
			options := []string{"-", "--crds=never", "--validate=false", "--allow=reference-corrected,class-changed,comma-in-tag", "--version"}
			up := harness.Command{Stdin: manifests}.Render(t, append(options, target.release, "--shared-kubelet", target.sharedKubelet)...)
			upgrade := change{
				before:    c[lastBeta].MustAdmit(t, harness.Parse(t, manifests)),
				after:     c[target.release].MustAdmit(t, harness.Parse(t, up.OK(t))),
				announced: up.Replaced(),
			}
			drifted := upgrade.wantNoSurprise(t)
			if len(drifted) == 0 {
				t.Error("no pool drifts, so the generator has lost its hard cases")
			}
			upgrade.report(t, needless(t, upgrade.before, drifted, target.sharedKubelet == "split"), "replaced needlessly")
			wantSameBehaviour(t, upgrade.before, upgrade.after)

			if goesDown {
				down := harness.Command{Stdin: up.Stdout}.Render(t, append(options, lastBeta)...)
				wantSameBehaviour(t, upgrade.before, c[lastBeta].MustAdmit(t, harness.Parse(t, down.OK(t))))
			}
		})
	}
}

// needless returns the drifted pools that had a way to keep their nodes. Only two things leave none: a reference to
// the wrong kind or group, and the split of a class whose pools run different kubelets.
func needless(t *testing.T, before harness.Objects, drifted []string, split bool) []string {
	t.Helper()
	byPool := stamps(t, before, "v1")
	refs := map[string]map[string]any{}
	kubelets := map[any]map[string]bool{}
	for _, pool := range before.OfKind("NodePool") {
		ref := harness.Field(convert(t, pool, "v1"), "spec.template.spec.nodeClassRef").(map[string]any)
		refs[pool.GetName()] = ref
		if kubelets[ref["name"]] == nil {
			kubelets[ref["name"]] = map[string]bool{}
		}
		kubelets[ref["name"]][byPool[pool.GetName()].Kubelet] = true
	}
	var kept []string
	for _, name := range drifted {
		ref := refs[name]
		isSplit := split && len(kubelets[ref["name"]]) > 1
		if ref["kind"] == "EC2NodeClass" && ref["group"] == "karpenter.k8s.aws" && !isSplit {
			kept = append(kept, name)
		}
	}
	return kept
}
