package release_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

var at = release.MustParse

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"1.0.8":       "1.0.8 known",
		"v0.37.8":     "0.37.8 known",
		"1.0.8\r\n":   "1.0.8 known",
		"0.37.99":     "0.37.99 like 0.37.8",
		"99.0.0":      "99.0.0 like " + release.Newest().String(),
		"0.34.4":      "neighbours are 0.34.3 and 0.34.5",
		"0.27.7":      "neighbours are 0.27.6 and 0.27.8",
		"0.35.3":      "neighbours are 0.35.2 and 0.35.4",
		"0.38.0":      "neighbours are 0.37.8 and 1.0.0",
		"0.18.1":      "oldest supported is 0.19.0",
		"0.0.0":       "not an exact version",
		"1.0":         "not an exact version",
		"1.0.08":      "not an exact version",
		"1.0.0-rc.1":  "not an exact version",
		"1.0.0/../..": "not an exact version",
		"":            "not an exact version",
	} {
		r, err := release.Parse(text)
		got := fmt.Sprintf("%s like %s", r, r.Nearest())
		if err != nil {
			got = err.Error()
		} else if r.Known() {
			got = r.String() + " known"
		}
		if !strings.Contains(got, want) {
			t.Errorf("Parse(%q) gives %q, want %q", text, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for text, want := range map[string]string{
		"1.0":        "1.0.14",
		"v1.1":       "1.1.10",
		"~0.37":      "0.37.8",
		"0.32.x":     "0.32.10",
		">=1.2 <1.5": "1.4.4",
		"v0.33.2":    "0.33.2",
		"0.38":       "no known release matches",
		"latest":     "neither a version",
		"":           "neither a version",
	} {
		r, err := release.Resolve(text)
		if got := fmt.Sprint(r, err); r.String() != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("Resolve(%q) = %s, want %s", text, got, want)
		}
	}
	if all, _ := release.Matching("<=1.14.1"); len(all) < 202 || !slices.IsSortedFunc(all, release.Release.Compare) {
		t.Errorf("want the 202 releases up to 1.14.1 in order, got %v", all)
	}
}

func TestServedAndStoredVersions(t *testing.T) {
	for _, r := range release.All() {
		converts := r.Satisfies("~0.33.6 || ~0.34.7 || ~0.35.6 || ~0.36.3 || ~0.37.1 || ~1.0.0")
		want := map[string]bool{
			"karpenter.sh/v1alpha5 Provisioner":           r.Before("0.33"),
			"karpenter.sh/v1alpha5 Machine":               r.Satisfies("0.28 - 0.32"),
			"karpenter.sh/v1beta1 NodePool":               r.Satisfies("0.32 - 1.0"),
			"karpenter.k8s.aws/v1 EC2NodeClass":           converts || r.AtLeast("1.1"),
			"karpenter.sh/v1alpha1 NodeOverlay":           r.AtLeast("1.7"),
			"autoscaling.x-k8s.io/v1beta1 CapacityBuffer": r.AtLeast("1.14"),
			"karpenter.k8s.aws/v1 NodePool":               false,
		}
		for name, serves := range want {
			if apiVersion, kind, _ := strings.Cut(name, " "); r.Serves(apiVersion, kind) != serves {
				t.Errorf("%s serves %s: want %t", r, name, serves)
			}
		}
		for _, c := range r.CRDs() {
			if c.Conversion != converts {
				t.Errorf("%s: %s has spec.conversion: want %t", r, c.Name, converts)
			}
		}
	}
	for version, want := range map[string]string{"0.31.5": "", "0.37.8": "karpenter.sh/v1beta1", "1.0.0": "karpenter.sh/v1", "99.0.0": "karpenter.sh/v1"} {
		if got := at(version).Storage("NodePool"); got != want {
			t.Errorf("%s stores NodePools as %q, want %q", version, got, want)
		}
	}
	if !release.IsCRDName("machines.karpenter.sh") || release.IsCRDName("aksnodeclasses.karpenter.azure.com") {
		t.Error("IsCRDName must know the CRDs of every release, and no others")
	}
}

func TestLacks(t *testing.T) {
	const pool, beta, class = "karpenter.sh/v1 NodePool", "karpenter.sh/v1beta1 NodePool", "karpenter.k8s.aws/v1 EC2NodeClass"
	for _, c := range []struct{ release, kind, path, value, want string }{
		{"0.33.5", beta, "spec.disruption.budgets", "", "0.34.0"},
		{"0.33.12", beta, "spec.template.spec.requirements[].minValues", "", "0.35.0"},
		{"0.34.0", beta, "spec.disruption.budgets", "", ""},
		{"0.34.13", "karpenter.k8s.aws/v1beta1 EC2NodeClass", "spec.amiFamily", "AL2023", "0.35.0"},
		{"0.33.6", class, "spec.amiSelectorTerms[].ssmParameter", "", "1.4.0"},
		{"0.37.0", class, "spec.amiSelectorTerms[].ssmParameter", "", ""},
		{"1.13.1", pool, "spec.disruption.consolidationPolicy", "Balanced", "1.14.0"},
		{"1.8.99", pool, "spec.template.spec.requirements[].operator", "Gte", "1.9.0"},
		{"1.0.14", pool, "spec.disruption.consolidationPolicy", "Sometimes", ""},
		{"1.0.14", pool, "spec.nonsense", "", ""},
	} {
		apiVersion, kind, _ := strings.Cut(c.kind, " ")
		if first, ok := at(c.release).Lacks(apiVersion, kind, c.path, c.value); first.String() != c.want || ok != (c.want != "") {
			t.Errorf("%+v: got %q, %t", c, first, ok)
		}
	}
	for _, c := range [][3]string{
		{"0.35.12", "instance-cpu-manufacturer", "0.36.0"},
		{"1.0.14", "ec2nodeclass", "1.1.0"},
		{"1.9.0", "instance-tenancy", ""},
		{"1.0.14", "nonsense", ""},
		{"0.31.5", "instance-cpu", ""},
	} {
		if first, _ := at(c[0]).LacksLabel("karpenter.k8s.aws/" + c[1]); first.String() != c[2] {
			t.Errorf("%v: got %q", c, first)
		}
	}
	if first, _ := at("1.6.8").FirstServing("karpenter.sh/v1alpha1", "NodeOverlay"); first != at("1.7.0") {
		t.Errorf("NodeOverlay is first served by %s, want 1.7.0", first)
	}
}

func TestFields(t *testing.T) {
	before, after := at("1.7.6").Fields("karpenter.sh/v1", "NodePool"), at("1.8.0").Fields("karpenter.sh/v1", "NodePool")
	if slices.Contains(before, "spec.replicas") || !slices.Contains(after, "spec.replicas") || !slices.IsSorted(after) {
		t.Errorf("spec.replicas comes with 1.8: got %v, then %v", before, after)
	}
}

func TestSupportsKubernetes(t *testing.T) {
	for _, c := range []struct {
		release, kubernetes string
		want                bool
	}{
		{"1.0.4", "1.31", false},
		{"1.0.5", "v1.31.4-eks-abc", true},
		{"1.0.5", "1.31+", true},
		{"1.5.0", "v1.25.16", false},
		{"0.37.8", "1.9", false},
		{"0.19.0", "1.22", true},
		{"1.14.1", "1.37", false},
		{"99.0.0", "1.99", true},
	} {
		if got, err := at(c.release).SupportsKubernetes(c.kubernetes); got != c.want || err != nil {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
	if _, err := release.Newest().SupportsKubernetes("latest"); err == nil {
		t.Error("latest is no Kubernetes version")
	}
}

func TestStops(t *testing.T) {
	for _, c := range [][3]string{
		{"0.27.6", "1.14.1", "[0.32.10 0.37.8 1.0.14]"},
		{"0.31.5", "0.32.10", "[]"},
		{"0.31.5", "0.33.0", "[0.32.10]"},
		{"0.32.10", "1.0.14", "[0.37.8]"},
		{"0.33.0", "1.0.14", "[]"},
		{"0.37.8", "1.1.0", "[1.0.14]"},
		{"1.0.5", "1.1.0", "[1.0.14]"},
		{"1.0.6", "1.14.1", "[]"},
		{"1.0.2", "1.0.2", "[]"},
		{"1.14.1", "0.27.6", "[1.0.14 0.37.8 0.32.10 0.31.5]"},
		{"1.1.0", "1.0.9", "[]"},
		{"1.1.0", "1.0.8", "[1.0.14]"},
		{"1.0.14", "0.35.12", "[]"},
		{"1.0.14", "0.35.0", "[0.35.12]"},
		{"1.0.14", "0.32.8", "[0.37.8 0.32.10]"},
		{"0.36.0", "0.34.3", "[0.34.13]"},
		{"0.36.0", "0.34.5", "[]"},
		{"0.32.10", "0.31.4", "[]"},
	} {
		if got := fmt.Sprint(release.Stops(at(c[0]), at(c[1]))); got != c[2] {
			t.Errorf("from %s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestABadReleaseHasASoundPatch(t *testing.T) {
	isBad := func(h release.Hazard) bool { return h.Bad }
	var bad []string
	for _, r := range release.All() {
		hazards := r.Defects()
		if i := slices.IndexFunc(hazards, isBad); i >= 0 {
			bad = append(bad, r.String())
			if use := hazards[i].Use; use.Line() != r.Line() || slices.ContainsFunc(use.Defects(), isBad) {
				t.Errorf("%s: want a sound patch of its line, got %s", r, use)
			}
		}
	}
	if len(bad) == 0 {
		t.Error("no release is bad")
	}
}

func TestChangesIncludeLinesJumpedOver(t *testing.T) {
	got := release.Changes(at("1.1.0"), at("1.10.0"))
	if len(got) != 3 || !strings.HasPrefix(got[0].Text, "1.6: ") || !strings.HasPrefix(got[1].Text, "1.7: ") {
		t.Errorf("want the changes of 1.6, 1.7 and 1.9, got %v", got)
	}
}
