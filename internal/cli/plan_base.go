package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/plan"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// readBase reads the earlier state of the paths: from a folder or file if base names one, else from git.
func readBase(ctx context.Context, base string, paths []string, options source.Options) (*plan.Base, error) {
	if !exists(base) {
		return readGitBase(ctx, base, paths, options)
	}
	// A second checkout holds the same paths. Anything else is the counterpart of the paths itself.
	inCheckout := func(path string) string {
		if moved := filepath.Join(base, path); filepath.IsLocal(path) && exists(moved) {
			return moved
		}
		return ""
	}
	old := relocated(paths, inCheckout)
	if len(old) == 0 {
		old = []string{base}
	}
	values := slices.Clone(options.Chart.ValueFiles)
	for i, file := range values {
		if within, inside := relativeTo(paths[0], file); inside && exists(filepath.Join(old[0], within)) {
			values[i] = filepath.Join(old[0], within)
		} else {
			values[i] = cmp.Or(inCheckout(file), file)
		}
	}
	options.Chart.ValueFiles = values
	objects, findings, err := source.Read(ctx, old, options)
	return &plan.Base{Objects: objects, Findings: findings}, err
}

func readGitBase(ctx context.Context, ref string, paths []string, options source.Options) (*plan.Base, error) {
	if slices.Contains(paths, source.Stdin) {
		return nil, fmt.Errorf("%s is no folder or file, and stdin has no history in git", ref)
	}
	scratch, err := os.MkdirTemp("", "karpenter-render-base-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	tree := filepath.Join(realPath(scratch), "tree") + string(filepath.Separator)
	root, err := checkOut(ctx, ref, paths[0], tree)
	if err != nil {
		return nil, err
	}
	// What the ref does not have is new. What lies outside the repository is the same on both sides.
	atRef := func(path string) string {
		within, inside := relativeTo(root, path)
		if !inside {
			return path
		} else if moved := filepath.Join(tree, within); exists(moved) {
			return moved
		}
		return ""
	}
	old := relocated(paths, atRef)
	if len(old) == 0 {
		return &plan.Base{}, nil
	}
	options.Chart.ValueFiles = relocated(options.Chart.ValueFiles, atRef)
	objects, findings, err := source.Read(ctx, old, options)
	return &plan.Base{Objects: objects, Findings: findings, Folder: tree, Name: ref + ":"}, err
}

// checkOut writes a ref's files under tree, and returns the root of the repository that holds path.
// It uses an index of its own, so the work tree and what is staged stay as they are. The whole tree
// is needed, since a kustomization can reach anywhere in it.
func checkOut(ctx context.Context, ref, path, tree string) (root string, err error) {
	dir := realPath(path)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	git := func(arguments ...string) (string, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"}, arguments...)...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		cmd.Env = append(cmd.Environ(), "GIT_INDEX_FILE="+filepath.Clean(tree)+".index", "GIT_LFS_SKIP_SMUDGE=1")
		out, err := cmd.Output()
		if err != nil && stderr.Len() > 0 {
			err = errors.New(strings.TrimSpace(stderr.String()))
		}
		return strings.TrimRight(string(out), "\r\n"), err
	}
	if root, err = git("rev-parse", "--show-toplevel"); err != nil {
		return "", fmt.Errorf("%s is no folder or file, and cannot be read from git: %w", ref, err)
	}
	dir = root
	// From here on only the hash is passed, and no ref begins with a dash.
	var hash string
	if !strings.HasPrefix(ref, "-") {
		hash, err = git("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	}
	if hash == "" || err != nil {
		return "", fmt.Errorf("%s is no folder, file or git commit; a shallow clone has to fetch it first", ref)
	}
	if _, err = git("read-tree", hash); err == nil {
		_, err = git("checkout-index", "--all", "--prefix="+tree)
	}
	return root, err
}

// relocated moves each path, and leaves out those for which move gives "".
func relocated(paths []string, move func(string) string) []string {
	var moved []string
	for _, path := range paths {
		if to := move(path); to != "" {
			moved = append(moved, to)
		}
	}
	return moved
}

// withoutFilesUnder keeps an export or a base that lies in the manifests' folder from counting as manifests.
func withoutFilesUnder(objects []*manifest.Object, places ...string) []*manifest.Object {
	places = slices.DeleteFunc(places, func(place string) bool { return !exists(place) })
	under := map[string]bool{}
	for _, o := range objects {
		if _, known := under[o.File]; !known {
			under[o.File] = slices.ContainsFunc(places, func(place string) bool {
				_, inside := relativeTo(place, o.File)
				return inside
			})
		}
	}
	// If nothing else is left, the user has named the same manifests twice.
	if rest := slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return under[o.File] }); len(rest) > 0 {
		return rest
	}
	return objects
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// realPath is absolute and free of links, as far as that can be had.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

func relativeTo(dir, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(realPath(dir), realPath(path))
	return relative, err == nil && filepath.IsLocal(relative)
}
