package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// AtRef returns the workspace as a git ref has it, in a temporary folder.
func (w *Workspace) AtRef(ctx context.Context, ref string) (*Base, error) {
	if slices.Contains(w.Paths(), Stdin) {
		return nil, fmt.Errorf("%s is no folder or file, and stdin has no history in git", ref)
	}
	repo, err := repositoryOf(ctx, w.Paths()[0])
	if err != nil {
		return nil, fmt.Errorf("%s is no folder or file, and cannot be read from git: %w", ref, err)
	}
	hash := repo.resolve(ctx, ref+"^{commit}")
	if hash == "" {
		return nil, fmt.Errorf("%s is no folder, file or git commit; a shallow clone has to fetch it first", ref)
	}
	differing, err := repo.differing(ctx, hash)
	if err != nil {
		return nil, err
	}
	checkout, remove, err := repo.checkOut(ctx, hash, differing)
	if err != nil {
		return nil, err
	}
	// What the ref does not have is new. What lies outside the repository is the same on both sides.
	locate := func(path string) string {
		within, inside := pathWithin(repo.root, path)
		if !inside || strings.Contains(path, "://") {
			return path
		}
		return inCheckout(checkout, within)
	}
	base, err := w.relocated(ctx, locate, locate)
	if err != nil {
		remove()
		return nil, err
	}
	// The checkout has no index to say that its files are tracked.
	options := base.Workspace.options
	options.Committed, options.linkBound, options.checkoutOf = true, checkout, disk.Real(repo.root)
	base.Workspace = Open(ctx, base.Workspace.Paths(), options)
	base.Reading, base.checkout, base.ref, base.close = "the git ref "+ref, checkout+string(filepath.Separator), ref, remove
	base.differing = slices.Sorted(maps.Keys(differing))
	return base, nil
}

// fullRef spells out the commit that a name stands for in the paths' repository, or gives "" if there is none.
func fullRef(ctx context.Context, name string, paths []string) string {
	if strings.HasPrefix(name, ".") || filepath.IsAbs(name) || slices.Contains(paths, Stdin) {
		return ""
	}
	repo, err := repositoryOf(ctx, paths[0])
	if err != nil {
		return ""
	}
	hash := repo.resolve(ctx, name+"^{commit}")
	if full := repo.resolve(ctx, name, "--symbolic-full-name"); hash != "" && full != name {
		return cmp.Or(full, hash)
	}
	return hash
}

// A repository runs git in a work tree.
type repository struct {
	root  string
	env   []string
	stdin string
}

// repositoryOf finds the repository that holds a path, or held it before it was removed.
func repositoryOf(ctx context.Context, path string) (repository, error) {
	dir := disk.Real(path)
	for dir != filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	root, err := repository{root: dir}.git(ctx, "rev-parse", "--show-toplevel")
	return repository{root: root}, err
}

// resolve gives "" for a name that git does not know. No ref begins with a dash.
func (r repository) resolve(ctx context.Context, name string, flags ...string) string {
	if strings.HasPrefix(name, "-") {
		return ""
	}
	arguments := slices.Concat([]string{"rev-parse", "--verify", "--quiet"}, flags, []string{"--end-of-options", name})
	out, err := r.git(ctx, arguments...)
	if err != nil {
		return ""
	}
	return out
}

func (r repository) git(ctx context.Context, arguments ...string) (string, error) {
	var stderr bytes.Buffer
	settings := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"}
	cmd := exec.CommandContext(ctx, "git", append(settings, arguments...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.root, strings.NewReader(r.stdin), &stderr
	cmd.Env = append(cmd.Environ(), r.env...)
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return strings.TrimRight(string(out), "\r\n"), err
}
