package source

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// With returns the workspace as it will be once some files are written. Nil bytes are a deleted file.
// Files, Kustomizations and the builds of kustomizations see the changes. Charts and plain folders are built as they are saved.
func (w *Workspace) With(changed map[string][]byte) *Workspace {
	next := changedDisk{FileSystem: filesys.MakeFsOnDisk(), changed: map[string][]byte{}}
	if previous, ok := w.options.Build.FS.(changedDisk); ok {
		maps.Copy(next.changed, previous.changed)
	}
	changed = maps.Clone(changed)
	for name, data := range changed {
		next.changed[disk.Real(name)] = data
	}
	options := w.options
	options.Build.FS = next
	return newWorkspace(w.paths, options, func() (walked, error) {
		before, err := w.files()
		after := walked{findings: before.findings, archives: before.archives}
		for _, f := range before.files {
			if _, isChanged := changed[f.Path]; !isChanged {
				after.files = append(after.files, f)
			}
		}
		for name, data := range changed {
			if data != nil {
				after.files = append(after.files, newFile(name, data))
			}
		}
		slices.SortFunc(after.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
		return after, err
	})
}

// A changedDisk is the disk as it will be once some files are written.
type changedDisk struct {
	filesys.FileSystem
	// changed is by real path, with nil for a file that is deleted.
	changed map[string][]byte
}

func (d changedDisk) ReadFile(name string) ([]byte, error) {
	data, changed := d.changed[disk.Real(name)]
	switch {
	case !changed:
		return d.FileSystem.ReadFile(name)
	case data == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return data, nil
}

func (d changedDisk) Exists(name string) bool {
	if data, changed := d.changed[disk.Real(name)]; changed {
		return data != nil
	}
	return d.FileSystem.Exists(name)
}

func (d changedDisk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	if resolved := disk.Real(name); d.changed[resolved] != nil {
		return filesys.ConfirmedDir(filepath.Dir(resolved)), filepath.Base(resolved), nil
	}
	return d.FileSystem.CleanedAbs(name)
}
