package packaging_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// renovateConfig holds the example's patterns. Renovate runs them with RE2, whose syntax is Go's.
type renovateConfig struct {
	CustomManagers []struct{ MatchStrings []string }
	PackageRules   []struct{ MatchPackageNames []string }
}

func readRenovateConfig(t *testing.T) (config renovateConfig) {
	t.Helper()
	if err := json.Unmarshal([]byte(harness.ReadFile(t, harness.Root("examples", "ci", "renovate.json"))), &config); err != nil {
		t.Fatal(err)
	}
	return config
}

func TestRenovateFindsMarkedPins(t *testing.T) {
	pin := regexp.MustCompile(readRenovateConfig(t).CustomManagers[0].MatchStrings[0])
	for text, want := range map[string][]string{
		"spec:\n  version: \"1.14.1\" # renovate: karpenter\n":                                {"1.14.1"},
		"version: v0.32.10  #renovate:karpenter\r\nfrom: \"0.31.5\"\r\n":                      {"v0.32.10"},
		"- name: version\n  string: '1.0.14' # renovate: karpenter":                           {"1.0.14"},
		"- --version=1.0.14 # renovate: karpenter \n":                                         {"1.0.14"},
		"a: \"1.14.1\" # renovate: karpenter\nb: \"10.37.8\" # renovate: karpenter\n":         {"1.14.1", "10.37.8"},
		"version: \"1.14.1\"\n# renovate: karpenter\n":                                        nil,
		"version: \"~1.0.2\" # renovate: karpenter\n":                                         nil,
		"version: \"1.0\" # renovate: karpenter\n":                                            nil,
		"version: 1.0.0 # renovate: karpenter-render\n":                                       nil,
		harness.CodeBlocks(t, harness.Root("docs", "integrations.md"), "Renovate", "yaml")[0]: {"1.14.1"},
	} {
		var got []string
		for _, match := range pin.FindAllStringSubmatch(text, -1) {
			got = append(got, match[pin.SubexpIndex("currentValue")])
		}
		if !slices.Equal(got, want) {
			t.Errorf("found %q in %.80q, want %q", got, text, want)
		}
	}
}

func TestRenovateGroupsTheCharts(t *testing.T) {
	group := regexp.MustCompile(strings.Trim(readRenovateConfig(t).PackageRules[0].MatchPackageNames[0], "/"))
	for name, want := range map[string]bool{
		"public.ecr.aws/karpenter/karpenter":     true,
		"public.ecr.aws/karpenter/karpenter-crd": true,
		"public.ecr.aws/karpenter/controller":    true,
		"karpenter-crd":                          true,
		"example.com/karpenter-render":           false,
		"terraform-aws-modules/eks/karpenter":    false,
	} {
		if got := group.MatchString(name); got != want {
			t.Errorf("%s is in the group: %t, want %t", name, got, want)
		}
	}
}
