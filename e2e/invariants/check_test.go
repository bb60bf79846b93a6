package invariants_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// testDriftCheck shows that the drift check can fail: it spoils a right render in the ways that a converter goes wrong.
func (c clusters) testDriftCheck(t *testing.T) {
	const input = "testdata/pair.yaml"
	before := c[lastBeta].MustAdmit(t, harness.Parse(t, harness.ReadFile(t, input)))
	rendered := harness.Command{}.Render(t, input, "--version", newest, "--crds=never").OK(t)

	web := []string{"web"}
	caught := verdict{Drifted: web, Unannounced: web}
	for name, test := range map[string]struct {
		id, field string
		// value replaces the field. Nil removes it.
		value     any
		announced []string
		want      verdict
	}{
		"nothing spoilt":         {id: "NodePool/web", field: "spec.weight", value: int64(5)},
		"false alarm":            {id: "NodePool/web", field: "spec.weight", announced: web, want: verdict{FalseAlarms: web}},
		"announced":              {id: "EC2NodeClass/nodes", field: "spec.kubelet", announced: web, want: verdict{Drifted: web}},
		"hop limit left out":     {id: "EC2NodeClass/nodes", field: "spec.metadataOptions", want: caught},
		"kubelet left behind":    {id: "EC2NodeClass/nodes", field: "spec.kubelet", want: caught},
		"explicit false dropped": {id: "EC2NodeClass/nodes", field: "spec.detailedMonitoring", want: caught},
		"final newline dropped":  {id: "EC2NodeClass/nodes", field: "spec.userData", value: "echo ready", want: caught},
		"expiry left behind":     {id: "NodePool/web", field: "spec.template.spec.expireAfter", want: caught},
		"empty list kept":        {id: "NodePool/web", field: "spec.template.spec.taints", value: []any{}, want: caught},
	} {
		t.Run(name, func(t *testing.T) {
			objects := harness.Parse(t, rendered)
			spoilt, path := objects.Get(t, test.id).Object, strings.Split(test.field, ".")
			if test.value == nil {
				unstructured.RemoveNestedField(spoilt, path...)
			} else if err := unstructured.SetNestedField(spoilt, test.value, path...); err != nil {
				t.Fatal(err)
			}
			got := change{before: before, after: c[newest].MustAdmit(t, objects), announced: test.announced}.compareDrift(t)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("verdict (-want +got):\n%s", diff)
			}
		})
	}
}
