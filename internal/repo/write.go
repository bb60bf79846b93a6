package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/google/renameio/v2/maybe"
)

// Write makes the changes, each by an atomic rename that keeps the file's mode. If one fails, those
// before it are undone.
func Write(changes []Change) error {
	for _, c := range changes {
		now, err := os.ReadFile(c.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("reading %s: %w", c.Path, cause(err))
		}
		if !bytes.Equal(now, c.Before) {
			return fmt.Errorf("%s was edited during the run, so nothing was written", c.Path)
		}
	}
	// A deleted file's mode cannot be had back, so deletions go last.
	isDeletion := func(c Change) bool { return c.After == nil }
	ordered := slices.DeleteFunc(slices.Clone(changes), isDeletion)
	ordered = append(ordered, slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !isDeletion(c) })...)
	for i, c := range ordered {
		if err := c.apply(); err != nil {
			return undo(ordered[:i], fmt.Errorf("writing %s: %w", c.Path, err))
		}
	}
	return nil
}

func (c Change) apply() error {
	if c.After == nil {
		return os.Remove(c.Path)
	}
	return maybe.WriteFile(c.Path, c.After, 0o644)
}

func undo(done []Change, failure error) error {
	var stuck error
	for _, c := range slices.Backward(done) {
		if err := (Change{Path: c.Path, Before: c.After, After: c.Before}).apply(); err != nil {
			stuck = errors.Join(stuck, fmt.Errorf("restoring %s: %w", c.Path, err))
		}
	}
	if stuck != nil {
		return errors.Join(failure, stuck)
	}
	return fmt.Errorf("%w; every file is as it was", failure)
}
