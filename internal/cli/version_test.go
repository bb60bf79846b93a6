package cli

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func TestVersionNamesTheNewestRelease(t *testing.T) {
	var out strings.Builder
	exit := Run(t.Context(), []string{"version", "--offline"}, Streams{Out: &out, Err: &out})
	if want := "\nNewest known Karpenter release: " + release.Newest().String() + "\n"; exit != 0 || !strings.HasSuffix(out.String(), want) {
		t.Errorf("exit %d, printed %q, want it to end %q", exit, &out, want)
	}
}

func TestDescribeBuild(t *testing.T) {
	commit := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0123456789abcdef0123"}}
	for _, c := range []struct {
		stamped, module string
		settings        []debug.BuildSetting
		want            string
	}{
		{"v1.2.3", "v0.0.0-20260101000000-0123456789ab", commit, "v1.2.3 (commit 0123456789ab, go1.26.8, "},
		{"", "v1.2.0", nil, "v1.2.0 (go1.26.8, "},
		{"", "(devel)", nil, "devel (go1.26.8, "},
	} {
		info := &debug.BuildInfo{GoVersion: "go1.26.8", Main: debug.Module{Version: c.module}, Settings: c.settings}
		if got := describeBuild(c.stamped, info); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want it to start %q", got, c.want)
		}
	}
}
