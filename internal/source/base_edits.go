package source

import (
	"os"
	"path/filepath"
	"slices"
)

// An Edited file is one that both sides of a change have, with different texts.
type Edited struct {
	// Path is its present name.
	Path, Before, After string
}

// maxEdited leaves out dumps and generated files.
const maxEdited = 1 << 20

// Edited compares the files with some names, whether or not they mention Karpenter. A git ref or a second checkout
// is compared whole, and any other folder with the path that it stands for.
func (b *Base) Edited(now *Workspace, matters func(name string) bool) []Edited {
	var edited []Edited
	for _, top := range b.tops() {
		old := b.Workspace.TreeAt(top)
		present := now.TreeAt(b.Counterpart(old.Top))
		for _, name := range b.mayDiffer(old) {
			if !matters(name) {
				continue
			}
			before, after := textToCompare(old, name), textToCompare(present, name)
			if before != after && before != "" && after != "" {
				edited = append(edited, Edited{present.Join(name), before, after})
			}
		}
	}
	return edited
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
