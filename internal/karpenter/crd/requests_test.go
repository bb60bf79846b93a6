package crd_test

import (
	"context"
	"crypto/sha256"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestRetryAfter(t *testing.T) {
	const now = "Mon, 02 Mar 2026 10:00:00 GMT"
	for name, c := range map[string]struct {
		header   string
		requests int32
		waits    []time.Duration
	}{
		"seconds":                {"1", 2, []time.Duration{time.Second}},
		"a date":                 {"Mon, 02 Mar 2026 10:00:01 GMT", 2, []time.Duration{time.Second}},
		"a date that has passed": {"Mon, 02 Mar 2026 09:00:00 GMT", 2, []time.Duration{0}},
		"neither":                {"soon", 2, nil},
		"past the timeout":       {"11", 1, nil},
		"a date past it":         {"Mon, 02 Mar 2026 10:30:00 GMT", 1, nil},
		"a huge number":          {"99999999999999999999999", 1, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			store := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if requests.Add(1) > 1 {
					mirror.ServeHTTP(w, r)
					return
				}
				w.Header().Set("Date", now)
				w.Header().Set("Retry-After", c.header)
				w.WriteHeader(http.StatusTooManyRequests)
			})
			var waits []time.Duration
			store.Waiting = func(wait time.Duration) { waits = append(waits, wait) }
			load := store.Loader(t.Context())
			_, err := load(future, storedDigest)
			if c.requests == 1 {
				wantError(t, err, "429", "asked for a wait of")
				_, err = load(release.MustParse("0.37.8"), "")
				wantError(t, err, "earlier in this run")
			} else {
				must(t, err)
			}
			if requests.Load() != c.requests || !slices.Equal(waits, c.waits) {
				t.Errorf("got %d requests and the waits %v, want %d and %v", requests.Load(), waits, c.requests, c.waits)
			}
		})
	}
}

func TestMaxWaitAllowsALongerPause(t *testing.T) {
	store := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var waited time.Duration
	store.MaxWait, store.Waiting = 5*time.Minute, func(wait time.Duration) {
		waited = wait
		cancel()
	}
	if _, err := store.Pull(ctx, future, "", store.CacheDir); err == nil || waited != 2*time.Minute {
		t.Errorf("began a wait of %s, and got %v", waited, err)
	}
}

func TestAPullSendsEachFileOnceAndResumes(t *testing.T) {
	source := testenv.CRDSource(t)
	var mutex sync.Mutex
	sent, budget := map[[sha256.Size]byte]int{}, 8
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		data, err := os.ReadFile(source + r.URL.Path)
		if budget--; budget < 0 || err != nil {
			w.Header().Set("Retry-After", "1800")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		sent[sha256.Sum256(data)]++
		_, _ = w.Write(data)
	}))
	defer server.Close()
	store, dir := crd.Store{Source: server.URL, CacheDir: t.TempDir()}, t.TempDir()
	failures := 0
	releases, err := release.Matching(">=1.9")
	must(t, err)
	for _, r := range releases {
		_, err := store.Pull(t.Context(), r, "", dir)
		if err != nil {
			failures++
			mutex.Lock()
			budget = 8
			mutex.Unlock()
			_, err = store.Pull(t.Context(), r, "", dir)
		}
		must(t, err)
		_, err = crd.Store{Source: dir, CacheDir: t.TempDir()}.Load(t.Context(), r, "")
		must(t, err)
	}
	for digest, times := range sent {
		if times > 1 {
			t.Errorf("the file with SHA-256 %x was sent %d times", digest, times)
		}
	}
	if t.Logf("%d files were sent", len(sent)); failures == 0 {
		t.Error("no pull was interrupted")
	}
}

func TestATrustedSource(t *testing.T) {
	newer, dir := release.MustParse("1.99.0"), t.TempDir()
	must(t, os.MkdirAll(path(dir, newer, ""), 0o700))
	for file, name := range map[string]string{
		poolsFile: "nodepools.karpenter.sh", "karpenter.sh_nodeclaims.yaml": "nodeclaims.karpenter.sh", "README.md": "",
		"karpenter.k8s.aws_ec2nodeclasses.yaml": "ec2nodeclasses.karpenter.k8s.aws", "karpenter.sh_warmpools.yaml": "warmpools.karpenter.sh",
	} {
		must(t, os.WriteFile(path(dir, newer, file), []byte("metadata:\n  name: "+name+"\n"), 0o600))
	}
	files := http.FileServer(http.Dir(dir))
	indexed := httptest.NewServer(files)
	defer indexed.Close()
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	}))
	defer plain.Close()
	wanted := map[string]int{dir: 4, indexed.URL: 4, plain.URL: 3}
	for source, want := range wanted {
		store := crd.Store{Source: source, CacheDir: t.TempDir(), Trust: true}
		got, err := store.Load(t.Context(), newer, "")
		if cached := contents(t, store.CacheDir); err != nil || len(got) != want || len(cached) > 0 {
			t.Errorf("%s: got %d files, want %d; %d are cached; %v", source, len(got), want, len(cached), err)
		}
	}

	_, err := crd.Store{Source: plain.URL, CacheDir: dir, Trust: true, Offline: true}.Load(t.Context(), newer, "")
	wantError(t, err, "--offline")
	_, err = crd.Store{Source: storedCache, CacheDir: t.TempDir(), Trust: true}.Load(t.Context(), future, "sha256:00")
	wantError(t, err, "digest mismatch")
	must(t, os.Remove(path(dir, newer, poolsFile)))
	for source := range wanted {
		_, err := crd.Store{Source: source, CacheDir: t.TempDir(), Trust: true}.Load(t.Context(), newer, "")
		wantError(t, err, poolsFile)
	}
}
