// Package harness runs the built binary and the programs that host it, and reads what they print.
package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

const (
	binVariable       = "KARPENTER_RENDER_BIN"
	crdSourceVariable = "KARPENTER_RENDER_CRD_SOURCE"
	corpusVariable    = "KARPENTER_RENDER_CORPUS"
)

// Main runs a package's tests with the binary first on PATH, building it unless KARPENTER_RENDER_BIN names one.
func Main(m *testing.M) int {
	scratch, err := os.MkdirTemp("", "karpenter-render-e2e-")
	if err == nil {
		defer os.RemoveAll(scratch)
		err = prepare(scratch)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

// prepare sets up this process's environment, which hosts such as kustomize hand on to the binary.
func prepare(scratch string) error {
	bin := os.Getenv(binVariable)
	if bin == "" {
		bin = filepath.Join(scratch, "karpenter-render")
		build := exec.Command("go", "build", "-tags", "kustomize_disable_go_plugin_support", "-o", bin, "./cmd/karpenter-render")
		build.Dir = Root()
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building the binary: %w\n%s", err, out)
		}
	}
	err := errors.Join(
		os.Setenv(binVariable, bin),
		os.Setenv("PATH", filepath.Dir(bin)+string(os.PathListSeparator)+os.Getenv("PATH")),
		os.Setenv("KARPENTER_RENDER_CACHE_DIR", filepath.Join(scratch, "cache")),
	)
	if os.Getenv(crdSourceVariable) == "" {
		// No test may reach for upstream's repository.
		err = errors.Join(err, os.Setenv("KARPENTER_RENDER_OFFLINE", "true"))
	}
	return err
}

// Root joins a path to the root of the repository.
func Root(path ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", filepath.Join(path...))
}

// Binary returns the path of the binary under test.
func Binary() string {
	return os.Getenv(binVariable)
}

// Program returns the path of a program on PATH. Without it the test is skipped, or fails if CI=true.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// CRDSource returns the folder of upstream's CRDs. Without it the test is skipped, or fails if CI=true.
func CRDSource(t testing.TB) string {
	t.Helper()
	return variable(t, crdSourceVariable)
}

// Corpus returns the folder of real manifests. Without it the test is skipped, or fails if CI=true.
func Corpus(t testing.TB) string {
	t.Helper()
	return variable(t, corpusVariable)
}

func variable(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(t, name)
	}
	return value
}

// Missing skips a test that lacks something. In CI it fails instead, so that a skip cannot pass for a success.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}
