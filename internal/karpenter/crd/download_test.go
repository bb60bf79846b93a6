package crd_test

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
)

var mirror = http.FileServer(http.Dir(storedCache))

// serve returns a store whose source is a loopback server. The handler answers for the NodePool
// file only, so that each fault comes among good answers.
func serve(t *testing.T, handler http.HandlerFunc) crd.Store {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, poolsFile) {
			handler(w, r)
			return
		}
		mirror.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return crd.Store{Source: server.URL + "/", CacheDir: t.TempDir()}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func body(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) }
}

func cutBody(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Length", "1000")
	body("metadata:")(w, r)
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func wantFullCache(t *testing.T, store crd.Store) {
	t.Helper()
	if diff := cmp.Diff(contents(t, storedCache), contents(t, store.CacheDir)); diff != "" {
		t.Error(diff)
	}
}

func TestDownloadFaults(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		timeout time.Duration
		want    string
	}{
		"404":          {handler: status(http.StatusNotFound), want: "404 Not Found"},
		"429":          {handler: status(http.StatusTooManyRequests), want: "429 Too Many Requests"},
		"503":          {handler: status(http.StatusServiceUnavailable), want: "503 Service Unavailable"},
		"cut body":     {handler: cutBody, want: "unexpected EOF"},
		"no answer":    {handler: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, want: "EOF"},
		"wrong digest": {handler: body("metadata:\n  name: nodepools.karpenter.sh\n"), want: "digest mismatch"},
		"huge body":    {handler: body(strings.Repeat("#", 5<<20)), want: "larger than 4 MiB"},
		"stall": {
			handler: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
			timeout: 200 * time.Millisecond, want: "within 200ms",
		},
		"stall in the body": {
			handler: func(w http.ResponseWriter, r *http.Request) {
				cutBody(w, r)
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			},
			timeout: 200 * time.Millisecond, want: "within 200ms",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := serve(t, c.handler)
			store.Timeout = c.timeout
			store.Source = strings.Replace(store.Source, "//", "//user:secret@", 1)
			files, err := store.Load(t.Context(), future, storedDigest)
			wantError(t, err, c.want, "--crd-source")
			if err == nil || strings.Contains(err.Error(), "secret") || errors.Is(err, crd.ErrDigest) != (name == "wrong digest") {
				t.Errorf("got %v", err)
			}
			if left := contents(t, store.CacheDir); files != nil || len(left) > 0 {
				t.Errorf("got %d files, and the cache holds %v", len(files), left)
			}
		})
	}
}

func TestPassingFaultIsRetried(t *testing.T) {
	answers := make(chan http.HandlerFunc, 3)
	answers <- status(http.StatusTooManyRequests)
	answers <- cutBody
	answers <- mirror.ServeHTTP
	store := serve(t, func(w http.ResponseWriter, r *http.Request) { (<-answers)(w, r) })
	mustLoad(t, store)
	wantFullCache(t, store)
}

func TestFirstPullRefusesASignInPage(t *testing.T) {
	store := serve(t, body("<html>Sign in</html>"))
	_, err := store.Pull(t.Context(), future, "", store.CacheDir)
	wantError(t, err, "does not hold that CRD")
}

func TestNoRequestWhenOfflineOrCached(t *testing.T) {
	store := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") })
	store.Offline = true
	_, err := store.Load(t.Context(), future, storedDigest)
	wantError(t, err, "--offline")

	store.Offline, store.CacheDir = false, storedCache
	mustLoad(t, store)
}

func TestCorruptCacheIsMended(t *testing.T) {
	store := serve(t, mirror.ServeHTTP)
	mustLoad(t, store)
	must(t, os.Truncate(path(store.CacheDir, future, poolsFile), 70))

	_, err := crd.Store{Offline: true, CacheDir: store.CacheDir}.Load(t.Context(), future, storedDigest)
	wantError(t, err, "crds pull")
	mustLoad(t, store)
	wantFullCache(t, store)
}

func TestUnusableCacheIsNotFatal(t *testing.T) {
	store := serve(t, mirror.ServeHTTP)
	must(t, os.Chmod(store.CacheDir, 0o500))
	mustLoad(t, store)

	// Modes do not stop root, but a file in the folder's place does.
	store.CacheDir = path(storedCache, future, poolsFile)
	mustLoad(t, store)
	_, err := store.Pull(t.Context(), future, storedDigest, store.CacheDir)
	wantError(t, err, "save the CRDs")

	t.Setenv("HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	store.CacheDir = ""
	mustLoad(t, store)
}

func TestTwentyAtOnce(t *testing.T) {
	store := serve(t, mirror.ServeHTTP)
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() { mustLoad(t, store) })
	}
	group.Wait()
	wantFullCache(t, store)
}
