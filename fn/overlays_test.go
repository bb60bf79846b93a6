package fn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/fn"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// inPlace runs the function on a beta base and an overlay with one merge patch for its pool.
func inPlace(t *testing.T, patches, patchVersion, patchSpec string) (fn.Outcome, string) {
	t.Helper()
	item := func(path, apiVersion, kind, rest string) string {
		return fmt.Sprintf("- apiVersion: %s\n  kind: %s\n  metadata:\n    name: api\n    annotations: {internal.config.kubernetes.io/path: %s}\n  %s\n",
			apiVersion, kind, path, rest)
	}
	const kustomize = "kustomize.config.k8s.io/v1beta1"
	list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n" +
		"functionConfig: {apiVersion: v1, kind: ConfigMap, data: {version: 1.14.1, crds: never, legacy: drop}}\nitems:\n" +
		item("base/kustomization.yaml", kustomize, "Kustomization", "resources: [pool.yaml]") +
		item("base/pool.yaml", "karpenter.sh/v1beta1", "NodePool",
			"spec: {disruption: {expireAfter: Never}, template: {spec: {nodeClassRef: {name: nodes}, requirements: []}}}") +
		item("live/kustomization.yaml", kustomize, "Kustomization", "resources: [../base]\n  patches: "+patches) +
		item("live/patch.yaml", patchVersion, "NodePool", "spec: "+patchSpec)
	var out strings.Builder
	outcome, err := fn.Function{Offline: true, CacheDir: t.TempDir()}.Run(t.Context(), strings.NewReader(list), &out)
	if err != nil {
		t.Fatal(err)
	}
	return outcome, out.String()
}

func TestPatchesThatNeedTranslatingAreRefused(t *testing.T) {
	const targets = `[{path: patch.yaml}, {target: {kind: NodePool, version: v1beta1}, patch: '[{"op": "add", "path": "/spec/weight", "value": 2}]'}]`
	outcome, out := inPlace(t, targets, "karpenter.sh/v1beta1", "{disruption: {expireAfter: 24h}}")
	testenv.Golden(t, "testdata/overlays/findings.txt", []byte(outcome.Findings.String()))
	if !outcome.Findings.Failed() || strings.Contains(out, "apiVersion: karpenter.sh/v1\n") {
		t.Errorf("the run converted something:\n%s", out)
	}
}

func TestPatchesThatStillFitArePassedOn(t *testing.T) {
	const targets = `[{path: patch.yaml, target: {kind: NodePool}}, {target: {kind: NodePool}, patch: '[{"op": "add", "path": "/spec/weight", "value": 2}]'}]`
	outcome, out := inPlace(t, targets, "karpenter.sh/v1", "{limits: {cpu: 4}}")
	if outcome.Findings.Failed() || strings.Contains(out, "karpenter.sh/v1beta1") || !strings.Contains(out, "spec: {limits: {cpu: 4}}\n") {
		t.Errorf("%s\n%s", outcome.Findings, out)
	}
}
