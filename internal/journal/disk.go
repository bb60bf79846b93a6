package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A disk holds every call that changes something, so that a test can stop a run at each in turn.
type disk struct {
	open     func(path string, flag int, mode fs.FileMode) (*os.File, error)
	write    func(*os.File, []byte) (int, error)
	truncate func(*os.File, int64) error
	rename   func(from, to string) error
	remove   func(path string) error
}

func realDisk() disk {
	return disk{open: os.OpenFile, write: (*os.File).Write, truncate: (*os.File).Truncate, rename: os.Rename, remove: os.Remove}
}

// read returns nil bytes for a file that does not exist, and never follows a link.
func read(path string) ([]byte, fs.FileInfo, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, nil
	case err != nil:
		return nil, nil, fmt.Errorf("reading %s: %w", shown(path), cause(err))
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is not a regular file", shown(path))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, fmt.Errorf("reading %s: %w", shown(path), cause(err))
	}
	return data, info, nil
}

// put gives a file other bytes, or deletes it if they are nil. The mode is for a file that does not exist.
func (d disk) put(path string, data []byte, mode fs.FileMode) error {
	var err error
	if data == nil {
		err = d.discard(path)
	} else {
		err = d.replace(path, data, mode)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", shown(path), cause(err))
	}
	return nil
}

// replace renames a new file over the old one, which is atomic. Where that would cut a hard link or
// change the owner, it writes into the old file.
func (d disk) replace(path string, data []byte, mode fs.FileMode) (err error) {
	old, err := os.Lstat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && hasOtherNames(old) {
		return d.overwrite(path, data)
	}
	if old != nil {
		mode = old.Mode()
	}
	staged := filepath.Join(filepath.Dir(path), stagedName)
	if err := d.discard(staged); err != nil {
		return err
	}
	file, err := d.create(staged, mode)
	if err != nil {
		return err
	}
	defer func() {
		// After a success it is closed and renamed already.
		_ = file.Close()
		err = errors.Join(err, d.discard(staged))
	}()
	if old != nil {
		if copyOwner(file, old) != nil {
			return d.overwrite(path, data)
		}
		// This undoes the umask. A file system without modes refuses, and has none to lose.
		_ = file.Chmod(mode)
	}
	if err := errors.Join(d.fill(file, data), file.Close()); err != nil {
		return err
	}
	return d.rename(staged, path)
}

func (d disk) overwrite(path string, data []byte) error {
	file, err := d.open(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := d.write(file, data); err != nil {
		return err
	}
	if err := d.truncate(file, int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}

// create never opens an existing file, and so follows no link.
func (d disk) create(path string, mode fs.FileMode) (*os.File, error) {
	file, err := d.open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return nil, err
	}
	// Root in a container must leave files that the checkout's owner can use. Others may not give a file away.
	if folder, err := os.Stat(filepath.Dir(path)); err == nil && os.Geteuid() == 0 {
		_ = copyOwner(file, folder)
	}
	return file, nil
}

func (d disk) fill(file *os.File, data []byte) error {
	if _, err := d.write(file, data); err != nil {
		return err
	}
	return file.Sync()
}

// discard removes a file if it exists.
func (d disk) discard(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return d.remove(path)
}

// syncFolders keeps one step from reaching the disk after the next. Not every system can sync a folder.
func syncFolders(ring []*record) {
	for _, r := range ring {
		if dir, err := os.Open(r.dir); err == nil {
			_ = dir.Sync()
			_ = dir.Close()
		}
	}
}
