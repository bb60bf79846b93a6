package chart

import (
	"io/fs"
	"os"
	"path/filepath"
)

// confineTree checks dir and every link that Helm would follow from it.
func (o Options) confineTree(dir string) error {
	if o.Confine == nil {
		return nil
	}
	seen := map[string]bool{}
	var visit func(path string) error
	visit = func(path string) error {
		if err := o.Confine(path); err != nil {
			return err
		}
		target, err := filepath.EvalSymlinks(path)
		if err != nil || seen[target] {
			return nil //nolint:nilerr // A dangling link leads nowhere, and Helm says so if it matters.
		}
		seen[target] = true
		return filepath.WalkDir(target, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type()&fs.ModeSymlink != 0 {
				return visit(path)
			}
			return err
		})
	}
	return visit(dir)
}

// copyTree follows links, as Helm does when it loads a chart; os.CopyFS would
// copy them as links that no longer lead anywhere.
func copyTree(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		data, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, data, 0o600)
	}
	if !info.IsDir() || info.Name() == ".git" {
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := copyTree(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
