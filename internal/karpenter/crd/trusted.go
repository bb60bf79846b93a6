package crd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// mostFiles is some ten times the number of CRDs that a release has.
const mostFiles = 64

var (
	// fileName is how controller-gen names a CRD's file: <group>_<plural>.yaml.
	fileName = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]*)_([a-z0-9-]+)\.yaml$`)
	// link finds the files in the index page of a web server's folder.
	link = regexp.MustCompile(`(?i)href="(?:[^"]*/)?([^"/]+)"`)
)

// IsEssential reports whether no Karpenter runs without a CRD, so that a set that lacks it is incomplete.
func IsEssential(c release.CRD) bool {
	return slices.Contains([]string{"NodePool", "EC2NodeClass", "NodeClaim", "Provisioner", "AWSNodeTemplate", "Machine"}, c.Kind)
}

// trusted reads a release that has no digest as the source has it. Nothing vouches for a copy, so none is read or kept.
func (s Store) trusted(ctx context.Context, r release.Release) ([]File, error) {
	files, err := s.readAll(ctx, r)
	if err == nil {
		err = verify(r, "", files)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot get the CRDs of %s from the trusted source: %w; name a folder or mirror that has them with --crd-source",
			r, err)
	}
	return files, nil
}

// readAll reads the files that the source lists, and those that the nearest known release has.
func (s Store) readAll(ctx context.Context, r release.Release) ([]File, error) {
	if s.isRemote() && s.Offline {
		return nil, errors.New("--offline forbids a download")
	}
	ctx, cancel := s.withDeadline(ctx)
	defer cancel()
	names, err := s.list(ctx, r)
	if err != nil {
		return nil, err
	}
	essential := map[string]bool{}
	for _, c := range r.CRDs() {
		names, essential[c.File] = append(names, c.File), IsEssential(c)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !fileName.MatchString(name) })
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > mostFiles {
		return nil, fmt.Errorf("it lists more than %d files", mostFiles)
	}
	files := make([]File, len(names))
	var group errgroup.Group
	for i, name := range names {
		group.Go(func() error {
			data, err := s.read(ctx, folder(r)+name)
			if errors.Is(err, fs.ErrNotExist) && !essential[name] {
				return nil
			}
			apiGroup, plural, _ := strings.Cut(strings.TrimSuffix(name, ".yaml"), "_")
			files[i] = File{plural + "." + apiGroup, data}
			return err
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(files, func(f File) bool { return f.Name == "" }), err
}

// list names the files in a release's folder. A web server need not have an index page, and upstream's has none.
func (s Store) list(ctx context.Context, r release.Release) ([]string, error) {
	var names []string
	if !s.isRemote() {
		entries, err := os.ReadDir(filepath.Join(s.Source, folder(r)))
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names, err
	}
	page, err := s.fetch(ctx, folder(r))
	if refusal, refused := errors.AsType[statusError](err); refused && !refusal.isPassing() {
		return nil, nil
	}
	for _, match := range link.FindAllSubmatch(page, -1) {
		names = append(names, string(match[1]))
	}
	return names, err
}

func (s Store) read(ctx context.Context, path string) ([]byte, error) {
	if s.isRemote() {
		return s.fetch(ctx, path)
	}
	return readFile(filepath.Join(s.Source, path))
}
