package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/plan"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A locator says where the base keeps a path. It gives "" for one that is new, and the path itself
// for one of which the base can say nothing.
type locator func(path string) string

// readBase reads the earlier state of the paths: from a folder or file if base names one, else from git.
func readBase(ctx context.Context, base string, paths []string, options source.Options) (*plan.Base, error) {
	if !exists(base) {
		return readGitBase(ctx, base, paths, options)
	}
	if ref := fullRef(ctx, base, paths); ref != "" {
		return nil, fmt.Errorf("%s is ambiguous: write --base ./%[1]s for the folder or file, or --base %s for the git ref", base, ref)
	}
	// A second checkout holds the same paths. Anything else is the counterpart of the paths itself.
	inCheckout := func(path string) string {
		if moved := filepath.Join(base, path); filepath.IsLocal(path) && exists(moved) {
			return moved
		}
		return ""
	}
	locate := inCheckout
	if len(relocated(paths, inCheckout)) == 0 {
		locate = func(path string) string {
			// Only the name tells a path that was removed from one that is mistyped.
			if isGone(path) && filepath.Base(path) != filepath.Base(base) {
				return ""
			}
			return base
		}
	}
	return readLocated(ctx, paths, options, locate, func(file string) string {
		for _, path := range paths {
			within, inside := relativeTo(path, file)
			if old := locate(path); inside && old != "" && exists(filepath.Join(old, within)) {
				return filepath.Join(old, within)
			}
		}
		return cmp.Or(inCheckout(file), file)
	})
}

// readLocated reads the base's form of the paths with its form of the values files, and notes what it lacks.
func readLocated(ctx context.Context, paths []string, options source.Options, locate, locateValues locator) (base *plan.Base, err error) {
	base = &plan.Base{}
	old := relocated(paths, locate)
	if len(old) > 0 {
		base.Gaps = valuesGaps(options.Chart.ValueFiles, locateValues)
	}
	options.Chart.ValueFiles = relocated(options.Chart.ValueFiles, locateValues)
	if base.Objects, base.Findings, err = readSide(ctx, old, options); err != nil {
		return nil, err
	}
	for _, path := range paths {
		objects := base.Objects
		switch at := locate(path); {
		case at == "" && isGone(path):
			return nil, fmt.Errorf("%s: no such file or directory, here or in the base", path)
		case at == "":
			objects = nil
		case len(paths) > 1:
			if at == path {
				base.Gaps.Add(finding.NotInBase.New("The path "+path+" is not in the base, so it is read as it is now on both sides, and no change to it is seen.",
					"Give --base a folder that holds the earlier form of every path."))
			}
			if objects, _, err = readSide(ctx, []string{at}, options); err != nil {
				return nil, err
			}
		}
		if !slices.ContainsFunc(objects, karpenter.IsKarpenter) {
			base.Empty = append(base.Empty, path)
		}
	}
	return base, nil
}

func valuesGaps(files []string, locate locator) (gaps finding.List) {
	for _, file := range files {
		switch locate(file) {
		case file:
			gaps.Add(finding.NotInBase.New("The values file "+file+" is not in the base, so it is read as it is now on both sides, and no change to it is seen.",
				"Give --base a git ref or the top of a second checkout that holds it. If it has not changed, allow not-in-base."))
		case "":
			gaps.Add(finding.NotInBase.New("The values file "+file+" is not in the base, so the base is rendered without it.",
				"If it was moved, render the base with its own values into a file, and give that as --base. If it is new, allow not-in-base."))
		}
	}
	return gaps
}

// readSide reads one side of a change. It need hold no chart, since the values may be for the other side's.
func readSide(ctx context.Context, paths []string, options source.Options) ([]*manifest.Object, finding.List, error) {
	objects, findings, err := source.Open(ctx, paths, options).Objects(ctx)
	if !errors.Is(err, source.ErrNoChart) || slices.Contains(paths, source.Stdin) {
		return objects, findings, err
	}
	options.Chart.ValueFiles, options.Chart.Set = nil, nil
	return source.Open(ctx, paths, options).Objects(ctx)
}

// relocated moves each path, and leaves out those for which move gives "".
func relocated(paths []string, move locator) []string {
	var moved []string
	for _, path := range paths {
		if to := move(path); to != "" {
			moved = append(moved, to)
		}
	}
	return moved
}

// isGone reports whether nothing is at a path, not even a broken link.
func isGone(path string) bool {
	_, err := os.Lstat(path)
	return path != source.Stdin && errors.Is(err, fs.ErrNotExist)
}

// withoutFilesUnder keeps an export or a base that lies in the manifests' folder from counting as manifests.
func withoutFilesUnder(objects []*manifest.Object, places ...string) []*manifest.Object {
	places = slices.DeleteFunc(places, func(place string) bool { return !exists(place) })
	under := map[string]bool{}
	for _, o := range objects {
		if _, known := under[o.File]; !known {
			under[o.File] = slices.ContainsFunc(places, func(place string) bool {
				_, inside := relativeTo(place, o.File)
				return inside
			})
		}
	}
	// If nothing else is left, the user has named the same manifests twice.
	if rest := slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return under[o.File] }); len(rest) > 0 {
		return rest
	}
	return objects
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// realPath is absolute and free of links, as far as that can be had.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func relativeTo(dir, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(realPath(dir), realPath(path))
	return relative, err == nil && filepath.IsLocal(relative)
}
