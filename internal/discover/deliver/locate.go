package deliver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A Reference names a place in a git repository, as an app does.
type Reference struct {
	// URL is empty for the repository that holds From.
	URL string
	// Revision is a branch, a tag, a commit or a range of tags. Empty is the default branch.
	Revision string
	// Path is a file or folder, from the top, that the repository is expected to have.
	Path string
	// From is the file that holds the reference.
	From string
}

// A Tree is a repository at the revision that an app asks for.
type Tree struct {
	source.Tree
	// Pinned is the tag or commit that it is at, if that is not what the working files stand for. Working is then the top of those.
	Pinned, Working string
	// Assumed is the revision that the files are taken to hold, if git cannot tell, and IsGiven says that the user supplied them for it.
	Assumed string
	IsGiven bool
	// Tip is the commit of the branch that the working files stand for, if git has it.
	Tip string
	// Repository is as in cluster.App's Repositories. It is empty if the reference has no URL.
	Repository string
}

// An Unavailable repository or revision is not on this machine.
type Unavailable struct {
	// Cause is a clause that can follow "because".
	Cause, Fix string
}

func (u *Unavailable) Error() string { return u.Cause }

// Here returns the repository that holds a file, as its working files have it.
func (b *Builder) Here(from string) Tree {
	return Tree{Tree: b.treesOf(from)[0]}
}

// treesOf gives the children of an app that was built at another revision the working files, as their own revisions ask.
func (b *Builder) treesOf(from string) []source.Tree {
	return b.trees.get(path.Dir(from), func() []source.Tree { return b.workspace.Trees(from) })
}

// Locate finds the tree of a reference. The error is always an *Unavailable.
//
// A URL means this repository if it is that of a git remote. Unless isElsewhere holds, it also does if the path exists here.
func (b *Builder) Locate(ctx context.Context, ref Reference) (Tree, error) {
	trees := b.treesOf(ref.From)
	history := b.histories.get(trees[0].Top, func() source.History { return b.workspace.History(ctx, trees[0].Top, b.options.Base) })
	isURL := func(url string) bool { return sameRepository(url, ref.URL) }
	isRemote := slices.ContainsFunc(history.Remotes, isURL)
	for _, url := range slices.Sorted(maps.Keys(b.options.Repos)) {
		if !isURL(url) {
			continue
		}
		other := b.workspace.TreeAt(b.workspace.Earlier(b.options.Repos[url]))
		if isRemote = other.Top == trees[0].Top; !isRemote {
			tree, err := b.inOther(ctx, other, ref)
			tree.Repository = cluster.KnownRepository
			return tree, err
		}
	}
	if !isRemote && b.isElsewhere(trees[0], history, ref.URL) {
		return Tree{}, inAnotherRepository(ref)
	}
	tree, err := b.at(ctx, trees[0], history, ref)
	if isRemote {
		tree.Repository = cluster.KnownRepository
	} else if ref.URL != "" {
		tree.Repository = repositoryName(ShowURL(ref.URL))
	}
	if err == nil && (isRemote || tree.has(ref.Path)) {
		return tree, nil
	}
	for _, inner := range trees {
		switch {
		case isRemote:
			return tree, err
		case !(Tree{Tree: inner}).has(ref.Path):
		case err != nil:
			return tree, err
		default:
			tree.Top = tree.Join(trees[0].Relative(inner.Top))
			return tree, nil
		}
	}
	if ref.URL == "" {
		return tree, err
	}
	return Tree{}, inAnotherRepository(ref)
}

func (t Tree) has(name string) bool {
	full, inside := t.Path(name)
	return inside && t.Exists(full)
}

func (b *Builder) inOther(ctx context.Context, other source.Tree, ref Reference) (Tree, error) {
	history := b.histories.get(other.Top, func() source.History { return source.HistoryOf(ctx, other.Top, "") })
	tree, err := b.at(ctx, other, history, ref)
	if !history.IsTracked() && (err != nil || tree.Assumed != "") {
		return Tree{Tree: other, Assumed: ref.Revision, IsGiven: true}, nil
	}
	return tree, err
}

// A checkout is a commit in a temporary folder.
type checkout struct {
	tree   source.Tree
	label  string
	remove func()
	err    error
}

const fetchFix = "Fetch the repository's branches and tags first, as fetch-depth: 0 does in actions/checkout."

// releaseName matches a version, a range, a date or a commit.
var releaseName = regexp.MustCompile(`\d[.*]|\*|^[0-9a-f]{7,}$|(^|[^a-z])v\d|\d{4}|^refs/tags/`)

// maxCheckouts bounds the disk that one pull request can fill.
const maxCheckouts = 200

func (b *Builder) at(ctx context.Context, working source.Tree, history source.History, ref Reference) (Tree, error) {
	revision := b.revisions.get([2]string{working.Top, ref.Revision}, func() source.Revision { return history.Resolve(ctx, ref.Revision) })
	if revision.IsCurrent {
		return Tree{Tree: working, Tip: revision.Commit}, nil
	}
	// The branch of an environment, or one that is gone, holds much the same as the working files. A release does not.
	if revision.Commit == "" && !releaseName.MatchString(ref.Revision) {
		return Tree{Tree: working, Assumed: ref.Revision}, nil
	}
	if revision.Commit == "" {
		return Tree{}, &Unavailable{
			fmt.Sprintf("it tracks the revision %q, which this clone does not have", ref.Revision),
			fetchFix,
		}
	}
	c := b.checkouts.get([2]string{working.Top, revision.Commit}, func() checkout { return b.checkOut(ctx, history, revision.Commit, ref) })
	if c.err != nil {
		return Tree{}, &Unavailable{fmt.Sprintf("the revision %q cannot be read: %v", ref.Revision, c.err), "Fetch that revision whole."}
	}
	if revision.IsBranch {
		return Tree{Tree: c.tree}, nil
	}
	return Tree{Tree: c.tree, Pinned: ref.Revision, Working: working.Top}, nil
}

func (b *Builder) checkOut(ctx context.Context, history source.History, commit string, ref Reference) checkout {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.written) >= maxCheckouts {
		return checkout{err: errors.New("the apps track more than the limit of 200 revisions")}
	}
	dir, remove, err := history.CheckOut(ctx, commit)
	if err != nil {
		return checkout{err: err}
	}
	c := checkout{tree: b.workspace.TreeAt(dir), label: ref.Revision, remove: remove}
	b.written = append(b.written, c)
	return c
}
