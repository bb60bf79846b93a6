package overlay

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func TestALastLineBreakIsNotMadeUpForWithAPatch(t *testing.T) {
	const header = "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: a}\n"
	class := func(userData string) *manifest.Object {
		return manifest.FromText(header + "spec: {userData: " + userData + "}\n").Parsed()
	}
	for got, refused := range map[string]bool{`"a\nb"`: true, `"a\nb\n\n"`: true, `"a\nb\n"`: false, `"a\nc\n"`: false} {
		if (difference{got: class(got), want: class(`"a\nb\n"`)}).isInLineEnds() != refused {
			t.Errorf("%s: want %t", got, refused)
		}
	}
}
