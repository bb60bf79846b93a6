package e2e_test

import (
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// The verification inside migrate uses kustomize as a library. This one uses the program.
func TestMigratedOverlaysBuildToWhatTheyRenderedTo(t *testing.T) {
	t.Parallel()
	specs := func(stream string) map[string]any {
		byID := map[string]any{}
		for _, object := range harness.Parse(t, stream) {
			byID[harness.ID(object)] = harness.Field(object, "spec")
		}
		return byID
	}
	for _, overlay := range []string{"three-deep/cluster", "kubelet-moves/extra", "inline-provider/live", "name-suffix/live"} {
		name, layer := path.Split(overlay)
		dir := harness.ReadTree(t, harness.Root("internal/cli/testdata/migrate", name, "input")).Write(t)
		command, flags := harness.Command{Dir: dir}, strings.Fields("--version 1.14.1 --crds never --offline --legacy drop --shared-kubelet split")
		old := command.Run(t, "kustomize", "build", layer).OK(t)
		want := harness.Command{Stdin: old}.Product(t, append([]string{"render", "-"}, flags...)...).OK(t)
		command.Product(t, append([]string{"migrate", "."}, flags...)...).OK(t)
		if diff := cmp.Diff(specs(want), specs(command.Run(t, "kustomize", "build", layer).OK(t))); diff != "" || len(specs(want)) < 2 {
			t.Errorf("%s (-rendered +built):\n%s", overlay, diff)
		}
	}
}
