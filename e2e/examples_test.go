package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// The commands come from the page, so that it cannot fall behind the examples.
func TestKustomizeAndKptExamples(t *testing.T) {
	t.Parallel()
	for example, heading := range map[string]string{"kustomize": "kustomize build", "kpt": "kpt"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			harness.Program(t, example)
			harness.Program(t, "yq")
			root := t.TempDir()
			if err := os.CopyFS(filepath.Join(root, "examples", example), os.DirFS(harness.Root("examples", example))); err != nil {
				t.Fatal(err)
			}
			script := harness.CodeBlocks(t, harness.Root("docs", "integrations.md"), heading, "sh")[0]
			got := harness.Command{Dir: root}.Run(t, "bash", "-eo", "pipefail", "-c", script).OK(t)
			if diff := cmp.Diff(harness.ReadFile(t, harness.Root("examples", example, "expected.yaml")), got); diff != "" {
				t.Errorf("output (-want +got):\n%s", diff)
			}
		})
	}
}

func TestNameReferenceComponentFollowsAPrefix(t *testing.T) {
	t.Parallel()
	const (
		resources   = "resources: [nodes.yaml]\n"
		component   = "components: [../name-reference]\n"
		prefix      = "namePrefix: prod-\n"
		transformer = "transformers: [config.yaml]\n"
	)
	config := forVersion(typedConfig, "1.14.1")
	for name, layers := range map[string]struct{ base, top string }{
		"one layer":              {resources, component + prefix + transformer},
		"prefix in the base":     {resources + component + prefix, transformer},
		"prefix after rendering": {resources + component + transformer, prefix},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := harness.Tree{
				"base/nodes.yaml":         harness.ReadFile(t, "testdata/rehearsal/fleet.yaml"),
				"base/kustomization.yaml": layers.base,
				"top/kustomization.yaml":  "resources: [../base]\n" + layers.top,
				"top/config.yaml":         config,
				"base/config.yaml":        config,
			}.Write(t)
			if err := os.CopyFS(filepath.Join(dir, "name-reference"), os.DirFS(harness.Root("kustomize", "name-reference"))); err != nil {
				t.Fatal(err)
			}
			built := harness.Parse(t, harness.Command{Dir: dir}.Run(t, "kustomize", "build", "top", "--enable-alpha-plugins", "--enable-exec").OK(t))

			// Each pool must reach a class that has its own kubelet: a shared class, a split copy and one made from an inline provider.
			for pool, kubelet := range map[string]any{
				"prod-web":   nil,
				"prod-dense": map[string]any{"maxPods": int64(200)},
				"prod-batch": map[string]any{"cpuCFSQuota": false},
			} {
				class := harness.Field(built.Get(t, "NodePool/"+pool), "spec.template.spec.nodeClassRef.name").(string)
				if diff := cmp.Diff(kubelet, harness.Field(built.Get(t, "EC2NodeClass/"+class), "spec.kubelet")); diff != "" {
					t.Errorf("kubelet of %s, the class of %s (-want +got):\n%s", class, pool, diff)
				}
			}
		})
	}
}
