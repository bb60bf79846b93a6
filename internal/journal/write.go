package journal

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Change is a file that differs. Before is nil for a new file, and After for a deleted one.
type Change struct {
	Path          string
	Before, After []byte
}

// Write makes all the changes or none. Files keep their mode, owner and hard links. If a write fails
// or the context ends, the earlier ones are undone; if the process dies, Recover undoes them.
func Write(ctx context.Context, changes []Change) error {
	return realDisk().writeAll(ctx, changes)
}

func (d disk) writeAll(ctx context.Context, changes []Change) error {
	defer busy(ctx)()
	ring, atomic, err := prepare(changes)
	if err == nil {
		err = context.Cause(ctx)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w; no file was changed", err)
	case len(ring) == 0:
		return nil
	case atomic:
		return d.apply(ctx, ring)
	}
	for i, r := range ring {
		if err := d.begin(r); err != nil {
			return d.abandon(ring[:i], err)
		}
		if i == 0 {
			defer hold(r.path(idleName))()
		}
	}
	syncFolders(ring)
	if err := d.setActive(ring, true); err != nil {
		return d.abandon(ring, err)
	}
	if err := d.apply(ctx, ring); err != nil {
		if _, stuck := d.restore(ring); stuck != nil {
			return fmt.Errorf("%w; undoing the earlier writes failed too (%w), so run the same command again before you use the files", err, stuck)
		}
		return d.abandon(ring, err)
	}
	if err := d.finish(ring); err != nil {
		return fmt.Errorf("%w; run the same command again to finish", err)
	}
	return nil
}

// prepare checks that the files are as they were read, and groups the changes by folder.
// Atomic says that one rename does it all, which needs no journal.
func prepare(changes []Change) (ring []*record, atomic bool, err error) {
	run, byDir := rand.Text(), map[string]*record{}
	var linked []linkedFile
	atomic = len(changes) == 1
	for _, c := range changes {
		dir, err := resolve(filepath.Dir(c.Path))
		if err != nil {
			return nil, false, fmt.Errorf("writing %q: %w", c.Path, cause(err))
		}
		if byDir[dir] == nil {
			byDir[dir] = &record{Run: run, dir: dir}
			ring = append(ring, byDir[dir])
		}
		r, e := byDir[dir], entry{Name: filepath.Base(c.Path), Mode: 0o644, Before: c.Before, After: c.After}
		now, info, err := read(r.path(e.Name))
		switch {
		case err != nil:
			return nil, false, err
		case !isPlainName(e.Name):
			return nil, false, fmt.Errorf("the name of %q is reserved", c.Path)
		case IsUnfinished(dir):
			return nil, false, fmt.Errorf("another run has not finished with %s", shown(dir))
		case !bytes.Equal(now, c.Before):
			return nil, false, fmt.Errorf("%q was edited during the run", c.Path)
		}
		e.Before = now
		if info != nil {
			e.Mode, atomic = info.Mode().Perm(), atomic && !mayBeOverwritten(info)
			if hasOtherNames(info) && c.After != nil {
				linked = append(linked, linkedFile{c, info})
			}
		}
		r.Files = append(r.Files, e)
	}
	for i, r := range ring {
		next, err := filepath.Rel(r.dir, ring[(i+1)%len(ring)].dir)
		if err != nil {
			return nil, false, err
		}
		r.Next = filepath.ToSlash(next)
	}
	return ring, atomic, checkLinked(linked)
}

type linkedFile struct {
	Change
	info fs.FileInfo
}

func checkLinked(files []linkedFile) error {
	for i, a := range files {
		for _, b := range files[:i] {
			if os.SameFile(a.info, b.info) && !bytes.Equal(a.After, b.After) {
				return fmt.Errorf("%q and %q are hard links to one file, and need different contents: replace one with a copy", b.Path, a.Path)
			}
		}
	}
	return nil
}

// begin writes a journal under its idle name. Only its owner may read it, since it holds the files' contents.
func (d disk) begin(r *record) error {
	data, err := r.encode()
	if err != nil {
		return err
	}
	file, err := d.create(r.path(idleName), 0o600)
	if err == nil {
		if err = errors.Join(d.fill(file, data), file.Close()); err != nil {
			_ = d.discard(r.path(idleName)) // otherwise the next run removes it
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", shown(r.path(idleName)), cause(err))
	}
	return nil
}

func (d disk) setActive(ring []*record, active bool) error {
	for _, r := range ring {
		if r.active == active {
			continue
		}
		from, to := Name, idleName
		if active {
			from, to = to, from
		}
		if err := d.rename(r.path(from), r.path(to)); err != nil {
			return fmt.Errorf("renaming %s: %w", shown(r.path(from)), cause(err))
		}
		r.active = active
	}
	syncFolders(ring)
	return nil
}

// apply deletes last, because a deleted file comes back without its hard links.
func (d disk) apply(ctx context.Context, ring []*record) error {
	for _, deleting := range []bool{false, true} {
		for _, r := range ring {
			for _, e := range r.Files {
				if (e.After == nil) != deleting {
					continue
				}
				if err := context.Cause(ctx); err != nil {
					return err
				}
				if err := d.put(r.path(e.Name), e.After, e.Mode); err != nil {
					return err
				}
			}
		}
	}
	syncFolders(ring)
	return nil
}

// finish removes the journals, once the files are all old or all new.
func (d disk) finish(ring []*record) error {
	if err := d.setActive(ring, false); err != nil {
		return err
	}
	for _, r := range slices.Backward(ring) {
		if err := d.tidy(r.dir); err != nil {
			return err
		}
	}
	return nil
}

func (d disk) tidy(dir string) error {
	for _, name := range []string{stagedName, idleName} {
		if err := d.discard(filepath.Join(dir, name)); err != nil {
			return fmt.Errorf("removing %s: %w", shown(filepath.Join(dir, name)), cause(err))
		}
	}
	return nil
}

// abandon ends a write whose files are all as they were.
func (d disk) abandon(ring []*record, failure error) error {
	return errors.Join(fmt.Errorf("%w; no file was changed", failure), d.finish(ring))
}
