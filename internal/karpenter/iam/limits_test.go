package iam

import (
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func TestLimitsSayWhatIsDerived(t *testing.T) {
	for version, want := range map[string][]string{
		"1.9.2":  nil,
		"1.14.1": nil,
		"1.9.4":  {"derived from that of 1.9.2"},
		"1.14.2": {"derived from that of 1.14.1"},
		"1.15.3": {"derived from that of 1.14.1", "rebootForRepair, also allow ec2:RebootInstances"},
		"1.9.99": {"newer than this build knows"},
	} {
		got := Limits(release.MustParse(version))
		if len(got) != len(want) {
			t.Fatalf("%s: got %q, want %q", version, got, want)
		}
		for i := range want {
			if !strings.Contains(got[i], want[i]) {
				t.Errorf("%s: got %q, want %q", version, got[i], want[i])
			}
		}
	}
}

func TestAnActionThatOnlyTheTemplateHasIsNamed(t *testing.T) {
	r := release.MustParse("1.14.1")
	got := limits(r, r, []string{"ec2:RunInstances", "ec2:Novel"})
	if len(got) != 1 || !strings.Contains(got[0], "also allows ec2:Novel, which") {
		t.Errorf("got %q", got)
	}
}
