package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// maxIgnoreFile is far above any real list of patterns. Passing over a larger one hides no file.
const maxIgnoreFile = 4 << 20

// ignores are git's ignore rules as they stand in one folder. The user's global rules are left
// out, so that a repository gives the same result on every machine.
type ignores struct {
	// folder is the path from the top of the repository.
	folder []string
	rules  []ignoreRule
}

type ignoreRule struct {
	gitignore.Pattern
	// anchored is false for a pattern without a slash, which git tries on the last name alone.
	anchored bool
}

// repositoryIgnores gives the rules at the top of a repository, before its .gitignore.
func repositoryIgnores(top string) ignores {
	return ignores{}.with(filepath.Join(top, ".git", "info", "exclude"))
}

// inheritedIgnores gives the rules that an absolute folder takes from the repository around it.
// A folder that is itself ignored was asked for by name, and takes none.
func inheritedIgnores(dir string) ignores {
	var names []string
	top := dir
	for {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if filepath.Dir(top) == top {
			return ignores{}
		}
		names, top = append(names, filepath.Base(top)), filepath.Dir(top)
	}
	inherited := repositoryIgnores(top)
	for _, name := range slices.Backward(names) {
		if inherited = inherited.with(filepath.Join(top, ".gitignore")); inherited.match(name, true) {
			return ignores{}
		}
		inherited, top = inherited.enter(name), filepath.Join(top, name)
	}
	return inherited
}

// with adds the patterns in a file. As in git, one that cannot be read has none.
func (i ignores) with(path string) ignores {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return i
	}
	data, _ := os.ReadFile(path)
	i.rules = slices.Clip(i.rules)
	for line := range strings.Lines(manifest.Decode(data)) {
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

func (i ignores) enter(name string) ignores {
	i.folder = append(slices.Clip(i.folder), name)
	return i
}

// match reports whether an entry of the folder is ignored. The last rule that matches decides.
func (i ignores) match(name string, isDir bool) bool {
	path := i.enter(name).folder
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
