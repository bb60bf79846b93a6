package journal

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Recover undoes each write that was stopped at or below the paths, and returns the number of files
// that it put back. It refuses one that reaches beyond the paths, or whose files were edited since.
func Recover(ctx context.Context, paths []string) (restored int, err error) {
	return realDisk().recoverAll(ctx, paths)
}

func (d disk) recoverAll(ctx context.Context, paths []string) (restored int, err error) {
	var allowed scope
	for _, given := range paths {
		// A path that does not resolve is left to whoever reads it, unless the stopped run deleted it.
		if path, err := resolve(given); err == nil {
			allowed = append(allowed, path)
		} else if dir, err := resolve(filepath.Dir(given)); err == nil {
			allowed = append(allowed, filepath.Join(dir, filepath.Base(given)))
		}
	}
	dirs, err := allowed.foldersWithLeftovers(ctx)
	if err != nil {
		return 0, err
	}
	defer busy(ctx)()
	for _, dir := range dirs {
		n, err := d.recoverFolder(dir, allowed)
		if restored += n; err != nil {
			return restored, err
		}
	}
	return restored, nil
}

// A scope is the resolved files and folders that may be written to.
type scope []string

func (s scope) holds(path string) bool {
	return slices.ContainsFunc(s, func(given string) bool {
		inside, err := filepath.Rel(given, path)
		return err == nil && filepath.IsLocal(inside) && !slices.Contains(strings.Split(filepath.ToSlash(inside), "/"), ".git")
	})
}

// foldersWithLeftovers looks into what git ignores too, since a rule may well match a journal.
func (s scope) foldersWithLeftovers(ctx context.Context) ([]string, error) {
	var dirs []string
	for _, given := range s {
		if info, err := os.Stat(given); err != nil || !info.IsDir() {
			dirs = append(dirs, filepath.Dir(given))
			continue
		}
		err := filepath.WalkDir(given, func(path string, entry fs.DirEntry, unreadable error) error {
			switch {
			case unreadable != nil: // whoever reads the folder reports it
			case entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case slices.Contains([]string{Name, idleName, stagedName}, entry.Name()):
				dirs = append(dirs, filepath.Dir(path))
			}
			return context.Cause(ctx)
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

func (d disk) recoverFolder(dir string, allowed scope) (restored int, err error) {
	ring, missing, err := readRing(dir)
	if err != nil {
		return 0, err
	}
	isActive := func(r *record) bool { return r.active }
	if !slices.ContainsFunc(ring, isActive) {
		return 0, d.tidy(dir)
	}
	if missing != "" {
		return 0, fmt.Errorf("an earlier run was stopped while it changed %s, and its journal in %s is gone: "+
			"put that folder back, or restore the files from version control and delete every %s", shown(dir), shown(missing), Name)
	}
	for _, r := range ring {
		isBeyond := func(e entry) bool { return !allowed.holds(r.path(e.Name)) }
		if !allowed.holds(r.dir) && (len(r.Files) == 0 || slices.ContainsFunc(r.Files, isBeyond)) {
			return 0, fmt.Errorf("an earlier run was stopped while it changed files in %s, beyond the paths given: "+
				"run it again with its own paths, or on %s", shown(r.dir), shown(commonFolder(ring)))
		}
	}
	if !slices.ContainsFunc(ring, func(r *record) bool { return !r.active }) {
		if restored, err = d.restore(ring); err != nil {
			return restored, fmt.Errorf("undoing an earlier run that was stopped: %w", err)
		}
	}
	return restored, d.finish(ring)
}

// readRing follows the journals from a folder until they lead back to it, or to a folder that lacks its own.
func readRing(start string) (ring []*record, missing string, err error) {
	seen := map[string]bool{}
	for dir := start; ; {
		if resolved, err := resolve(dir); err != nil || resolved != dir || seen[dir] {
			return ring, dir, nil //nolint:nilerr // a folder that is gone is missing
		}
		r, err := readRecord(dir)
		if err != nil || r == nil || len(ring) > 0 && r.Run != ring[0].Run {
			return ring, dir, err
		}
		ring, seen[dir] = append(ring, r), true
		dir = r.path(filepath.FromSlash(r.Next))
		if dir == start {
			return ring, "", nil
		}
	}
}

func commonFolder(ring []*record) string {
	common := ring[0].dir
	for _, r := range ring {
		for !(scope{common}).holds(r.dir) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	return common
}

// restore puts the old bytes back, and touches nothing if somebody has edited one of the files.
func (d disk) restore(ring []*record) (restored int, err error) {
	type undo struct {
		path string
		entry
	}
	var undos []undo
	for _, r := range ring {
		for _, e := range r.Files {
			path := r.path(e.Name)
			now, info, err := read(path)
			switch {
			case err != nil:
				return 0, err
			case same(now, e.Before):
			case same(now, e.After), info != nil && mayBeOverwritten(info) && e.isTorn(now):
				undos = append(undos, undo{path, e})
			default:
				return 0, fmt.Errorf("%s has been edited since: keep a copy, put back what it held before that run, as with git restore, "+
					"run the command again, and then repeat the edit", shown(path))
			}
		}
	}
	for _, u := range slices.Backward(undos) {
		if err := d.put(u.path, u.Before, u.Mode.Perm()); err != nil {
			return restored, err
		}
		restored++
	}
	syncFolders(ring)
	return restored, nil
}

// same tells an empty file from none.
func same(a, b []byte) bool {
	return (a == nil) == (b == nil) && bytes.Equal(a, b)
}

// isTorn reports whether data is what overwriting one side with the other leaves when it is cut short.
func (e entry) isTorn(data []byte) bool {
	if e.Before == nil || e.After == nil || len(data) < min(len(e.Before), len(e.After)) {
		return false
	}
	for i, b := range data {
		if (i >= len(e.Before) || b != e.Before[i]) && (i >= len(e.After) || b != e.After[i]) {
			return false
		}
	}
	return true
}
