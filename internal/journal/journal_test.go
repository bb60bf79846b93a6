//go:build unix

package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type tree map[string]string

// A setting moves from the pools to the classes. The twin is a hard link, so that one file is written in place.
func oldTree() tree {
	return tree{
		"pools/a.yaml": "pool a, maxPods 20\n", "pools/b.yaml": "pool b, maxPods 30\n", "twin": "pool b, maxPods 30\n",
		"classes/a.yaml": "class a\n", "retired/old.yaml": "provisioner\n",
	}
}

func newTree() tree {
	return tree{
		"pools/a.yaml": "POOL a\n", "pools/b.yaml": "POOL b\n", "twin": "POOL b\n",
		"classes/a.yaml": "CLASS a, maxPods 20\n", "classes/b.yaml": "CLASS b, maxPods 30\n",
	}
}

func changes() []Change {
	before, after := oldTree(), newTree()
	var all []Change
	for _, name := range []string{"pools/a.yaml", "pools/b.yaml", "retired/old.yaml", "classes/a.yaml", "classes/b.yaml"} {
		c := Change{Path: name}
		if text, ok := before[name]; ok {
			c.Before = []byte(text)
		}
		if text, ok := after[name]; ok {
			c.After = []byte(text)
		}
		all = append(all, c)
	}
	return all
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (files tree) write(t *testing.T) {
	t.Helper()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600))
	}
}

func enterOldTree(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	oldTree().write(t)
	must(t, os.Remove("twin"), os.Link("pools/b.yaml", "twin"))
}

func readTree(t *testing.T) tree {
	t.Helper()
	files := tree{}
	must(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(name)
		files[name] = string(data)
		return err
	}))
	return files
}

func expect(t *testing.T, want tree, when string) {
	t.Helper()
	if diff := cmp.Diff(want, readTree(t)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

// A fault decides whether a call fails, by its number and by whether it needs room on the disk.
type fault func(call int, needsRoom bool) bool

// killedAt lets nothing more reach the disk.
func killedAt(n int) fault { return func(call int, _ bool) bool { return call >= n } }

func failingAt(n int) fault { return func(call int, _ bool) bool { return call == n } }

func fullFrom(n int) fault {
	return func(call int, needsRoom bool) bool { return call >= n && needsRoom }
}

// faulty returns a disk on which the first write that fails gets part of its bytes through, and whether any call has failed.
func faulty(fails fault) (d disk, failed *bool) {
	calls, failed := 0, new(bool)
	unless := func(needsRoom bool, do func() error) error {
		if calls++; fails(calls, needsRoom) {
			*failed = true
			return syscall.ENOSPC
		}
		return do()
	}
	return disk{
		open: func(path string, flag int, mode fs.FileMode) (file *os.File, err error) {
			err = unless(flag&os.O_CREATE != 0, func() error { file, err = os.OpenFile(path, flag, mode); return err })
			return file, err
		},
		write: func(file *os.File, data []byte) (n int, err error) {
			first := !*failed
			if err = unless(true, func() error { n, err = file.Write(data); return err }); err != nil && first {
				n, _ = file.Write(data[:len(data)/3])
			}
			return n, err
		},
		truncate: func(file *os.File, size int64) error {
			return unless(false, func() error { return file.Truncate(size) })
		},
		rename: func(from, to string) error { return unless(false, func() error { return os.Rename(from, to) }) },
		remove: func(path string) error { return unless(false, func() error { return os.Remove(path) }) },
	}, failed
}

// rerun is a whole run: it recovers, and writes unless the files are new already.
func rerun(t *testing.T, d disk) error {
	if _, err := d.recoverAll(t.Context(), []string{"."}); err != nil {
		return err
	}
	if maps.Equal(readTree(t), newTree()) {
		return nil
	}
	return d.writeAll(t.Context(), changes())
}

func expectWholeOrMarked(t *testing.T, when string) {
	t.Helper()
	files := readTree(t)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, "karpenter-render") })
	whole := maps.Equal(files, oldTree()) || maps.Equal(files, newTree())
	if marked := IsUnfinished("pools") && IsUnfinished("classes") && IsUnfinished("retired"); !whole && !marked {
		t.Fatalf("%s: half-written, and some folder does not say so: %v", when, files)
	}
}

func TestASecondRunFinishesWhereverTheFirstStopped(t *testing.T) {
	for name, at := range map[string]func(int) fault{"killed": killedAt, "one failure": failingAt, "disk full": fullFrom} {
		for n := 1; ; n++ {
			when := fmt.Sprintf("%s at call %d", name, n)
			enterOldTree(t)
			d, failed := faulty(at(n))
			err := rerun(t, d)
			if !*failed {
				if must(t, err); n < 15 {
					t.Errorf("%s: too few calls were counted", when)
				}
				break
			}
			expectWholeOrMarked(t, when)
			if name == "one failure" && !strings.Contains(fmt.Sprint(err), "to finish") {
				expect(t, oldTree(), when)
			}
			must(t, rerun(t, realDisk()))
			expect(t, newTree(), when)
		}
	}
}

func TestRecoveryCanBeKilledToo(t *testing.T) {
	for first, more := 1, true; more; first++ {
		for second := 1; ; second++ {
			when := fmt.Sprintf("killed at call %d, and recovery at %d", first, second)
			enterOldTree(t)
			d, failed := faulty(killedAt(first))
			more = rerun(t, d) != nil && *failed
			d, _ = faulty(killedAt(second))
			_, err := d.recoverAll(t.Context(), []string{"."})
			expectWholeOrMarked(t, when)
			must(t, rerun(t, realDisk()))
			if expect(t, newTree(), when); err == nil {
				break
			}
		}
	}
}

func TestACancelledWriteIsUndone(t *testing.T) {
	enterOldTree(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	d, _ := faulty(func(int, bool) bool {
		if readTree(t)["pools/a.yaml"] == newTree()["pools/a.yaml"] {
			cancel()
		}
		return false
	})
	if err := d.writeAll(ctx, changes()); !errors.Is(err, context.Canceled) {
		t.Errorf("error: %v", err)
	}
	expect(t, oldTree(), "cancelled")
}

// stopHalfway leaves the first pool new, and the classes old.
func stopHalfway(t *testing.T) {
	t.Helper()
	enterOldTree(t)
	d, _ := faulty(func(int, bool) bool { return readTree(t)["pools/a.yaml"] == newTree()["pools/a.yaml"] })
	if d.writeAll(t.Context(), changes()) == nil {
		t.Fatal("the write was not stopped")
	}
}

func TestRecoveryFromElsewhere(t *testing.T) {
	for dir, paths := range map[string][]string{
		"pools":   {".."},
		"classes": {".", "../pools", "../retired"},
		".":       {"pools/a.yaml", "pools/b.yaml", "classes", "retired/old.yaml"},
	} {
		stopHalfway(t)
		top, _ := os.Getwd()
		moved := filepath.Join(t.TempDir(), "moved")
		must(t, os.Rename(top, moved))
		t.Chdir(filepath.Join(moved, dir))
		if restored, err := Recover(t.Context(), paths); restored != 1 || err != nil {
			t.Errorf("%v: restored %d, %v", paths, restored, err)
		}
		t.Chdir(moved)
		expect(t, oldTree(), dir)
	}
}

func TestRecoveryRefuses(t *testing.T) {
	for want, c := range map[string]struct {
		path   string
		meddle func() error
	}{
		`beyond the paths given: run it again with its own paths, or on "."`: {"classes", func() error { return nil }},

		`"pools", beyond the paths given`:  {"pools/a.yaml", func() error { return nil }},
		`"pools/a.yaml" has been edited`:   {".", func() error { return os.WriteFile("pools/a.yaml", []byte("POOL a!\n"), 0o600) }},
		`"classes/a.yaml" has been edited`: {".", func() error { return os.Remove("classes/a.yaml") }},
		`"classes/b.yaml" has been edited`: {".", func() error { return os.WriteFile("classes/b.yaml", nil, 0o600) }},
		`journal in "pools" is gone`:       {".", func() error { return os.Remove("pools/" + Name) }},
		"not a journal":                    {".", func() error { return os.Truncate("pools/"+Name, 300) }},
	} {
		stopHalfway(t)
		must(t, c.meddle())
		before := readTree(t)
		if _, err := Recover(t.Context(), []string{c.path}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		expect(t, before, want)
	}
}

func TestARunInProgressIsNotUndone(t *testing.T) {
	enterOldTree(t)
	var refusal error
	d, _ := faulty(func(int, bool) bool {
		if refusal == nil && readTree(t)["pools/a.yaml"] == newTree()["pools/a.yaml"] {
			_, refusal = Recover(t.Context(), []string{"."})
		}
		return false
	})
	if must(t, d.writeAll(t.Context(), changes())); !strings.Contains(fmt.Sprint(refusal), "another run") {
		t.Errorf("the other run: %v", refusal)
	}
	expect(t, newTree(), "written")
}

func TestAStrangersJournalStaysInsideThePaths(t *testing.T) {
	plant := func(dir, next, name string) {
		r := record{Next: next, Files: []entry{{Name: name, Before: []byte("planted"), After: []byte("kept")}}}
		data, err := r.encode()
		must(t, err, os.WriteFile(filepath.Join(dir, Name), data, 0o600))
	}
	for _, c := range []struct{ next, name, peer, back string }{
		{next: ".", name: "../outside/file"},
		{next: ".", name: "linked/file"},
		{next: ".", name: "link"},
		{next: ".", name: ".git/file"},
		{next: "../outside", name: "file", peer: "outside", back: "../repo"},
		{next: "linked", name: "file", peer: "outside", back: ".."},
		{next: ".git", name: "file", peer: "repo/.git", back: ".."},
	} {
		t.Chdir(t.TempDir())
		tree{"outside/file": "kept", "repo/file": "kept", "repo/.git/file": "kept"}.write(t)
		must(t, os.Symlink("../outside", "repo/linked"), os.Symlink("../outside/file", "repo/link"))
		if plant("repo", c.next, c.name); c.peer != "" {
			plant(c.peer, c.back, "file")
		}
		before := readTree(t)
		if _, err := Recover(t.Context(), []string{"repo"}); err == nil {
			t.Errorf("%v is accepted", c)
		}
		expect(t, before, fmt.Sprint(c))
	}
}

func TestLinksUnderOurNamesAreNotFollowed(t *testing.T) {
	enterOldTree(t)
	outside := filepath.Join(t.TempDir(), "file")
	must(t, os.Symlink(outside, "pools/"+stagedName), os.Symlink(outside, "classes/"+idleName))
	must(t, rerun(t, realDisk()))
	if _, err := os.Lstat(outside); err == nil {
		t.Error("a link was written through")
	}
	expect(t, newTree(), "written")
}

func TestFilesKeepTheirModeAndOwner(t *testing.T) {
	enterOldTree(t)
	uid, gid := os.Geteuid(), os.Getegid()
	if uid == 0 {
		uid, gid = 1234, 2345
	}
	must(t, os.Chmod("pools/a.yaml", 0o466), os.Chown("pools/a.yaml", uid, gid), os.Chown("classes", uid, gid))
	must(t, Write(t.Context(), changes()))
	for _, name := range []string{"pools/a.yaml", "classes/b.yaml"} {
		info, err := os.Stat(name)
		must(t, err)
		if s := status(info); int(s.Uid) != uid || int(s.Gid) != gid || name == "pools/a.yaml" && info.Mode() != 0o466 {
			t.Errorf("%s is %v %d:%d", name, info.Mode(), s.Uid, s.Gid)
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	for want, last := range map[string]Change{
		"no such file":          {Path: "missing/new", After: []byte("new")},
		"edited during the run": {Path: "twin", Before: []byte("stale"), After: []byte("new")},
		"hard links":            {Path: "twin", Before: []byte(oldTree()["twin"]), After: []byte("other")},
	} {
		enterOldTree(t)
		if err := Write(t.Context(), append(changes(), last)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		expect(t, oldTree(), want)
	}
}

func TestANewFolderAppearsWholeOrNotAtAll(t *testing.T) {
	files := map[string][]byte{"a.yaml": []byte("a\n"), "b.yaml": []byte("b\n")}
	for n := 1; ; n++ {
		t.Chdir(t.TempDir())
		tree{".out" + stagedName + "/stale.yaml": "from a killed run"}.write(t)
		d, failed := faulty(killedAt(n))
		err := d.createFolder(t.Context(), "out/", files)
		if !*failed {
			must(t, err)
			expect(t, tree{"out/a.yaml": "a\n", "out/b.yaml": "b\n"}, "created")
			break
		}
		if left, _ := os.ReadDir("."); err == nil || len(left) > 0 {
			t.Errorf("call %d: %v, leaving %v", n, err, slices.Collect(maps.Keys(readTree(t))))
		}
	}
}
