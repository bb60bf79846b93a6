package kustomize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

const insideFix = "Use only files of this repository."

// confine allows the repository, and this build's clones of remote bases.
func (v *view) confine(path string) error {
	if v.Root == "" {
		return nil
	}
	if v.rootOf(path) != "" {
		return nil
	}
	return v.fail(refusal(finding.Position{File: File(v.FileSystem, v.dir)},
		fmt.Sprintf("The path %s leads outside the repository.", v.display(path)), insideFix))
}

// rootOf returns the repository or clone that a path leads into, or "".
func (v *view) rootOf(path string) disk.Root {
	for _, dir := range slices.Concat([]string{v.Root}, v.clones) {
		if root := disk.Root(dir); root.Holds(path) {
			return root
		}
	}
	return ""
}

// noteClone takes a folder that kustomize asks about. Each path that a kustomization names has been
// confined by then, so a temporary folder can only be one that kustomize made itself.
func (v *view) noteClone(path string) {
	if v.Root == "" || !v.hasRemote {
		return
	}
	temporary := disk.Real(os.TempDir())
	below, err := filepath.Rel(temporary, path)
	name, _, _ := strings.Cut(below, string(filepath.Separator))
	if clone := filepath.Join(temporary, name); err == nil && strings.HasPrefix(name, "kustomize-") && !slices.Contains(v.clones, clone) {
		v.clones = append(v.clones, clone)
	}
}
