package migrate

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// Write makes all the changes or none.
func Write(ctx context.Context, changes []Change) error {
	var all []journal.Change
	for _, c := range changes {
		all = append(all, journal.Change{Path: filepath.FromSlash(c.Path), Before: c.Before, After: c.After})
	}
	return journal.Write(ctx, all)
}

// reportUnfinished finds the folders that a stopped run has left half-written. Their files may look
// sound, and still lack a setting that was on its way from one to another.
func (j *job) reportUnfinished(groups []*overlay.Group) {
	dirs := map[string]bool{}
	for name := range j.files {
		if j.mayWrite(name) {
			dirs[path.Dir(name)] = true
		}
	}
	for _, g := range groups {
		for _, name := range g.Paths() {
			dirs[path.Dir(name)] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if journal.IsUnfinished(filepath.FromSlash(dir)) {
			j.Findings.Add(finding.Unfinished(path.Join(dir, journal.Name)))
		}
	}
}

// DiffRoot returns the folder to which a diff's paths are relative: the working folder if it holds
// every change, else the top of their repository, else the nearest folder that holds all the given paths.
func DiffRoot(paths []string, changes []Change) (string, error) {
	if !slices.ContainsFunc(changes, func(c Change) bool { return !filepath.IsLocal(c.Path) }) {
		return ".", nil
	}
	var root string
	for _, given := range paths {
		_, absolute, err := source.Locate(given)
		if err != nil {
			return "", err
		}
		if root == "" {
			root = absolute
		}
		for !isFolderOf(root, absolute) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	if top := repositoryOf(root); top != "" {
		root = top
	}
	relative, _, err := source.Locate(root)
	return relative, err
}

func isFolderOf(dir, name string) bool {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	inside, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(inside)
}

// PathBelow gives a path as seen from a folder. Both are relative to the working folder.
func PathBelow(dir, name string) (string, error) {
	_, working, err := source.Locate(".")
	if err != nil {
		return "", err
	}
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return name // on another drive
		}
		return filepath.Join(working, name)
	}
	below, err := filepath.Rel(absolute(dir), absolute(name))
	return filepath.ToSlash(below), err
}
