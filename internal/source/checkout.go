package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// checkOut writes a commit's files to a temporary folder, which remove deletes. All are needed, since a
// kustomization can reach anywhere in it.
func (r repository) checkOut(ctx context.Context, hash string, differing map[string]bool) (dir string, remove func(), err error) {
	scratch, err := os.MkdirTemp("", "karpenter-render-base-")
	if err != nil {
		return "", nil, err
	}
	// kustomize does not watch the context, and after a signal the process may end before it returns.
	stop := context.AfterFunc(ctx, func() { _ = os.RemoveAll(scratch) })
	remove = func() {
		stop()
		_ = os.RemoveAll(scratch)
	}
	dir = filepath.Join(disk.Real(scratch), "checkout")
	if err := errors.Join(os.Mkdir(dir, 0o700), r.writeFiles(ctx, hash, dir, differing)); err != nil {
		remove()
		return "", nil, err
	}
	return dir, remove, nil
}

// writeFiles asks git only for the files that differ from the work tree's, since a partial clone would download each
// of the others. It uses an index of its own, so the work tree and what is staged stay as they are.
func (r repository) writeFiles(ctx context.Context, hash, dir string, differing map[string]bool) error {
	r.env = []string{"GIT_INDEX_FILE=" + dir + ".index", "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err := r.git(ctx, "read-tree", hash); err != nil {
		return err
	}
	names, err := r.git(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	var fromGit []string
	for name := range strings.SplitSeq(names, "\x00") {
		if name != "" && (differing[name] || copyEntry(filepath.Join(r.root, name), filepath.Join(dir, name)) != nil) {
			fromGit = append(fromGit, name)
		}
	}
	if len(fromGit) == 0 {
		return nil
	}
	r.stdin = strings.Join(fromGit, "\x00") + "\x00"
	_, err = r.git(ctx, "checkout-index", "--force", "-z", "--stdin", "--prefix="+dir+string(filepath.Separator))
	// git writes what it can, and a clone may lack pictures, programs and other large files that no app reads.
	isMissed := func(name string) bool { return isGone(filepath.Join(dir, name)) && searchedName.MatchString(name) }
	if err != nil && slices.ContainsFunc(fromGit, isMissed) {
		return err
	}
	return ctx.Err()
}

// searchedName matches the files whose absence nothing would notice. A build that names any other fails without it.
var searchedName = regexp.MustCompile(`(?i)(\.(ya?ml|json|tf|tofu|tfvars|hcl|tgz|tpl|tftpl|tmpl|gotmpl|j2|sh|toml)|(^|/)kustomization)$`)

// differing returns the files that the work tree may not have as the commit does.
func (r repository) differing(ctx context.Context, hash string) (map[string]bool, error) {
	changed, err := r.git(ctx, "diff-index", "--name-only", "--no-renames", "--ignore-submodules=dirty", "-z", hash, "--")
	if err != nil {
		return nil, err
	}
	differing := map[string]bool{}
	for name := range strings.SplitSeq(changed, "\x00") {
		differing[name] = true
	}
	// Any tag but H marks a file at which git has been told not to look.
	tagged, err := r.git(ctx, "ls-files", "-v", "-z")
	for entry := range strings.SplitSeq(tagged, "\x00") {
		if tag, name, _ := strings.Cut(entry, " "); tag != "H" {
			differing[name] = true
		}
	}
	return differing, err
}

// copyEntry copies a file or a link, or a submodule's folder.
func copyEntry(from, to string) error {
	return filepath.WalkDir(from, func(name string, e fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(name, from)
		switch {
		case err != nil:
			return err
		case e.IsDir() && e.Name() == ".git":
			return fs.SkipDir
		case e.IsDir() || e.Name() == ".git":
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if e.Type()&fs.ModeSymlink == 0 {
			return copyFile(name, target)
		}
		link, err := os.Readlink(name)
		return errors.Join(err, os.Symlink(link, target))
	})
}

func copyFile(from, to string) error {
	in, err := openRegular(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
