package render_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// Without the CRDs of 1.15, the built-in ones must give the verdict that those would.
func TestTheBuiltInCRDsStandInForANewerRelease(t *testing.T) {
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"a new field":         {input: v1Class(", enclaveOptions: {enabled: true}")},
		"a new value":         {input: v1Pool("", "", "consolidateAfter: 0s, budgets: [{nodes: '1', reasons: [Unhealthy]}]")},
		"no longer required":  {input: v1Pool("", "", "consolidationPolicy: WhenEmpty")},
		"a new kubelet field": {input: strings.Replace(v1Class(", kubelet: {registryPullQPS: 5}"), "bottlerocket", "al2023", 1)},
		"an unknown field":    {input: v1Class(", enclave: true"), want: []string{"unknown-field spec.enclave"}},
		"a misspelt kubelet":  {input: v1Class(", kubelet: {maxPod: 5}"), want: []string{"unknown-field spec.kubelet.maxPod"}},
		"a wrong value":       {input: v1Pool("", "  weight: 500\n", "consolidateAfter: 0s"), want: []string{"invalid-field spec.weight"}},
		"a missing field": {
			input: strings.Replace(v1Pool("", "", "consolidateAfter: 0s"), "      requirements: []\n", "", 1),
			want:  []string{"invalid-field spec.template.spec.requirements"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			request := render.Request{Objects: manifest.Parse("input.yaml", []byte(c.input)).Objects, Overrides: layer("version", "1.15.3", "crds", "never")}
			request.CRDs = func(release.Release, string) ([]crd.File, error) { return nil, errors.New("offline") }
			offline, err := render.Run(request)
			if got := errorsOf(offline); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("with the built-in CRDs: %v, %v; want %v", got, err, c.want)
			}
			if got := errorsOf(run(t, request)); !slices.Equal(got, c.want) {
				t.Errorf("with upstream's CRDs: %v, want %v", got, c.want)
			}
		})
	}
}

func errorsOf(result render.Result) []string {
	var all []string
	for _, f := range result.Findings {
		if f.Severity == finding.Error {
			all = append(all, string(f.Code)+" "+f.Field)
		}
	}
	return all
}
