package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	// A file is judged a window at a time, so that a large one that does not matter is never held whole.
	window = 1 << 20
	// Windows overlap, so that no name is cut in two.
	overlap = 256
	// sniffed is how far git looks for a NUL byte to call a file binary.
	sniffed = 8000
	// maxFile is the product's limit on input.
	maxFile = 256 << 20
)

// A File is a text file of a repository.
type File struct {
	// Path is relative to the working folder, with forward slashes.
	Path string
	// Data is the file as it is saved. manifest.Decode turns it into text.
	Data []byte
	Mode fs.FileMode
}

// A Walker finds the text files that matter. Its functions are called from several goroutines.
type Walker struct {
	// Keep chooses files by their path and their text, which comes in parts if it is long and is
	// only valid during the call. Without it, the files that mention Karpenter are kept.
	Keep func(path string, text []byte) bool
	// Progress, if set, is called once for each file that has been looked at.
	Progress func()
}

// MentionsKarpenter reports whether text has the name as people write it, or Karpenter's one kind
// whose API group does not.
func MentionsKarpenter(text []byte) bool {
	return bytes.Contains(text, []byte("karpenter")) || bytes.Contains(text, []byte("Karpenter")) ||
		bytes.Contains(text, []byte("KARPENTER")) || bytes.Contains(text, []byte("CapacityBuffer"))
}

// Walk returns the kept files at and below the paths, each once and sorted by path, and a warning
// for each file or folder that could not be read.
//
// It passes over .git, what git ignores, binary files and links: what a link inside the tree leads
// to is found under its own name. A path that is given is read even if it is ignored or a link.
func (w Walker) Walk(ctx context.Context, paths []string) ([]File, finding.List, error) {
	run := &walk{Walker: w, queue: make(chan string, 256), seen: map[string]bool{}}
	if run.Keep == nil {
		run.Keep = func(_ string, text []byte) bool { return MentionsKarpenter(text) }
	}
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error { return run.readQueued(ctx) })
	}
	var err error
	for _, path := range paths {
		err = errors.Join(err, run.start(ctx, path))
	}
	close(run.queue)
	if err := errors.Join(err, group.Wait()); err != nil {
		return nil, nil, err
	}
	slices.SortFunc(run.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return run.files, run.findings.Sorted(), nil
}

// A walk lists folders on one goroutine and reads files on the others.
type walk struct {
	Walker
	queue chan string
	seen  map[string]bool

	mutex    sync.Mutex
	files    []File
	findings finding.List
}

func (w *walk) start(ctx context.Context, given string) error {
	path, absolute, err := locate(given)
	if err != nil {
		return fmt.Errorf("reading %s: %w", given, cause(err))
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("reading %s: %w", given, cause(err))
	case info.IsDir():
		w.folder(ctx, path, inheritedIgnores(absolute))
	case info.Mode().IsRegular():
		w.enqueue(path)
	default:
		return fmt.Errorf("%s is neither a file nor a folder", given)
	}
	return nil
}

// locate follows links, so that a file has one name and is later written where it really is.
func locate(given string) (relative, absolute string, err error) {
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	if err == nil {
		absolute, err = filepath.EvalSymlinks(given)
	}
	if err != nil {
		return "", "", err
	}
	if !filepath.IsAbs(absolute) {
		absolute = filepath.Join(working, absolute)
	}
	if relative, err = filepath.Rel(working, absolute); err != nil {
		relative = absolute // on another drive
	}
	return relative, absolute, nil
}

func (w *walk) folder(ctx context.Context, dir string, rules ignores) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.unreadable(dir, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		rules = repositoryIgnores(dir)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		rules = rules.with(filepath.Join(dir, ".gitignore"))
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case ctx.Err() != nil:
			return
		case name == ".git" || rules.match(name, entry.IsDir()):
		case entry.IsDir():
			w.folder(ctx, filepath.Join(dir, name), rules.enter(name))
		case entry.Type().IsRegular():
			w.enqueue(filepath.Join(dir, name))
		}
	}
}

func (w *walk) enqueue(path string) {
	if !w.seen[path] {
		w.seen[path] = true
		w.queue <- filepath.ToSlash(path)
	}
}

func (w *walk) readQueued(ctx context.Context) error {
	buffer := make([]byte, window)
	for path := range w.queue {
		if ctx.Err() != nil {
			continue
		}
		if err := w.read(path, buffer); err != nil {
			w.unreadable(path, err)
		}
		if w.Progress != nil {
			w.Progress()
		}
	}
	return ctx.Err()
}

func (w *walk) read(path string, buffer []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if kept, err := w.matters(path, file, buffer); !kept {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxFile {
		return errors.New("it is larger than 256 MiB")
	}
	data := make([]byte, info.Size())
	if _, err := file.ReadAt(data, 0); err != nil {
		return err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.files = append(w.files, File{Path: path, Data: data, Mode: info.Mode()})
	return nil
}

func (w *walk) matters(path string, file io.ReaderAt, buffer []byte) (bool, error) {
	var mark []byte
	for offset := int64(0); ; offset += window - overlap {
		n, err := file.ReadAt(buffer, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		text := buffer[:n]
		if offset == 0 && (bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff})) {
			mark, text = bytes.Clone(text[:2]), text[2:]
		}
		if mark != nil {
			text = []byte(manifest.Decode(slices.Concat(mark, text)))
		}
		if offset == 0 && bytes.IndexByte(text[:min(len(text), sniffed)], 0) >= 0 {
			return false, nil
		}
		if kept := w.Keep(path, text); kept || err != nil {
			return kept, nil
		}
	}
}

func (w *walk) unreadable(path string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.findings.Add(finding.UnreadableOther.New(fmt.Sprintf("This was not read: %v.", cause(err)),
		"Make it readable, or name it in .gitignore.").At(finding.Position{File: filepath.ToSlash(path)}))
}

// cause strips the system call and the path from an error, for a message that names the path itself.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
