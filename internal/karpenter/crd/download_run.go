package crd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// Loader returns Load for one run, which may need several releases. Once the source has stalled or asked
// for too long a wait, it is not asked again, so the run waits out the timeout only once.
func (s Store) Loader(ctx context.Context) func(r release.Release, digest string) ([]File, error) {
	var mutex sync.Mutex
	var gaveUp error
	load := func(r release.Release, digest string) ([]File, error) {
		store := s
		store.Offline = s.Offline || gaveUp != nil
		files, err := store.Load(ctx, r, digest)
		if gaveUp != nil && err != nil && !errors.Is(err, ErrUnpinned) {
			return nil, fmt.Errorf("cannot get the CRDs of %s: %s gave %w earlier in this run; "+
				"name a folder or mirror that has them with --crd-source",
				r, s.sourceName(), gaveUp)
		}
		for _, cause := range []error{errStalled, errBusy} {
			if errors.Is(err, cause) {
				gaveUp = cause
			}
		}
		return files, s.WithoutPassword(err)
	}
	type request struct {
		release release.Release
		digest  string
	}
	loaded := map[request]func() ([]File, error){}
	return func(r release.Release, digest string) ([]File, error) {
		mutex.Lock()
		defer mutex.Unlock()
		key := request{r, digest}
		if loaded[key] == nil {
			loaded[key] = sync.OnceValues(func() ([]File, error) { return load(r, digest) })
		}
		return loaded[key]()
	}
}

// WithoutPassword replaces an error that would quote credentials as part of a file's name.
// That is what becomes of a URL whose scheme is missing or mistyped, since it is read as a folder.
func (s Store) WithoutPassword(err error) error {
	userinfo, _, hasAt := strings.Cut(s.Source, "@")
	var unread *fs.PathError
	if s.isRemote() || !hasAt || !strings.Contains(userinfo, ":") || !errors.As(err, &unread) {
		return err
	}
	return errors.New("the CRD source is not a folder that has the release's CRDs, and a URL has to start with https:// or http://")
}
