package packaging_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

func TestGoReleaserAcceptsTheConfiguration(t *testing.T) {
	// It reads the release's repository from a git remote, which this checkout need not have. It does not contact it.
	in := harness.Command{Dir: t.TempDir()}
	in.Run(t, "sh", "-ec", "git init -q && git remote add origin https://127.0.0.1:1/example/karpenter-render.git").OK(t)
	in.Run(t, "goreleaser", "check", harness.Root(".goreleaser.yaml")).OK(t)
}

func TestSnapshot(t *testing.T) {
	dist := snapshot(t)
	harness.Command{Dir: dist}.Run(t, "sha256sum", "--check", "checksums.txt").OK(t)
	dir := unpack(t, dist, "karpenter-render")

	// A link, as a package manager makes one, and nowhere else to find CRDs.
	link := filepath.Join(t.TempDir(), "karpenter-render")
	if err := os.Symlink(filepath.Join(dir, "karpenter-render"), link); err != nil {
		t.Fatal(err)
	}
	alone := harness.Command{Dir: t.TempDir(), Stdin: alphaPools(t), Env: []string{
		"KARPENTER_RENDER_OFFLINE=true", "KARPENTER_RENDER_CRD_SOURCE=", "KARPENTER_RENDER_CACHE_DIR=" + t.TempDir(),
	}}

	t.Run("renders offline", func(t *testing.T) {
		rendered := alone.Run(t, link, "render", "-", "--version=0.37.8", "--webhook-service=karpenter", "--webhook-namespace=karpenter")
		expectRender(t, harness.Parse(t, rendered.OK(t)))
	})
	t.Run("holds every release", func(t *testing.T) {
		alone.Run(t, link, "crds", "pull", "--all").OK(t)
	})
	t.Run("knows its version", func(t *testing.T) {
		expectContains(t, alone.Run(t, link, "version").OK(t), "karpenter-render "+snapshotTag+" ")
	})
	t.Run("holds the other files", func(t *testing.T) {
		for file, want := range map[string]string{
			"LICENSE":                           "Apache License",
			"crds/LICENSE":                      "Apache License",
			"crds/NOTICE":                       "Amazon.com",
			"completions/karpenter-render.bash": "__start_karpenter-render",
			"completions/_karpenter-render":     "#compdef karpenter-render",
			"completions/karpenter-render.fish": "complete -c karpenter-render",
			"completions/karpenter-render.ps1":  "Register-ArgumentCompleter",
			"helm-plugin/plugin.yaml":           "type: postrenderer/v1",
		} {
			expectContains(t, harness.ReadFile(t, dir, file), want)
		}
	})
	t.Run("has the preview", func(t *testing.T) {
		preview := filepath.Join(unpack(t, dist, "karpenter-render-preview"), "karpenter-render-preview")
		expectContains(t, harness.Command{}.Run(t, preview, "--help").OK(t), "--server")
	})
}

const snapshotTag = "v1.2.3"

// snapshot runs GoReleaser for this platform alone, and returns the folder of archives.
func snapshot(t *testing.T) string {
	t.Helper()
	harness.CRDSource(t)
	dist := filepath.Join(t.TempDir(), "dist")
	// GoReleaser archives only files of the checkout. A new folder keeps an earlier run's from hiding a gap.
	// The dot hides it from `go test ./...`, which the README's test runs meanwhile, and which fails when a folder vanishes.
	bundle := "bin/.bundle-" + rand.Text()
	t.Cleanup(func() { os.RemoveAll(harness.Root(bundle)) })
	narrowed := harness.Command{Env: []string{
		"DIST=" + dist, "TARGET=" + runtime.GOOS + "_" + runtime.GOARCH, "VERSION=" + snapshotTag[1:],
	}}.Run(t, "yq", `.dist = strenv(DIST) | .builds[].targets = [strenv(TARGET)] | .snapshot.version_template = strenv(VERSION)`,
		harness.Root(".goreleaser.yaml")).OK(t)
	config := harness.Tree{"config.yaml": strings.ReplaceAll(narrowed, "bin/bundle", bundle)}.Write(t)
	harness.Command{Dir: harness.Root()}.Run(t, "goreleaser", "release", "--snapshot", "--skip=sign", "--timeout=15m",
		"--config", filepath.Join(config, "config.yaml")).OK(t)
	return dist
}

func unpack(t *testing.T, dist, name string) string {
	t.Helper()
	dir := t.TempDir()
	harness.Command{Dir: dir}.Run(t, "tar", "-xzf", harness.Glob(t, dist, name+"_*.tar.gz")[0]).OK(t)
	return dir
}
