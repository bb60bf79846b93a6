package journal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Replace writes files into a folder, by name, whatever they held before.
func Replace(ctx context.Context, dir string, files map[string][]byte) error {
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		before, _, err := read(path)
		if err != nil {
			return err
		}
		if !same(before, files[name]) {
			changes = append(changes, Change{Path: path, Before: before, After: files[name]})
		}
	}
	return Write(ctx, changes)
}

// Create makes a folder that is never seen empty or half-filled: it is filled under a hidden name, and renamed.
func Create(ctx context.Context, dir string, files map[string][]byte) error {
	return realDisk().createFolder(ctx, dir, files)
}

func (d disk) createFolder(ctx context.Context, dir string, files map[string][]byte) (err error) {
	defer busy(ctx)()
	dir = filepath.Clean(dir)
	staged := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+stagedName)
	if err := os.RemoveAll(staged); err != nil {
		return err
	}
	if err := os.MkdirAll(staged, 0o755); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staged)) }()
	for name, data := range files {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		file, err := d.create(filepath.Join(staged, name), 0o644)
		if err == nil {
			err = errors.Join(d.fill(file, data), file.Close())
		}
		if err != nil {
			return fmt.Errorf("writing %q: %w", filepath.Join(dir, name), cause(err))
		}
	}
	return d.rename(staged, dir)
}
