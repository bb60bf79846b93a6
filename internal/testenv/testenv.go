// Package testenv gives tests the inputs that live outside the repository, and golden files.
// Only tests import it.
package testenv

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "rewrite golden files")

// CRDSource returns the folder that holds upstream's CRDs for every release, or skips the test.
func CRDSource(t testing.TB) string {
	t.Helper()
	return folder(t, "KARPENTER_RENDER_CRD_SOURCE")
}

// Corpus returns the folder of real manifests, or skips the test.
func Corpus(t testing.TB) string {
	t.Helper()
	return folder(t, "KARPENTER_RENDER_CORPUS")
}

// UpstreamData returns the folder that holds upstream's chart and CloudFormation template for every release, or skips the test.
func UpstreamData(t testing.TB) string {
	t.Helper()
	return folder(t, "KARPENTER_RENDER_DATA")
}

// ControllerCases returns the folder of cases with the verdicts of Karpenter's controllers, or skips the test.
func ControllerCases(t testing.TB) string {
	t.Helper()
	return folder(t, "KARPENTER_RENDER_CONTROLLER_CASES")
}

// Glob returns the files that match a pattern, and fails the test if there are none.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	if err != nil || len(matches) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return matches
}

// Missing skips a test that lacks an input or a program. With CI=true it fails instead,
// so that a green run always means that everything ran.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("needs %s, and CI=true forbids a skip", what)
	}
	t.Skipf("needs %s", what)
}

func folder(t testing.TB, variable string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		Missing(t, variable+" to name a folder")
	}
	return dir
}

// Golden compares got with the file at path. Under -update it rewrites the file.
func Golden(t testing.TB, path string, got []byte) {
	t.Helper()
	if *update {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		t.Fatalf("%v; run the test with -update to write it", err)
	}
	if !bytes.Equal(want, got) {
		t.Errorf("%s differs; -update rewrites it\n%s", path, udiff.Unified("want", "got", string(want), string(got)))
	}
}
