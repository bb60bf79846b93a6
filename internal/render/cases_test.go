package render_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// A case is a folder: config.yaml and input.yaml go in, and findings.txt comes out, with want.yaml
// unless the render fails. CRDs are upstream's, so want.yaml leaves them out.
func TestCases(t *testing.T) {
	for _, dir := range caseFolders(t) {
		t.Run(strings.TrimPrefix(dir, "testdata/"), func(t *testing.T) {
			t.Parallel()
			result := run(t, caseRequest(t, dir))
			findings := result.Findings.String()
			if !result.Release.Known() { // so that adding a release changes no case
				findings = strings.ReplaceAll(findings, release.Newest().String(), "<newest>")
			}
			testenv.Golden(t, filepath.Join(dir, "findings.txt"), []byte(findings))
			want := filepath.Join(dir, "want.yaml")
			if !result.Findings.Failed() {
				testenv.Golden(t, want, []byte(printed(t, slices.DeleteFunc(result.Objects, isEmittedCRD))))
			} else if _, err := os.Stat(want); !errors.Is(err, fs.ErrNotExist) || result.Objects != nil {
				t.Errorf("the render failed, but %s exists or objects came back", want)
			}
		})
	}
}

func isEmittedCRD(o *manifest.Object) bool {
	text, _ := o.YAML()
	return o.Root == nil && strings.Contains(text, "openAPIV3Schema")
}

func caseFolders(t *testing.T) []string {
	t.Helper()
	var dirs []string
	for _, pattern := range []string{"testdata/*/config.yaml", "testdata/*/*/config.yaml"} {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no cases match %s: %v", pattern, err)
		}
		for _, path := range paths {
			dirs = append(dirs, filepath.ToSlash(filepath.Dir(path)))
		}
	}
	return dirs
}

// caseRequest takes what a host would say from the config object's test/ annotations.
func caseRequest(t *testing.T, dir string) render.Request {
	t.Helper()
	settings := parseFile(t, filepath.Join(dir, "config.yaml"))
	return render.Request{
		Objects:        append(settings, parseFile(t, filepath.Join(dir, "input.yaml"))...),
		NotPruned:      settings[0].Annotation("test/pruned").Text() != "true",
		RewritesSource: settings[0].Annotation("test/rewrites-source").Text() == "true",
		WarningsHidden: settings[0].Annotation("test/unwatched").Text() == "true",
		APIVersions:    strings.Fields(strings.ReplaceAll(settings[0].Annotation("test/api-versions").Text(), ",", " ")),
	}
}

func parseFile(t *testing.T, path string) []*manifest.Object {
	t.Helper()
	return manifest.Parse(filepath.Base(path), readFile(t, path)).Objects
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// run renders with the local CRD source, and skips the test if it needs one and there is none.
func run(t *testing.T, request render.Request) render.Result {
	t.Helper()
	request.CRDs = func(r release.Release, digest string) ([]crd.File, error) {
		store := crd.Store{Offline: true, CacheDir: filepath.Join(os.DevNull, "none")}
		if r.Known() && !crd.IsBuiltIn(r) {
			store.Source = testenv.CRDSource(t)
		}
		return store.Load(t.Context(), r, digest)
	}
	result, err := render.Run(request)
	if err != nil && !errors.Is(err, render.ErrNoCRDs) {
		t.Fatal(err)
	}
	return result
}

// renderText renders a stream with options given as name, value, name, value.
func renderText(t *testing.T, text string, options ...string) render.Result {
	t.Helper()
	return run(t, render.Request{Objects: manifest.Parse("input.yaml", []byte(text)).Objects, Overrides: layer(options...), NotPruned: true})
}

func layer(options ...string) config.Layer {
	var l config.Layer
	for pair := range slices.Chunk(options, 2) {
		l = l.With(pair[0], pair[1])
	}
	return l
}

func printed(t *testing.T, objects []*manifest.Object) string {
	t.Helper()
	stream, err := manifest.Print(objects)
	if err != nil {
		t.Fatal(err)
	}
	return string(stream)
}
