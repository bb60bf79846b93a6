package source

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// An Edited file has different texts on the two sides of a change. The text is empty on a side that lacks it.
type Edited struct {
	// Path is its name in the work tree.
	Path, Before, After string
	// IsInNewFolder says that the base lacks its folder too.
	IsInNewFolder bool
}

// maxEdited leaves out dumps and generated files.
const maxEdited = 1 << 20

// Edited compares the base's files with some names, whether or not they mention Karpenter. A git ref or a second checkout
// is compared whole, and any other folder with the path that it stands for.
func (b *Base) Edited(now *Workspace, matters func(name string) bool) []Edited {
	var edited []Edited
	for old, present := range b.trees(now) {
		for _, name := range b.mayDiffer(old) {
			if !matters(name) {
				continue
			}
			if before, after := textToCompare(old, name), textToCompare(present, name); before != after && before != "" {
				edited = append(edited, Edited{Path: present.Join(name), Before: before, After: after})
			}
		}
	}
	return edited
}

// Added is Edited for the files that the base lacks, whether or not git tracks them yet.
func (b *Base) Added(now *Workspace, matters func(name string) bool) []Edited {
	var added []Edited
	for old, present := range b.trees(now) {
		for _, file := range present.List(present.Top) {
			if name := present.Relative(file); matters(name) && !old.Exists(old.Join(name)) {
				added = append(added, Edited{Path: file, After: textToCompare(present, name), IsInNewFolder: !old.Exists(old.Join(path.Dir(name)))})
			}
		}
	}
	return added
}

// trees yields each folder of the base with the one that it is compared with.
func (b *Base) trees(now *Workspace) iter.Seq2[Tree, Tree] {
	return func(yield func(old, present Tree) bool) {
		for _, top := range b.tops() {
			if old := b.Workspace.TreeAt(top); !yield(old, now.TreeAt(b.Counterpart(old.Top))) {
				return
			}
		}
	}
}

func (b *Base) tops() []string {
	if whole := b.Workspace.options.linkBound; whole != "" {
		return []string{whole}
	}
	var tops []string
	for _, path := range b.paths {
		if info, err := os.Stat(b.places[path]); err == nil && info.IsDir() && !slices.Contains(tops, b.places[path]) {
			tops = append(tops, b.places[path])
		}
	}
	return tops
}

// mayDiffer gives names from the top of the tree.
func (b *Base) mayDiffer(old Tree) []string {
	if b.checkout != "" {
		return b.differing
	}
	names := old.List(old.Top)
	for i, name := range names {
		names[i] = old.Relative(name)
	}
	return names
}

func textToCompare(t Tree, name string) string {
	if info, err := os.Lstat(filepath.FromSlash(t.Join(name))); err != nil || !info.Mode().IsRegular() || info.Size() > maxEdited {
		return ""
	}
	text, _ := t.Read(t.Join(name)) // the walk reports a file that cannot be read
	return text
}
