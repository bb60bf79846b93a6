// Package disk resolves links, and keeps reads inside a folder.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Real makes a path absolute and follows its links, as far as it exists.
func Real(path string) string {
	resolved, _ := resolve(path)
	return resolved
}

// resolve is not ok for a path that the system can open though its links cannot be followed here.
func resolve(path string) (resolved string, ok bool) {
	resolved, err := filepath.EvalSymlinks(path)
	switch parent := filepath.Dir(path); {
	case err != nil && parent == path:
		return path, false
	case err != nil:
		_, err := os.Stat(path)
		resolved, ok := resolve(parent)
		return filepath.Join(resolved, filepath.Base(path)), ok && err != nil
	case filepath.IsAbs(resolved):
		return resolved, true
	}
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	return filepath.Join(working, resolved), err == nil
}

// IsBelow reports whether a path is a folder or lies in it, by their names alone.
func IsBelow(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}

// A Root is a folder that no read may leave, by .. or by a link. The empty Root allows every path.
type Root string

// Holds reports whether a path leads to the inside. For one that does not exist, the part that does decides.
func (r Root) Holds(path string) bool {
	if r == "" {
		return true
	}
	resolved, ok := resolve(path)
	return ok && IsBelow(Real(string(r)), resolved)
}

// Open has the system keep the read inside, even if a link changes after Holds was asked.
func (r Root) Open(path string) (*os.File, error) {
	if r == "" {
		return os.Open(path)
	}
	root, below, err := r.enter(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Open(below)
}

// ReadFile reads a whole file, within the same bounds as Open.
func (r Root) ReadFile(path string) ([]byte, error) {
	if r == "" {
		return os.ReadFile(path)
	}
	root, below, err := r.enter(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(below)
}

// enter follows the links first, since os.Root refuses an absolute one wherever it leads.
func (r Root) enter(path string) (root *os.Root, below string, err error) {
	dir := Real(string(r))
	if below, err = filepath.Rel(dir, Real(path)); err != nil {
		return nil, "", &fs.PathError{Op: "open", Path: path, Err: err}
	}
	root, err = os.OpenRoot(dir)
	return root, below, err
}
