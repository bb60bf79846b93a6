package invariants_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

// A behaviour is all that a pool and its class tell the controller, in a form that is the same in either API version.
type behaviour struct {
	// Beta holds upstream's v1beta1 hashes, with the reference left out: which class it names shows in the class's hash.
	Beta          upstream.Stamp
	Consolidation string
	// Unhashed holds the fields that replace no node by themselves.
	Unhashed map[string]any
}

// wantSameBehaviour compares every pool of two sets of stored objects.
func wantSameBehaviour(t *testing.T, before, after harness.Objects) {
	t.Helper()
	want, got := behaviours(t, before), behaviours(t, after)
	faults := 0
	for name := range want {
		if diff := cmp.Diff(want[name], got[name]); diff != "" {
			if faults++; faults <= 3 {
				pool, class := pair(before, name)
				t.Errorf("pool %s behaves differently (-before +after):\n%s\n%s", name, diff, harness.Objects{pool, class}.Where(
					func(o harness.Object) bool { return o != nil }).YAML(t))
			}
		}
	}
	if faults > 0 || len(got) != len(want) {
		t.Errorf("%d of %d pools behave differently, and %d are left", faults, len(want), len(got))
	}
}

func behaviours(t *testing.T, stored harness.Objects) map[string]behaviour {
	t.Helper()
	classes := map[any]harness.Object{}
	for _, class := range stored.OfKind("EC2NodeClass") {
		classes[class.GetName()] = class
	}
	byPool := map[string]behaviour{}
	for _, pool := range stored.OfKind("NodePool") {
		byPool[pool.GetName()] = behaviourOf(t, pool, classes[harness.Field(pool, "spec.template.spec.nodeClassRef.name")])
	}
	return byPool
}

func behaviourOf(t *testing.T, pool, class harness.Object) behaviour {
	t.Helper()
	b := behaviour{Consolidation: consolidation(pool), Unhashed: map[string]any{}}
	pool = throughV1(t, pool)
	if class != nil {
		if kubelet := harness.Field(class, "spec.kubelet"); kubelet != nil && harness.Field(pool, "spec.template.spec.kubelet") == nil {
			harness.Field(pool, "spec.template.spec").(map[string]any)["kubelet"] = kubelet
		}
		class = throughV1(t, class)
		b.Unhashed["subnets"] = harness.Field(class, "spec.subnetSelectorTerms")
		b.Unhashed["securityGroups"] = harness.Field(class, "spec.securityGroupSelectorTerms")
		b.Unhashed["images"] = images(class)
	}
	for _, path := range []string{"limits", "weight", "disruption.budgets", "disruption.expireAfter", "template.spec.requirements"} {
		b.Unhashed[path] = harness.Field(pool, "spec."+path)
	}
	unstructured.RemoveNestedField(pool.Object, "spec", "template", "spec", "nodeClassRef")
	// Once more, to drop the empty maps of a kubelet that came from the class. An empty kubelet sets nothing.
	pool = throughV1(t, pool)
	if kubelet, _ := harness.Field(pool, "spec.template.spec.kubelet").(map[string]any); len(kubelet) == 0 {
		unstructured.RemoveNestedField(pool.Object, "spec", "template", "spec", "kubelet")
	}
	var err error
	if b.Beta, err = upstream.StampOf(pool, class); err != nil {
		t.Fatal(err)
	}
	return b
}

// throughV1 returns a copy in v1beta1 that has been through upstream's converter, which normalises spellings and drops
// empty values. Ubuntu stays the AL2 class with Ubuntu's disk that v1 makes of it.
func throughV1(t *testing.T, object harness.Object) harness.Object {
	t.Helper()
	v1 := convert(t, object.DeepCopy(), "v1")
	unstructured.RemoveNestedField(v1.Object, "metadata", "annotations", "compatibility.karpenter.k8s.aws/v1beta1-ubuntu")
	return convert(t, v1, "v1beta1")
}

// consolidation is read from the object itself, because upstream's converter turns it on where it was off.
func consolidation(pool harness.Object) string {
	after, _ := harness.Field(pool, "spec.disruption.consolidateAfter").(string)
	annotations, _ := harness.Field(pool, "spec.template.metadata.annotations").(map[string]any)
	optedOut := annotations["karpenter.sh/do-not-consolidate"] == "true" && pool.GroupVersionKind().Version == "v1beta1"
	switch {
	case after == "Never":
		return "off"
	case harness.Field(pool, "spec.disruption.consolidationPolicy") == "WhenEmpty":
		return "when empty for " + after
	case optedOut:
		// Beta read the annotation only when it looked for underused nodes.
		return "off"
	case after == "" || after == "0s":
		return "when underused"
	default:
		return "when underused for " + after
	}
}

// images returns a v1beta1 class's AMI terms as the controller reads them: an id hides the rest of its term.
func images(class harness.Object) []any {
	terms, _ := harness.Field(class.DeepCopy(), "spec.amiSelectorTerms").([]any)
	for i, term := range terms {
		if id := term.(map[string]any)["id"]; id != nil {
			terms[i] = id
		}
	}
	return terms
}
