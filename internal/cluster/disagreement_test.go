package cluster_test

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
)

func TestOlderCRDsAreToBeUpgradedFirst(t *testing.T) {
	for crds, want := range map[string]string{"1.8.6": "Gte", "1.9.0": "may refuse", "1.10.0": "may not read", "1.11.0": "may not read"} {
		found := cluster.Disagreement([]cluster.Pin{{Version: "1.10.1"}, {Version: crds, IsCRDs: true}})
		if len(found) != 1 || !strings.Contains(found[0].Message, want) {
			t.Errorf("CRDs of %s: want %q, got %s", crds, want, found)
		}
	}
}
