// Package packaging_test builds the images and archives as a release would, and runs what comes out.
package packaging_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m))
}

func alphaPools(t *testing.T) string {
	t.Helper()
	return harness.ReadFile(t, harness.Root("examples", "alpha", "pools.yaml"))
}

// expectRender checks that objects are the alpha example for 0.37.8, whose CRDs the binary itself does not hold.
func expectRender(t *testing.T, objects harness.Objects) {
	t.Helper()
	if got := objects.Get(t, "NodePool/web").GetAPIVersion(); got != "karpenter.sh/v1beta1" {
		t.Errorf("the pool is %s, want karpenter.sh/v1beta1", got)
	}
	for _, file := range harness.Glob(t, harness.CRDSource(t), "v0.37.8", "pkg", "apis", "crds", "*.yaml") {
		upstream := harness.Parse(t, harness.ReadFile(t, file))[0]
		emitted := objects.Get(t, harness.ID(upstream))
		if diff := cmp.Diff(harness.Field(upstream, "spec.versions"), harness.Field(emitted, "spec.versions")); diff != "" {
			t.Errorf("%s (-upstream +emitted):\n%s", upstream.GetName(), diff)
		}
	}
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(harness.Command{}.Run(t, "go", "env", name).OK(t))
}

func expectContains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in:\n%.2000s", want, text)
	}
}

// copyFile copies a file, or what it links to, and makes the copy executable.
func copyFile(t *testing.T, from, to string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(to, []byte(harness.ReadFile(t, from)), 0o755); err != nil {
		t.Fatal(err)
	}
}
