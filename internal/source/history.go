package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A History is what git knows of a repository. The zero value is that of a folder which git does not track.
type History struct {
	repo repository
	// Remotes are the URLs of its remotes.
	Remotes []string
	// current are the branches and commits that its files stand for.
	current []string
	// bareBase is the commit that a change is compared with, if no branch was named for it.
	bareBase string
}

// HistoryOf reads the git repository whose top is a folder. Base, if it is a ref, is what a change would be merged into.
func HistoryOf(ctx context.Context, top, base string) History {
	if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
		return History{}
	}
	h := History{repo: repository{root: disk.Real(top)}}
	remotes, _ := h.repo.git(ctx, "config", "--get-regexp", `^remote\..*\.(url|pushurl)$`) // it fails if there is none
	for line := range strings.Lines(remotes) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		h.Remotes = append(h.Remotes, url)
	}
	for _, name := range []string{"HEAD", "refs/remotes/origin/HEAD", base} {
		if name != "" {
			h.current = append(h.current, branchOf(h.repo.resolve(ctx, name, "--symbolic-full-name")), h.repo.resolve(ctx, name+"^{commit}"))
		}
	}
	if last := len(h.current) - 2; base != "" && h.current[last] == "" {
		h.bareBase = h.current[last+1]
	}
	return h
}

// History is that of the repository which holds a file of the workspace. The base of a change has the same as its head.
func (w *Workspace) History(ctx context.Context, file, base string) History {
	if w.options.checkoutOf != "" {
		return HistoryOf(ctx, w.options.checkoutOf, base)
	}
	return HistoryOf(ctx, w.boundAt(disk.Real(file)), base)
}

// Earlier gives the place of a folder on this side of a change: a git ref has its own copy of what the repository tracks.
func (w *Workspace) Earlier(dir string) string {
	if within, inside := pathWithin(w.options.checkoutOf, dir); w.options.checkoutOf != "" && inside {
		if entries, _ := os.ReadDir(filepath.Join(w.options.linkBound, within)); len(entries) > 0 {
			return filepath.Join(w.options.linkBound, within)
		}
	}
	return dir
}

// branchOf gives the branch that a full ref names, or "".
func branchOf(ref string) string {
	if remote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, branch, _ := strings.Cut(remote, "/")
		return branch
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// IsTracked reports whether there is a git repository.
func (h History) IsTracked() bool { return h.repo.root != "" }

// A Revision is what a name stands for.
type Revision struct {
	// IsCurrent says that it is the branch which the files are for, so that they are what it will hold.
	IsCurrent bool
	// Commit is empty if the repository does not have it.
	Commit   string
	IsBranch bool
}

// Resolve looks up a branch, a tag, a commit or a range of tags, as Argo CD and Flux take them.
func (h History) Resolve(ctx context.Context, name string) Revision {
	branch := strings.TrimPrefix(name, "refs/heads/")
	isDefault := slices.Contains([]string{"", "HEAD", "main", "master"}, branch)
	if !h.IsTracked() || branch == "" || branch == "HEAD" {
		return Revision{IsCurrent: isDefault, IsBranch: isDefault}
	}
	for _, prefix := range []string{"refs/remotes/origin/", "refs/heads/"} {
		// CI checks a pull request out with no branch, and may give its base as a commit.
		if commit := h.repo.resolve(ctx, prefix+branch+"^{commit}"); commit != "" {
			isNamed, isAnonymous := isDefault || slices.Contains(h.current, branch), h.current[0] == ""
			isCurrent := isNamed || isAnonymous && slices.Contains(h.current, commit) || h.holdsBase(ctx, commit)
			return Revision{IsCurrent: isCurrent, Commit: commit, IsBranch: true}
		}
	}
	if isDefault {
		return Revision{IsCurrent: true, IsBranch: true}
	}
	if commit := h.repo.resolve(ctx, name+"^{commit}"); commit != "" {
		return Revision{Commit: commit}
	}
	return Revision{IsCurrent: slices.Contains(h.current, branch), Commit: h.newestTag(ctx, name)}
}

// holdsBase reports whether a branch has moved on from the base of a change, which the default branch has never had.
func (h History) holdsBase(ctx context.Context, tip string) bool {
	holds := func(ref string) bool {
		_, err := h.repo.git(ctx, "merge-base", "--is-ancestor", h.bareBase, ref)
		return err == nil
	}
	defaults := []string{"origin/HEAD", "origin/main", "origin/master", "refs/heads/main", "refs/heads/master"}
	return h.bareBase != "" && holds(tip) && !slices.ContainsFunc(defaults, holds)
}

func (h History) newestTag(ctx context.Context, constraint string) string {
	wanted, err := semver.NewConstraint(constraint)
	if err != nil {
		return ""
	}
	tags, _ := h.repo.git(ctx, "tag", "--list") // without tags, none matches
	var newest *semver.Version
	for _, tag := range strings.Fields(tags) {
		if v, err := semver.NewVersion(tag); err == nil && wanted.Check(v) && (newest == nil || v.GreaterThan(newest)) {
			newest = v
		}
	}
	if newest == nil {
		return ""
	}
	return h.repo.resolve(ctx, "refs/tags/"+newest.Original()+"^{commit}")
}

// CheckOut writes a commit to a temporary folder, which remove deletes.
func (h History) CheckOut(ctx context.Context, commit string) (dir string, remove func(), err error) {
	differing, err := h.repo.differing(ctx, commit)
	if err != nil {
		return "", nil, err
	}
	return h.repo.checkOut(ctx, commit, differing)
}
