package migrate

import (
	"io/fs"
	"path/filepath"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

func (j *job) build(l *overlay.Layer, changed map[string][]byte) overlay.Build {
	disk := changedDisk{FileSystem: filesys.MakeFsOnDisk(), changed: map[string][]byte{}}
	for name, data := range changed {
		disk.changed[disk.absolute(name)] = data
	}
	objects, err := kustomize.Kustomization(filepath.FromSlash(l.Dir), kustomize.Options{
		FS: disk, Unrestricted: j.migrator.Unrestricted, Helm: j.migrator.Helm, Offline: j.migrator.Offline,
	})
	return overlay.Build{Objects: objects, Err: err}
}

// A changedDisk is the disk as it will be once some files are written.
type changedDisk struct {
	filesys.FileSystem
	// changed is by absolute path, with nil for a file that is deleted.
	changed map[string][]byte
}

// absolute follows the links to a file's folder. The file itself may not exist yet.
func (d changedDisk) absolute(name string) string {
	dir, _, err := d.FileSystem.CleanedAbs(filepath.Dir(name))
	if err != nil {
		return name
	}
	return dir.Join(filepath.Base(name))
}

func (d changedDisk) ReadFile(name string) ([]byte, error) {
	resolved := d.absolute(name)
	if dir, file, err := d.FileSystem.CleanedAbs(name); err == nil {
		resolved = dir.Join(file)
	}
	data, changed := d.changed[resolved]
	switch {
	case !changed:
		return d.FileSystem.ReadFile(name)
	case data == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return data, nil
}

func (d changedDisk) Exists(name string) bool {
	return d.changed[d.absolute(name)] != nil || d.FileSystem.Exists(name)
}

func (d changedDisk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	if resolved := d.absolute(name); d.changed[resolved] != nil {
		return filesys.ConfirmedDir(filepath.Dir(resolved)), filepath.Base(resolved), nil
	}
	return d.FileSystem.CleanedAbs(name)
}
