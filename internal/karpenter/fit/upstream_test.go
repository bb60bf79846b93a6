package fit_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func objectsOf(text string) []*manifest.Object {
	return manifest.ParseAll("in.yaml", []byte(text)).Objects
}

func releaseOf(t *testing.T, version string) release.Release {
	t.Helper()
	r, err := release.Resolve(version)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// TestAgreesWithKarpentersScheduler compares with what oracles/karpenter has recorded.
func TestAgreesWithKarpentersScheduler(t *testing.T) {
	var recorded struct {
		Pods  []string
		Pools []struct{ Objects, Fits string }
	}
	data, err := os.ReadFile("testdata/upstream.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &recorded); err != nil || len(recorded.Pods) == 0 || len(recorded.Pools) == 0 {
		t.Fatalf("the recording is empty: %v", err)
	}
	var pods []fit.Pod
	for _, spec := range recorded.Pods {
		// With a uid it is as the scheduler sees it, after admission.
		pods = append(pods, fit.Pods(objectsOf("{apiVersion: v1, kind: Pod, metadata: {uid: a}, spec: " + spec + "}")[0], manifest.Placeholders{})...)
	}
	r := releaseOf(t, "1.14.1")
	for _, one := range recorded.Pools {
		pool := fit.Pools(objectsOf(one.Objects), manifest.Placeholders{})[0]
		for i, digit := range one.Fits {
			want := map[rune]fit.Answer{'0': fit.No, '1': fit.Yes}[digit]
			// Karpenter gives up a pod's required terms, all but the last, before any preference. We leave preferences aside.
			hasPreference := strings.Contains(recorded.Pods[i], "preferredDuring") || strings.Contains(one.Objects, "PreferNoSchedule")
			if want == fit.No && hasPreference && strings.Contains(recorded.Pods[i], "]}, {matchExpressions") {
				continue
			}
			if got := pods[i].Fits(pool, r); got.Answer != want {
				t.Errorf("%s: got %d (%s), want %d for %s", pool.Name, got.Answer, got.Reason, want, recorded.Pods[i])
			}
		}
	}
}
