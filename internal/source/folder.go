package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A folder is a place in a walk. Every command lists folders through it, so all skip the same files.
type folder struct {
	path  string
	rules ignores
}

// A child is an entry of a folder.
type child struct {
	fs.DirEntry
	path string
	// ignored says that git ignores the entry, and tracks nothing in it.
	ignored bool
	// rules are those of the folder that holds it.
	rules ignores
}

// folderAt starts a walk at a folder that was named, or that a link leads to.
func (o Options) folderAt(path string) folder {
	if o.Committed {
		return folder{path, ignores{off: true}}
	}
	return folder{path, inheritedIgnores(disk.Real(path))}
}

// list returns the entries in order of name, without .git.
func (f folder) list() ([]child, error) {
	entries, err := os.ReadDir(f.path)
	rules := f.rules
	if !rules.off && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		rules = repositoryIgnores(f.path)
	}
	if !rules.off && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		rules = rules.with(filepath.Join(f.path, ".gitignore"))
	}
	children := make([]child, 0, len(entries))
	for _, e := range entries {
		if name := e.Name(); name != ".git" {
			children = append(children, child{e, filepath.Join(f.path, name), rules.skips(name, e.IsDir()), rules})
		}
	}
	return children, err
}

// enter is for a child that is a folder, and not a link to one.
func (c child) enter() folder {
	return folder{c.path, c.rules.enter(c.Name())}
}

func (c child) isLink() bool { return c.Type()&fs.ModeSymlink != 0 }

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
