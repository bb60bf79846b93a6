// Package crd finds, checks, caches and adapts the CustomResourceDefinitions of a Karpenter release.
//
// The bytes are always upstream's. They come from the first of these places that has the right
// ones: the release built into the binary, a crds folder beside it, the cache, and the CRD source.
// The last three share one layout, v<X.Y.Z>/pkg/apis/crds/<file>, so each can stand in for another.
package crd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A File is one of upstream's CRD files.
type File struct {
	Name string // the object's name, such as nodepools.karpenter.sh
	Data []byte
}

// A Store gives the CRDs of any release. Its zero value downloads from upstream and uses the user's cache.
type Store struct {
	Source   string        // a folder or base URL; DefaultSource if empty
	CacheDir string        // a folder under the user's cache folder if empty
	Offline  bool          // forbids the network, but not a Source that is a folder
	Timeout  time.Duration // for one release's download, retries included; DefaultTimeout if zero
	// MaxWait is the time that one release's download may spend, beyond Timeout, on a server's Retry-After.
	MaxWait time.Duration
	// Waiting, if set, is told of each such pause. Calls may come at once.
	Waiting func(time.Duration)
	// Trust takes a release that has no digest as Source has it.
	Trust bool
}

// Load returns the CRDs of r, checked against their known digests. A release newer than this build knows is
// checked against digest instead, which Pull gives, or else needs Trust; for any other, digest is not used.
func (s Store) Load(ctx context.Context, r release.Release, digest string) ([]File, error) {
	if !r.Known() && digest == "" {
		if s.Trust {
			return s.trusted(ctx, r)
		}
		return nil, fmt.Errorf("%w: %s is newer than this build knows; have the administrator set --trust-crd-source, "+
			"or run `karpenter-render crds pull --version %s` and set crdDigest to what it prints",
			ErrUnpinned, r, r)
	}
	if files := s.atHand(r, digest); files != nil {
		return files, nil
	}
	cache, _ := s.Cache() // without one, nothing is kept
	files, err := s.fromSource(ctx, r, digest, cache)
	if err != nil {
		return nil, err
	}
	if cache != "" && s.isRemote() {
		_ = save(cache, r, files) // a cache that cannot be written costs only another download
	}
	return files, nil
}

// Pull copies the CRDs of r into dir, which is then a CRD source, and returns their digest.
// Without a digest, a release newer than this build knows is taken as the source has it.
func (s Store) Pull(ctx context.Context, r release.Release, digest, dir string) (string, error) {
	var files []File
	if r.Known() || digest != "" {
		files = s.atHand(r, digest, dir)
	}
	if files == nil {
		var err error
		if files, err = s.fromSource(ctx, r, digest, dir); err != nil {
			return "", err
		}
	}
	if err := save(dir, r, files); err != nil {
		return "", fmt.Errorf("save the CRDs of %s: %w", r, err)
	}
	return Digest(files), nil
}

// Cache returns the folder that holds downloaded CRDs.
func (s Store) Cache() (string, error) {
	if s.CacheDir != "" {
		return s.CacheDir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a cache folder (--cache-dir names one): %w", err)
	}
	return filepath.Join(dir, "karpenter-render"), nil
}

// atHand returns the CRDs from the first place short of the source that has them intact, or nil.
func (s Store) atHand(r release.Release, digest string, more ...string) []File {
	if files := builtIn(r); verify(r, digest, files) == nil {
		return files
	}
	for _, dir := range s.folders(more...) {
		if files, err := readFolder(dir, r); err == nil && verify(r, digest, files) == nil {
			return files
		}
	}
	return nil
}

// folders are the given ones, then the one beside the binary and the cache.
func (s Store) folders(first ...string) []string {
	dirs := slices.DeleteFunc(slices.Clone(first), func(dir string) bool { return dir == "" })
	if dir, err := besideExecutable(); err == nil {
		dirs = append(dirs, dir)
	}
	if dir, err := s.Cache(); err == nil && !slices.Contains(dirs, dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func (s Store) fromSource(ctx context.Context, r release.Release, digest, keep string) ([]File, error) {
	var files []File
	var err error
	if s.isRemote() {
		files, err = s.download(ctx, r, keep)
	} else {
		files, err = readFolder(s.Source, r)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot get the CRDs of %s: %w; name a folder or mirror that has them with --crd-source, "+
			"or fill the cache with `karpenter-render crds pull --version %s` where there is a network", r, err, r)
	}
	if err := verify(r, digest, files); err != nil {
		return nil, fmt.Errorf("the CRDs of %s from %s are refused: %w; "+
			"restore upstream's files byte for byte, or name another source with --crd-source",
			r, s.sourceName(), err)
	}
	return files, nil
}

func (s Store) isRemote() bool {
	return s.Source == "" || strings.HasPrefix(s.Source, "https://") || strings.HasPrefix(s.Source, "http://")
}

// besideExecutable is where release archives and images keep every release's CRDs.
// Package managers link to the binary from elsewhere, so links are followed.
func besideExecutable() (string, error) {
	exe, err := os.Executable()
	if err != nil {
		return "", err
	}
	exe, err = filepath.EvalSymlinks(exe)
	return filepath.Join(filepath.Dir(exe), "crds"), err
}

// location is a file's path in a CRD source.
func location(r release.Release, c release.CRD) string {
	return folder(r) + c.File
}

func folder(r release.Release) string { return "v" + r.String() + "/pkg/apis/crds/" }

func readFolder(dir string, r release.Release) ([]File, error) {
	var files []File
	for _, c := range r.CRDs() {
		data, err := readFile(filepath.Join(filepath.Clean(dir), location(r, c)))
		if err != nil {
			return nil, err
		}
		files = append(files, File{c.Name, data})
	}
	return files, nil
}

// readFile holds a file on disk to the limit of a download.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// save renames each file into place, so that renders sharing a cache never see half of one.
// All may read the result, since images run as another user than the one that built them.
func save(dir string, r release.Release, files []File) error {
	for i, c := range r.CRDs() {
		if err := saveFile(filepath.Join(dir, location(r, c)), files[i].Data); err != nil {
			return err
		}
	}
	return nil
}

func saveFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, data, 0o644)
}
