package invariants_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
	"github.com/karpenter-render/karpenter-render/e2e/internal/upstream"
)

// A change is what one render does to a cluster: the objects as stored before and after it, and the pools that its
// findings say are replaced.
type change struct {
	before, after harness.Objects
	announced     []string
}

// A verdict compares the findings with upstream's hashes. Each list holds names of pools.
type verdict struct {
	Drifted, Unannounced, FalseAlarms []string
}

// compareDrift hashes both sides as a 1.0 controller reads them. Later releases hash more, but restamp nodes when they start.
func (c change) compareDrift(t *testing.T) verdict {
	t.Helper()
	before := stamps(t, c.before, "v1")
	v := verdict{Drifted: upstream.Drifted(before, stamps(t, c.after, "v1"))}
	for name := range before {
		switch drifted, announced := slices.Contains(v.Drifted, name), slices.Contains(c.announced, name); {
		case drifted && !announced:
			v.Unannounced = append(v.Unannounced, name)
		case announced && !drifted:
			v.FalseAlarms = append(v.FalseAlarms, name)
		}
	}
	return v
}

// wantNoSurprise fails unless exactly the announced pools drift, and returns them.
func (c change) wantNoSurprise(t *testing.T) []string {
	t.Helper()
	v := c.compareDrift(t)
	c.report(t, v.Unannounced, "replaced without a finding")
	c.report(t, v.FalseAlarms, "said to be replaced, but their hashes stay")
	return v.Drifted
}

// report fails if there are any such pools, and shows how the first differs from what upstream's webhook makes of it.
func (c change) report(t *testing.T, pools []string, fault string) {
	t.Helper()
	if len(pools) == 0 {
		return
	}
	view := func(objects harness.Objects) (specs []any) {
		pool, class := pair(objects, pools[0])
		for _, object := range []harness.Object{pool, class} {
			if object != nil {
				object = convert(t, object, "v1")
				specs = append(specs, object.GetAnnotations(), object.Object["spec"])
			}
		}
		return specs
	}
	t.Errorf("%d pools are %s: %v\n%s (-webhook +render):\n%s",
		len(pools), fault, pools[:min(len(pools), 10)], pools[0], cmp.Diff(view(c.before), view(c.after)))
}

// pair returns the named pool and its class, which is nil if it is not among the objects.
func pair(objects harness.Objects, name string) (pool, class harness.Object) {
	find := func(kind string, name any) harness.Object {
		if i := slices.IndexFunc(objects, func(o harness.Object) bool { return o.GetName() == name && o.GetKind() == kind }); i >= 0 {
			return objects[i]
		}
		return nil
	}
	pool = find("NodePool", name)
	return pool, find("EC2NodeClass", harness.Field(pool, "spec.template.spec.nodeClassRef.name"))
}

func stamps(t *testing.T, stored harness.Objects, version string) map[string]upstream.Stamp {
	t.Helper()
	byPool, err := upstream.Stamps(stored, version)
	if err != nil {
		t.Fatal(err)
	}
	return byPool
}

func convert(t *testing.T, object harness.Object, version string) harness.Object {
	t.Helper()
	converted, err := upstream.Convert(object, version)
	if err != nil {
		t.Fatal(err)
	}
	return converted
}

// wantClassesKept fails if the hash of a class changes, even of one whose pools are in another input.
func (c change) wantClassesKept(t *testing.T) {
	t.Helper()
	hash := func(class harness.Object) string {
		sum, err := upstream.Hash(convert(t, class, "v1"))
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	for _, before := range c.before.OfKind("EC2NodeClass") {
		if after := c.after.Get(t, harness.ID(before)); hash(before) != hash(after) {
			t.Errorf("the hash of %s changes (-webhook +render):\n%s", harness.ID(before),
				cmp.Diff(convert(t, before, "v1").Object["spec"], convert(t, after, "v1").Object["spec"]))
		}
	}
}

// checkUpgrade checks a render of input that a cluster already holds: v1beta1 objects as created under 0.37, and v1
// objects as created under 1.0. It returns false if no cluster could hold it, which leaves no nodes to keep.
func (c clusters) checkUpgrade(t *testing.T, input, after harness.Objects, rendering harness.Rendering) (change, bool) {
	t.Helper()
	beta, betaErr := c[lastBeta].Admit(t.Context(), input.Where(isBeta))
	v1, v1Err := c[firstV1].Admit(t.Context(), input.Where(func(o harness.Object) bool { return !isBeta(o) }))
	if err := errors.Join(betaErr, v1Err); err != nil {
		t.Logf("drift is not checked: %v", err)
		return change{}, false
	}
	upgrade := change{before: slices.Concat(beta, v1), after: after, announced: rendering.Replaced()}
	upgrade.wantNoSurprise(t)
	return upgrade, true
}
