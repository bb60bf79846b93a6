package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// trackedFiles are the paths in git's index. Ignore rules do not apply to them.
type trackedFiles struct {
	// names are sorted, and start at the top of the repository.
	names []string
	// unknown says that the index cannot be read, so that any file may be tracked.
	unknown bool
}

// has reports whether a file is tracked, or a folder holds one that is.
func (t trackedFiles) has(path string) bool {
	if _, found := slices.BinarySearch(t.names, path); found || t.unknown {
		return true
	}
	i, _ := slices.BinarySearch(t.names, path+"/")
	return i < len(t.names) && strings.HasPrefix(t.names[i], path+"/")
}

func readTrackedFiles(top string) trackedFiles {
	file, err := openRegular(filepath.Join(gitDir(top), "index"))
	if err != nil {
		return trackedFiles{unknown: !errors.Is(err, fs.ErrNotExist)}
	}
	defer file.Close()
	var decoded index.Index
	// With index.skipHash, git writes zeros for the checksum. The entries come before it.
	if err := index.NewDecoder(file).Decode(&decoded); err != nil && !errors.Is(err, index.ErrInvalidChecksum) {
		return trackedFiles{unknown: true}
	}
	var tracked trackedFiles
	for _, entry := range decoded.Entries {
		// An index with SHA-256 names is misread, and gives such paths.
		tracked.unknown = tracked.unknown || entry.Name == "" || strings.Contains(entry.Name, "\x00")
		tracked.names = append(tracked.names, entry.Name)
	}
	slices.Sort(tracked.names)
	return tracked
}

// gitDir follows the .git file of a submodule or a linked worktree.
func gitDir(top string) string {
	dir := filepath.Join(top, ".git")
	target, isFile := strings.CutPrefix(strings.TrimSpace(readSmall(dir)), "gitdir: ")
	switch {
	case !isFile:
		return dir
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(top, target)
}

func openRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > manifest.MaxInput {
		return nil, fs.ErrInvalid
	}
	return os.Open(path)
}
