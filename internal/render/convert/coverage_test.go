package convert

import (
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A field that leaves the CRDs needs a rule, or it would be refused as unknown. When this fails for
// a new release, write the rule and its case, and name the field here.
func TestEveryFieldThatLeavesHasARule(t *testing.T) {
	handled := []string{
		// at 0.32
		"spec.annotations", "spec.labels", "spec.taints", "spec.startupTaints", "spec.requirements", "spec.kubeletConfiguration", "spec.provider",
		"spec.providerRef", "spec.limits.resources", "spec.consolidation", "spec.ttlSecondsAfterEmpty", "spec.ttlSecondsUntilExpired",
		"spec.apiVersion", "spec.kind", "spec.launchTemplate", "spec.subnetSelector", "spec.securityGroupSelector", "spec.amiSelector",
		"spec.instanceProfile", // back in 0.32.2, and too new until then
		// at 1.0
		betaExpiry, poolKubelet, classRef + ".apiVersion", template + ".resources",
		// at 1.15 the block becomes an open map, which takes all that it did
		classKubelet,
	}
	stored := func(r release.Release, kinds ...string) []string {
		for _, kind := range kinds {
			if version := r.Storage(kind); version != "" {
				return r.Fields(version, kind)
			}
		}
		t.Fatalf("%s has none of %v", r, kinds)
		return nil
	}
	all, used := release.All(), map[string]bool{}
	for _, kinds := range [][]string{{karpenter.NodePool, karpenter.Provisioner}, {karpenter.EC2NodeClass, karpenter.AWSNodeTemplate}} {
		for i, r := range all[1:] {
			now := stored(r, kinds...)
			for _, path := range stored(all[i], kinds...) {
				if slices.Contains(now, path) || !strings.HasPrefix(path, "spec.") {
					continue
				}
				rule := slices.IndexFunc(handled, func(h string) bool { return strings.HasPrefix(strings.ReplaceAll(path, "[]", "")+".", h+".") })
				if rule < 0 {
					t.Errorf("%s of %s leaves in %s, and has no rule", path, kinds[0], r)
					continue
				}
				used[handled[rule]] = true
			}
		}
	}
	if len(used) != len(handled) {
		t.Errorf("only these fields of the list ever leave: %v", used)
	}
}

// These names are hashed. If this test has to change, upgrading the tool replaces users' nodes.
func TestDerivedNamesNeverChange(t *testing.T) {
	j := &job{}
	long := strings.Repeat("a", 60)
	// The digests are the first eight digits of sha256sum over {"maxPods":200}, and over the long name.
	for got, want := range map[string]string{
		j.derivedName("shared", digest(`{"maxPods":200}`)): "shared-0f47f92d",
		j.derivedName("web", "inline"):                     "web-inline",
		j.derivedName(long, "inline"):                      long[:47] + "-11ee3912-inline",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
