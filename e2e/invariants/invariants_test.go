package invariants_test

import (
	"os"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// The last patch of each line at which an upgrade must stop, and the newest release.
const (
	firstBeta = "0.32.10"
	lastBeta  = "0.37.8"
	firstV1   = "1.0.14"
	newest    = "1.15.3"
)

// clusters maps a release to an API server that holds its CRDs. Tests share them, since a dry run stores nothing.
type clusters map[string]*cluster.Cluster

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m))
}

func TestInvariants(t *testing.T) {
	c := clusters{}
	for _, release := range []string{firstBeta, lastBeta, firstV1, newest} {
		c[release] = cluster.StartWith(t, release)
	}
	for name, test := range map[string]func(*testing.T){
		"drift-check": c.testDriftCheck,
		"cases":       c.testCases,
		"corpus":      c.testCorpus,
		"generated":   c.testGenerated,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// forKarpenter returns the objects that would meet Karpenter's CRDs, with their placeholders filled in.
// Pools of EKS Auto Mode do not: that service brings CRDs of its own.
func forKarpenter(objects harness.Objects) harness.Objects {
	return filled(objects.Where(func(o harness.Object) bool {
		group := o.GroupVersionKind().Group
		return (group == "karpenter.sh" || group == "karpenter.k8s.aws") &&
			harness.Field(o, "spec.template.spec.nodeClassRef.group") != "eks.amazonaws.com"
	}))
}
