package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func TestEveryFieldHasAStatedEffect(t *testing.T) {
	kinds := []string{"NodePool", "EC2NodeClass", "Provisioner", "AWSNodeTemplate"}
	checked := map[string]bool{}
	for _, r := range release.All() {
		for _, c := range r.CRDs() {
			if !slices.Contains(kinds, c.Kind) {
				continue
			}
			for _, version := range c.Served {
				for _, field := range r.Fields(c.Group+"/"+version, c.Kind) {
					path, inSpec := strings.CutPrefix(strings.ReplaceAll(field, "[]", ""), "spec.")
					if !inSpec || checked[c.Kind+" "+path] {
						continue
					}
					checked[c.Kind+" "+path] = true
					if effectOf(c.Kind, strings.Split(path, ".")) == Unknown {
						t.Errorf("%s %s, new in %s, is not in effectTable. Read upstream's source for what it does to nodes.", c.Kind, field, r)
					}
				}
			}
		}
	}
	for _, field := range []string{"NodePool replicas", "EC2NodeClass enclaveOptions.enabled", "Provisioner taints.key", "AWSNodeTemplate tags"} {
		if !checked[field] {
			t.Errorf("%s was not checked", field)
		}
	}
}
