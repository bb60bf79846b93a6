package crd_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// testdata/cache was written for this release, which is not a known one and so can have files
// of our own. The digest is that of sha256sum's output for them, listed under their objects' names.
const (
	storedCache  = "testdata/cache"
	storedDigest = "sha256:e0ba2171e113706b123865720fa0d3903e9feb26808bcb7e14e92caff73879a8"
	poolsFile    = "karpenter.sh_nodepools.yaml"
)

var future = release.MustParse("0.37.99")

func path(dir string, r release.Release, file string) string {
	return filepath.Join(dir, "v"+r.String(), "pkg", "apis", "crds", file)
}

func read(t *testing.T, dir string, r release.Release, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(path(dir, r, file))
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("want an error with %q, got %v", word, err)
		}
	}
}

func mustLoad(t *testing.T, store crd.Store) {
	t.Helper()
	files, err := store.Load(t.Context(), future, storedDigest)
	if err != nil || len(files) != 3 || string(files[2].Data) != string(read(t, storedCache, future, poolsFile)) {
		t.Errorf("got %s, %v", files, err)
	}
}

func TestBuiltInReleaseNeedsNothing(t *testing.T) {
	files, err := crd.Store{Offline: true, CacheDir: t.TempDir()}.Load(t.Context(), release.MustParse("1.14.1"), "")
	if err != nil || len(files) != 5 {
		t.Errorf("got %d files, %v", len(files), err)
	}
}

func TestStoredCacheStaysReadable(t *testing.T) {
	mustLoad(t, crd.Store{Offline: true, CacheDir: storedCache})
}

func TestOfflineStillReadsAFolder(t *testing.T) {
	mustLoad(t, crd.Store{Offline: true, Source: storedCache, CacheDir: t.TempDir()})
}

func TestErrorsNameTheWaysOut(t *testing.T) {
	r := release.MustParse("0.37.8")
	_, err := crd.Store{Offline: true, CacheDir: t.TempDir()}.Load(t.Context(), r, "")
	wantError(t, err, "--offline", "--crd-source", "crds pull --version 0.37.8")
	_, err = crd.Store{Source: "testdata/none", CacheDir: t.TempDir()}.Load(t.Context(), r, "")
	wantError(t, err, "none", "--crd-source")
}

func TestNewerReleaseMustBePinned(t *testing.T) {
	store := crd.Store{Source: storedCache, CacheDir: t.TempDir()}
	if _, err := store.Load(t.Context(), future, ""); !errors.Is(err, crd.ErrUnpinned) {
		t.Errorf("without a digest: %v", err)
	}
	if digest, err := store.Pull(t.Context(), future, "", store.CacheDir); digest != storedDigest || err != nil {
		t.Errorf("Pull gives %s, %v", digest, err)
	}
	if _, err := store.Load(t.Context(), future, "sha256:"+strings.Repeat("0", 64)); !errors.Is(err, crd.ErrDigest) {
		t.Errorf("with a wrong digest: %v", err)
	}
	mustLoad(t, crd.Store{Offline: true, CacheDir: store.CacheDir})
}

func TestChangedFileIsRefused(t *testing.T) {
	r, copied := release.MustParse("0.37.8"), t.TempDir()
	_, err := crd.Store{Source: testenv.CRDSource(t), CacheDir: t.TempDir()}.Pull(t.Context(), r, "", copied)
	must(t, err)
	store := crd.Store{Source: copied, CacheDir: t.TempDir()}
	_, err = store.Load(t.Context(), r, "")
	must(t, err)

	must(t, os.WriteFile(path(copied, r, poolsFile), append(read(t, copied, r, poolsFile), '\n'), 0o600))
	files, err := store.Load(t.Context(), r, "")
	if !errors.Is(err, crd.ErrDigest) || files != nil {
		t.Errorf("got %d files, %v", len(files), err)
	}
	wantError(t, err, poolsFile)
}

// The test runs a copy of its own binary, through a link, with a crds folder beside the copy.
func TestFolderBesideTheExecutable(t *testing.T) {
	if os.Getenv("CRD_TEST_COPY") != "" {
		mustLoad(t, crd.Store{Offline: true, CacheDir: t.TempDir()})
		return
	}
	self, err := os.Executable()
	must(t, err)
	binary, err := os.ReadFile(self)
	must(t, err)
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(t, os.WriteFile(filepath.Join(dir, "copy"), binary, 0o700))
	must(t, os.CopyFS(filepath.Join(dir, "crds"), os.DirFS(storedCache)))
	must(t, os.Symlink(filepath.Join(dir, "copy"), link))

	run := exec.CommandContext(t.Context(), link, "-test.v", "-test.run=^"+t.Name()+"$")
	run.Env = append(os.Environ(), "CRD_TEST_COPY=1")
	if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAFileOnDiskHasTheLimitOfADownload(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(storedCache)))
	must(t, os.Truncate(path(dir, future, poolsFile), 4<<20+1))
	_, err := crd.Store{Offline: true, Source: dir, CacheDir: t.TempDir()}.Load(t.Context(), future, storedDigest)
	wantError(t, err, poolsFile, "larger than 4 MiB")
	mustLoad(t, crd.Store{Offline: true, Source: storedCache, CacheDir: dir})
}
