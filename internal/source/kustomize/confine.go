package kustomize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const insideFix = "Use only files of this repository."

// confine allows the repository, and this build's clones of remote bases.
func (v *view) confine(path string) error {
	if v.Root == "" {
		return nil
	}
	if tree, _ := v.locate(path); tree != "" {
		return nil
	}
	return v.fail(refusal(finding.Position{File: File(v.FileSystem, v.dir)},
		fmt.Sprintf("The path %s leads outside the repository.", v.display(path)), insideFix))
}

// locate returns the repository or clone that a path leads into, if any, and the path from there.
func (v *view) locate(path string) (tree, below string) {
	resolved := v.resolve(path)
	for _, tree := range slices.Concat([]string{v.Root}, v.clones) {
		if below, err := filepath.Rel(tree, resolved); err == nil && filepath.IsLocal(below) {
			return tree, below
		}
	}
	return "", ""
}

// readConfined has the system keep the read inside. Links are resolved first, since os.Root refuses
// an absolute one wherever it leads.
func (v *view) readConfined(path string) ([]byte, error) {
	tree, below := v.locate(path)
	root, err := os.OpenRoot(tree)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(below)
}

// noteClone takes a folder that kustomize asks about. Each path that a kustomization names has been
// confined by then, so a temporary folder can only be one that kustomize made itself.
func (v *view) noteClone(path string) {
	if v.Root == "" || !v.hasRemote {
		return
	}
	temporary := v.resolve(os.TempDir())
	below, err := filepath.Rel(temporary, path)
	name, _, _ := strings.Cut(below, string(filepath.Separator))
	if clone := filepath.Join(temporary, name); err == nil && strings.HasPrefix(name, "kustomize-") && !slices.Contains(v.clones, clone) {
		v.clones = append(v.clones, clone)
	}
}
