package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A Base is a workspace as it was before a change. Close it once it has been read.
type Base struct {
	// Workspace has the earlier form of the paths and of the values files.
	Workspace *Workspace
	// Reading says what the name was taken for, as in "the git ref main".
	Reading string
	// Gaps say which files it lacks, and what is read in their place.
	Gaps finding.List

	paths []string
	// places holds where it keeps each path, and "" for one that is new.
	places map[string]string
	// checkout is the temporary folder of a git ref.
	checkout, ref string
	close         func()
	// differing lists the files of a git ref that the work tree may not have as they were.
	differing []string
}

// A locator says where a base keeps a path. It gives "" for one that is new, and the path itself
// for one of which the base can say nothing.
type locator func(path string) string

// Before returns the earlier state of the workspace: from a folder or file if name is one, and otherwise from git.
func (w *Workspace) Before(ctx context.Context, name string) (*Base, error) {
	if !pathExists(name) {
		return w.AtRef(ctx, name)
	}
	if ref := fullRef(ctx, name, w.Paths()); ref != "" {
		return nil, fmt.Errorf("%s is ambiguous: write --base ./%[1]s for the folder or file, or --base %s for the git ref", name, ref)
	}
	return w.inFolder(ctx, name)
}

// relocated returns the workspace with its paths and values files where a base keeps them.
func (w *Workspace) relocated(ctx context.Context, locate, locateValues locator) (*Base, error) {
	b := &Base{paths: w.Paths(), places: map[string]string{}, close: func() {}}
	var paths []string
	for _, path := range b.paths {
		at := locate(path)
		b.places[path] = at
		switch {
		case at == "" && isGone(path):
			return nil, fmt.Errorf("%s: no such file or directory, here or in the base", path)
		case at == path && len(b.paths) > 1:
			b.Gaps.Add(finding.NotInBase.New(
				"The path "+path+" is not in the base, so it is read as it is now on both sides, and no change to it is seen.",
				"Give --base a folder that holds the earlier form of every path."))
		}
		if at != "" && !slices.Contains(paths, at) {
			paths = append(paths, at)
		}
	}
	options := w.options
	options.Chart.ValueFiles = nil
	for _, file := range w.options.Chart.ValueFiles {
		at := locateValues(file)
		if at != "" {
			options.Chart.ValueFiles = append(options.Chart.ValueFiles, at)
		}
		if len(paths) > 0 {
			b.noteValuesGap(file, at)
		}
	}
	b.Workspace = Open(ctx, paths, options)
	return b, nil
}

func (b *Base) noteValuesGap(file, at string) {
	switch at {
	case file:
		b.Gaps.Add(finding.NotInBase.New(
			"The values file "+file+" is not in the base, so it is read as it is now on both sides, and no change to it is seen.",
			"Give --base a git ref or the top of a second checkout that holds it. If it has not changed, allow not-in-base."))
	case "":
		b.Gaps.Add(finding.NotInBase.New("The values file "+file+" is not in the base, so the base is rendered without it.",
			"If it was moved, render the base with its own values into a file, and give that as --base. If it is new, allow not-in-base."))
	}
}

// Close removes the temporary folder of a git ref.
func (b *Base) Close() { b.close() }

// Holds reports whether a file of the base lies in the earlier form of one of the workspace's paths.
func (b *Base) Holds(path, file string) bool {
	_, inside := b.within(path, file)
	return inside
}

// IsWhole reports whether one of the workspace's paths is the top of the repository whose commit the base is.
func (b *Base) IsWhole(path string) bool {
	return b.Workspace.options.checkoutOf == disk.Real(path)
}

// Counterpart gives the name that a file or folder of the base has now, relative to the working folder.
func (b *Base) Counterpart(file string) string {
	for _, path := range b.paths {
		if within, inside := b.within(path, file); inside {
			return filepath.ToSlash(filepath.Join(fromWorkingFolder(path), within))
		}
	}
	// An app may reach beyond the paths.
	if options := b.Workspace.options; options.linkBound != "" {
		if within, inside := pathWithin(options.linkBound, file); inside {
			return filepath.ToSlash(fromWorkingFolder(filepath.Join(cmp.Or(options.checkoutOf, "."), within)))
		}
	}
	return file
}

// within goes by the file's name, which may be that of a link.
func (b *Base) within(path, file string) (relative string, inside bool) {
	if b.places[path] == "" {
		return "", false
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(disk.Real("."), file)
	}
	relative, err := filepath.Rel(disk.Real(b.places[path]), file)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Labels returns what rewrites the temporary folder of a git ref to the ref's name, as in main:pools.yaml.
func (b *Base) Labels() *strings.Replacer {
	if b.checkout == "" {
		return strings.NewReplacer()
	}
	return strings.NewReplacer(filepath.ToSlash(fromWorkingFolder(b.checkout))+"/", b.ref+":", b.checkout, b.ref+":")
}

// Without returns the workspace less some files or folders, such as a base or a live export, and whether any lies within its paths.
func (w *Workspace) Without(places ...string) (*Workspace, bool) {
	var hidden []string
	for _, place := range places {
		// A place that holds a path is the same manifests, named twice.
		holdsPath, isWithin := false, false
		for _, path := range w.Paths() {
			_, holds := pathWithin(place, path)
			_, within := pathWithin(path, place)
			holdsPath, isWithin = holdsPath || holds, isWithin || within
		}
		if pathExists(place) && isWithin && !holdsPath {
			hidden = append(hidden, filepath.ToSlash(fromWorkingFolder(place))+"/")
		}
	}
	if len(hidden) == 0 {
		return w, false
	}
	isHidden := func(path string) bool {
		return slices.ContainsFunc(hidden, func(place string) bool { return strings.HasPrefix(path+"/", place) })
	}
	return newWorkspace(w.paths, w.options, func() (walked, error) {
		all, err := w.files()
		rest := walked{archives: slices.DeleteFunc(slices.Clone(all.archives), isHidden)}
		rest.declaring = slices.DeleteFunc(slices.Clone(all.declaring), isHidden)
		rest.pods = slices.DeleteFunc(slices.Clone(all.pods), func(f PodFile) bool { return isHidden(f.Path) })
		for _, f := range all.files {
			if !isHidden(f.Path) {
				rest.files = append(rest.files, f)
			}
		}
		for _, link := range all.links {
			if !isHidden(link.Path) {
				rest.links = append(rest.links, link)
			}
		}
		for _, f := range all.findings {
			if !isHidden(f.File) {
				rest.findings.Add(f)
			}
		}
		return rest, err
	}), true
}

// Remaining returns the workspace less the paths that a change has removed.
func (w *Workspace) Remaining(ctx context.Context) *Workspace {
	var paths []string
	for _, path := range w.Paths() {
		if !isGone(path) {
			paths = append(paths, path)
		}
	}
	return Open(ctx, paths, w.options)
}

// HasPipe reports whether a path is a stream with a name, such as the shell's <(command).
func (w *Workspace) HasPipe() bool {
	return slices.ContainsFunc(w.paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir() && !info.Mode().IsRegular()
	})
}

// isGone reports whether nothing is at a path, not even a broken link.
func isGone(path string) bool {
	_, err := os.Lstat(path)
	return path != Stdin && errors.Is(err, fs.ErrNotExist)
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func pathWithin(dir, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(disk.Real(dir), disk.Real(path))
	return relative, err == nil && filepath.IsLocal(relative)
}

// fromWorkingFolder spells a path as the walk does.
func fromWorkingFolder(path string) string {
	if relative, _ := pathWithin(".", path); relative != "" {
		return relative
	}
	return disk.Real(path) // on another drive
}
