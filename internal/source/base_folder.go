package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/shellword"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// inFolder reads a folder that holds the workspace's paths as a second checkout. Any other folder
// or file is the earlier form of the paths themselves.
func (w *Workspace) inFolder(ctx context.Context, folder string) (*Base, error) {
	var found []string
	for _, path := range w.Paths() {
		if fitsBothWays(folder, path) {
			return nil, ambiguousBase(folder, path)
		}
		if at := inCheckout(folder, path); at != "" {
			found = append(found, at)
		}
	}
	locate := func(path string) string { return inCheckout(folder, path) }
	reading := fmt.Sprintf("%s, in the second checkout %s", strings.Join(found, ", "), folder)
	if len(found) == 0 || slices.Equal(found, []string{filepath.Clean(folder)}) && len(w.Paths()) == 1 {
		reading = fmt.Sprintf("%s, as the earlier form of %s", folder, strings.Join(w.Paths(), ", "))
		locate = func(path string) string {
			// Only the name tells a path that was removed from one that is mistyped.
			if isGone(path) && filepath.Base(path) != filepath.Base(folder) {
				return ""
			}
			return folder
		}
	}
	base, err := w.relocated(ctx, locate, func(file string) string {
		for _, path := range w.Paths() {
			within, inside := pathWithin(path, file)
			if old := locate(path); inside && old != "" && pathExists(filepath.Join(old, within)) {
				return filepath.Join(old, within)
			}
		}
		return cmp.Or(inCheckout(folder, file), file)
	})
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		options := base.Workspace.options
		if options.earlierForm = disk.Real(folder); gitTop(options.earlierForm) == "" && len(found) > 0 {
			options.linkBound = options.earlierForm
		}
		base.Workspace = Open(ctx, base.Workspace.Paths(), options)
	}
	base.Reading = reading
	return base, nil
}

// inCheckout gives the place of a path in a second checkout, or "".
func inCheckout(folder, path string) string {
	if at := filepath.Join(folder, path); filepath.IsLocal(path) && pathExists(at) {
		return at
	}
	return ""
}

// fitsBothWays reports whether a folder holds a path as a second checkout would, and also looks like
// that path itself: it has the same name, or more of the path's entries than its subfolder has.
func fitsBothWays(folder, path string) bool {
	subfolder := inCheckout(folder, path)
	if subfolder == "" || filepath.Clean(path) == "." || disk.Real(subfolder) == disk.Real(path) {
		return false
	}
	entries, _ := os.ReadDir(path) // a file, or a path that is gone, has none
	lead := 0
	for _, entry := range entries {
		if pathExists(filepath.Join(folder, entry.Name())) {
			lead++
		}
		if pathExists(filepath.Join(subfolder, entry.Name())) {
			lead--
		}
	}
	return lead > 0 || filepath.Base(disk.Real(folder)) == filepath.Base(disk.Real(path))
}

func ambiguousBase(folder, path string) error {
	subfolder := inCheckout(folder, path)
	return fmt.Errorf("--base %s is ambiguous: it may be the earlier form of %s, or a second checkout that holds it\n"+
		"to compare with %s, write: %s\nto compare with %s, write: %s",
		folder, path, folder, spellBase(folder, path), subfolder, spellBase(subfolder, path))
}

// spellBase gives the arguments that compare a path with a folder, and can mean nothing else.
func spellBase(folder, path string) string {
	checkout, isSuffix := strings.CutSuffix(filepath.Clean(folder), string(filepath.Separator)+filepath.Clean(path))
	switch {
	case inCheckout(folder, path) == "":
	case isSuffix && checkout != "" && !fitsBothWays(checkout, path):
		folder = checkout
	default:
		// No checkout holds an absolute path.
		path = disk.Real(path)
	}
	return shellword.Join([]string{"plan", path, "--base", folder})
}
