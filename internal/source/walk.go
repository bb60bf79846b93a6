package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// MentionsKarpenter reports whether text has the name as people write it, or Karpenter's one kind
// whose API group does not.
func MentionsKarpenter(text []byte) bool {
	return bytes.Contains(text, []byte("karpenter")) || bytes.Contains(text, []byte("Karpenter")) ||
		bytes.Contains(text, []byte("KARPENTER")) || bytes.Contains(text, []byte("CapacityBuffer")) ||
		bytes.Contains(text, []byte("eks.amazonaws.com/v1")) && bytes.Contains(text, []byte("NodeClass"))
}

// walkPaths finds the files for Workspace.Files.
//
// It skips .git, binary files, and what git ignores and does not track. A path that is given is read even if it is ignored.
// What a link inside the repository leads to is found under its own name.
func walkPaths(ctx context.Context, paths []string, options Options) (walked, error) {
	run := &walk{Options: options, queue: make(chan entry, 256), seen: map[string]bool{}, listed: map[string]bool{}}
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error { return run.readQueued(ctx) })
	}
	var err error
	for _, path := range paths {
		err = errors.Join(err, run.start(ctx, path))
	}
	run.followLinks(ctx)
	close(run.queue)
	if err := errors.Join(err, group.Wait()); err != nil {
		return walked{}, err
	}
	files := run.load()
	archives := slices.Compact(slices.Sorted(slices.Values(run.archives)))
	return walked{files, run.followed, run.findings.Sorted(), archives, run.declaring, run.pods}, nil
}

// A walk lists folders on one goroutine and scans files on the others. Only then does it load those that it keeps.
type walk struct {
	Options
	queue chan entry
	// seen holds the files and listed the folders, so that each counts once.
	seen, listed map[string]bool
	// links are followed last, and only to the inside of one of the bounds.
	links, bounds []string
	followed      []Link
	// archives are the packed dependencies of charts.
	archives []string

	mutex sync.Mutex
	kept  []entry
	// declaring are the files that may hold the apps of Argo CD, Flux or helmfile, or an EKS cluster.
	declaring []string
	pods      []PodFile
	findings  finding.List
}

// An entry is a file that the walk has come to.
type entry struct {
	path string
	// named says that the user gave the file, as opposed to its folder.
	named bool
	// info is set once the file is kept.
	info fs.FileInfo
}

func (w *walk) start(ctx context.Context, given string) error {
	path, absolute, err := Locate(given)
	if err != nil {
		return fmt.Errorf("reading %s: %w", given, Cause(err))
	}
	w.bounds = append(w.bounds, cmp.Or(string(w.root()), w.linkBound, boundOf(absolute)))
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("reading %s: %w", given, Cause(err))
	case info.IsDir():
		delete(w.listed, path) // an earlier path may have skipped what this one names
		w.folder(ctx, w.folderAt(path))
	case info.Mode().IsRegular():
		w.enqueue(path, true)
	default:
		return fmt.Errorf("%s is neither a file nor a folder", given)
	}
	return nil
}

// Locate follows links, so that a file has one name and is later written where it really is.
func Locate(given string) (relative, absolute string, err error) {
	if _, err := os.Stat(given); err != nil {
		return "", "", err
	}
	absolute = disk.Real(given)
	if relative, err = filepath.Rel(disk.Real("."), absolute); err != nil {
		relative = absolute // on another drive
	}
	return relative, absolute, nil
}

func (w *walk) folder(ctx context.Context, f folder) {
	if w.listed[f.path] {
		return
	}
	w.listed[f.path] = true
	children, err := f.list()
	if err != nil {
		w.report(unreadable(f.path, err).As(finding.Error))
	}
	for _, c := range children {
		if !c.ignored && helm.IsArchive(c.path) {
			w.archives = append(w.archives, filepath.ToSlash(c.path))
		}
		switch {
		case ctx.Err() != nil:
			return
		case c.ignored:
		case c.IsDir():
			w.folder(ctx, c.enter())
		case c.isLink():
			w.links = append(w.links, c.path)
		case c.Type().IsRegular():
			w.enqueue(c.path, false)
		}
	}
}

// enqueue takes a file once, or twice if it is named after its folder was: a named file may hold manifests whatever its name.
func (w *walk) enqueue(path string, named bool) {
	if wasNamed, seen := w.seen[path]; !seen || named && !wasNamed {
		w.seen[path] = named
		w.queue <- entry{path: filepath.ToSlash(path), named: named}
	}
}

func (w *walk) readQueued(ctx context.Context) error {
	s := newScanner(w.keeps)
	for e := range w.queue {
		if ctx.Err() != nil {
			continue
		}
		switch info, err := s.scan(e); {
		case err != nil:
			w.report(e.unread(err))
		case info != nil:
			e.info = info
			w.mutex.Lock()
			w.kept = append(w.kept, e)
			w.mutex.Unlock()
		}
		if w.Progress != nil {
			w.Progress()
		}
	}
	return ctx.Err()
}

func (w *walk) keeps(path string, text []byte) bool {
	w.notePods(path, text)
	if IsManifestName(path) && (DeclaresApps(text) || DeclaresControlPlane(text)) || IsHelmfile(path) {
		w.mutex.Lock()
		w.declaring = append(w.declaring, path)
		w.mutex.Unlock()
	}
	if w.Keep == nil {
		return kustomize.IsKustomization(path) || MentionsKarpenter(text) || bytes.Contains(text, []byte("EC2NodeClass")) ||
			bytes.Contains(text, []byte("NodePool"))
	}
	return kustomize.IsKustomization(path) || w.Keep(path, text)
}

func (w *walk) report(f finding.Finding) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.findings.Add(f)
}

// Cause strips the system call and the path from an error, for a message that names the path itself.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
