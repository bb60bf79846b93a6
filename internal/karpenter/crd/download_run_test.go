package crd_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func TestAStalledSourceIsNotAskedAgain(t *testing.T) {
	var asked sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked.Store(strings.Split(r.URL.Path, "/")[1], true)
		<-r.Context().Done()
	}))
	defer server.Close()
	source := strings.Replace(server.URL, "//", "//user:secret@", 1)
	load := crd.Store{Source: source, CacheDir: t.TempDir(), Timeout: 100 * time.Millisecond}.Loader(t.Context())
	for _, version := range []string{"0.32.10", "0.37.8", "1.0.14"} {
		_, err := load(release.MustParse(version), "")
		if err == nil || !strings.Contains(err.Error(), "no complete answer") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", version, err)
		}
	}
	for version := range asked.Range {
		if version != "v0.32.10" {
			t.Errorf("the source was asked for %s", version)
		}
	}
	if _, err := load(release.MustParse("1.14.1"), ""); err != nil {
		t.Errorf("the built-in release needs no source: %v", err)
	}
}

func TestAMissingReleaseDoesNotRuleOutTheSource(t *testing.T) {
	load := serve(t, mirror.ServeHTTP).Loader(t.Context())
	_, err := load(release.MustParse("0.37.8"), "")
	wantError(t, err, "404")
	if _, err := load(future, storedDigest); err != nil {
		t.Error(err)
	}
}
