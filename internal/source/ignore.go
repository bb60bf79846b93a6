package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// maxIgnoreFile is far above any real list of patterns. Skipping a larger one hides no file.
const maxIgnoreFile = 4 << 20

// ignores are git's ignore rules as they stand in one folder. The user's global rules are left
// out, so that a repository gives the same result on every machine.
type ignores struct {
	// folder is the path from the top of the repository.
	folder []string
	rules  []ignoreRule
	// within says that the folder is itself ignored, and is entered only for its tracked files.
	within bool
	// tracked reads git's index, when a rule first matches. It is nil outside a repository.
	tracked func() trackedFiles
	// off is set where no file is ever ignored.
	off bool
}

type ignoreRule struct {
	gitignore.Pattern
	// anchored is false for a pattern without a slash, which git tries on the last name alone.
	anchored bool
}

// repositoryIgnores gives the rules at the top of a repository, before its .gitignore.
func repositoryIgnores(top string) ignores {
	tracked := sync.OnceValue(func() trackedFiles { return readTrackedFiles(top) })
	return ignores{tracked: tracked}.with(filepath.Join(top, ".git", "info", "exclude"))
}

// inheritedIgnores gives the rules that an absolute folder takes from the repository around it.
// A folder that is itself ignored was asked for by name, and takes none.
func inheritedIgnores(dir string) ignores {
	top := gitTop(dir)
	if top == "" {
		return ignores{}
	}
	var names []string
	for ; dir != top; dir = filepath.Dir(dir) {
		names = append(names, filepath.Base(dir))
	}
	inherited := repositoryIgnores(top)
	for _, name := range slices.Backward(names) {
		inherited, top = inherited.with(filepath.Join(top, ".gitignore")).enter(name), filepath.Join(top, name)
	}
	if inherited.within {
		inherited.rules, inherited.within = nil, false
	}
	return inherited
}

// with adds the patterns in a file. As in git, one that cannot be read has none.
func (i ignores) with(path string) ignores {
	i.rules = slices.Clip(i.rules)
	for line := range strings.Lines(readSmall(path)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{Pattern: gitignore.ParsePattern(line, nil)}
		if strings.Contains(strings.TrimRight(line, "/ "), "/") {
			rule = ignoreRule{Pattern: gitignore.ParsePattern(line, i.folder), anchored: true}
		}
		i.rules = append(i.rules, rule)
	}
	return i
}

// readSmall returns the text of one of git's own files, or "" if it cannot be read.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return ""
	}
	data, _ := os.ReadFile(path)
	return manifest.Decode(data)
}

// skips reports whether an entry of the folder is ignored and not tracked.
func (i ignores) skips(name string, isDir bool) bool {
	if !i.within && !i.match(name, isDir) {
		return false
	}
	return i.tracked == nil || !i.tracked().has(strings.Join(append(slices.Clip(i.folder), name), "/"))
}

func (i ignores) enter(name string) ignores {
	i.within = i.within || i.match(name, true)
	i.folder = append(slices.Clip(i.folder), name)
	return i
}

// match reports whether an entry of the folder is ignored. The last rule that matches decides.
func (i ignores) match(name string, isDir bool) bool {
	path := append(slices.Clip(i.folder), name)
	for _, rule := range slices.Backward(i.rules) {
		tried := path
		if !rule.anchored {
			tried = path[len(path)-1:]
		}
		if result := rule.Match(tried, isDir); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	return false
}
