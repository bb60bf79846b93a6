package migrate

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/source"
)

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
