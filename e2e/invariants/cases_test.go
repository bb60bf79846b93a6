package invariants_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karpenter-render/karpenter-render/e2e/internal/cluster"
	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// A goldenCase is one of the root module's case folders, rendered by the binary.
type goldenCase struct {
	dir       string
	rendering harness.Rendering
}

// testCases takes every case that renders. Releases with no shared cluster take turns on one more.
func (c clusters) testCases(t *testing.T) {
	byRelease := map[string][]goldenCase{}
	for _, want := range harness.Glob(t, harness.Root("internal", "render", "testdata", "*", "want.yaml")) {
		dir := filepath.Dir(want)
		rendering := harness.Command{Dir: dir}.Render(t, "config.yaml", "input.yaml")
		rendering.OK(t)
		byRelease[rendering.Version] = append(byRelease[rendering.Version], goldenCase{dir, rendering})
	}
	spare := cluster.Start(t)
	for _, release := range slices.Sorted(maps.Keys(byRelease)) {
		target := c[release]
		if target == nil {
			target = spare
			target.InstallCRDs(t, release)
		}
		for _, golden := range byRelease[release] {
			t.Run(filepath.Base(golden.dir), func(t *testing.T) { c.checkCase(t, golden, target) })
		}
	}
}

func (c clusters) checkCase(t *testing.T, golden goldenCase, target *cluster.Cluster) {
	source := harness.ReadFile(t, golden.dir, "input.yaml")
	after := target.MustAdmit(t, forKarpenter(readable(t, golden.rendering.Stdout, source)))

	input := forKarpenter(readable(t, source, source)).OfKind("NodePool", "EC2NodeClass")
	if strings.HasPrefix(golden.rendering.Version, "0.") || !slices.ContainsFunc(input, isBeta) {
		return
	}
	config := harness.Parse(t, harness.ReadFile(t, golden.dir, "config.yaml"))[0]
	from, _ := harness.Field(config, "spec.from").(string)
	if limit := harness.Field(config, "spec.imdsHopLimit"); limit != nil && strings.HasPrefix(from, "1.") {
		assumeHopLimit(t, input, limit)
	}
	c.checkUpgrade(t, input, after, golden.rendering)
}

// readable parses a stream, less the broken documents that were copied from the source as they stood.
func readable(t *testing.T, stream, source string) harness.Objects {
	t.Helper()
	objects, err := harness.TryParse(stream)
	if err == nil {
		return objects
	}
	for document := range strings.SplitSeq(stream, "\n---\n") {
		parsed, err := harness.TryParse(document + "\n")
		if err != nil && !strings.Contains(source, document) {
			t.Fatalf("Kubernetes cannot read the output: %v\n%s", err, document)
		}
		objects = append(objects, parsed...)
	}
	return objects
}

// assumeHopLimit gives silent v1beta1 classes the limit that the user says their live objects hold.
// From 1.0 a manifest cannot tell.
func assumeHopLimit(t *testing.T, input harness.Objects, limit any) {
	t.Helper()
	for _, class := range input.OfKind("EC2NodeClass").Where(isBeta) {
		if harness.Field(class, "spec.metadataOptions.httpPutResponseHopLimit") == nil {
			if err := unstructured.SetNestedField(class.Object, limit, "spec", "metadataOptions", "httpPutResponseHopLimit"); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func isBeta(object harness.Object) bool {
	return object.GroupVersionKind().Version == "v1beta1"
}
