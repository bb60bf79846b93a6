package argocd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A checkout is the copy of a repository that Argo CD made for one render.
// Nothing in the sidecar keeps a plugin inside it, so every path is checked here.
type checkout struct {
	// root and app are absolute, and hold no link.
	root, app string
	// above is the path from the repository's root to root. It is empty unless
	// Argo CD sent only the part that manifest-generate-paths names.
	above string
}

// locate finds the checkout around the app's folder. No variable names its root.
func locate(dir, sourcePath string) (checkout, error) {
	app, err := filepath.Abs(dir)
	if err == nil {
		app, err = filepath.EvalSymlinks(app)
	}
	if err != nil {
		return checkout{}, fmt.Errorf("locating the app's folder: %w", err)
	}
	c := checkout{root: app, app: app}
	rest := path.Clean("/" + sourcePath)
	for rest != "/" && path.Base(rest) == filepath.Base(c.root) {
		rest, c.root = path.Dir(rest), filepath.Dir(c.root)
	}
	// The plugin server unpacks into _cmp_server/<id>. That settles it where the
	// source's path goes through a link, and so does not match the folder's.
	if before, after, found := strings.Cut(filepath.ToSlash(app), "/_cmp_server/"); found {
		id, _, _ := strings.Cut(after, "/")
		if unpacked := filepath.FromSlash(before + "/_cmp_server/" + id); unpacked != c.root {
			return checkout{root: unpacked, app: app}, nil
		}
	}
	c.above = strings.TrimSuffix(rest, "/")
	return c, nil
}

// resolve places a path from a parameter. As in Argo CD, an absolute one starts at the repository's root.
func (c checkout) resolve(name string) (full string, inside bool) {
	full = filepath.Join(c.app, name)
	if path.IsAbs(name) {
		full = filepath.Join(c.root, strings.TrimPrefix(name, c.above+"/"))
	}
	return full, c.holds(full)
}

func outside(parameter, name string) finding.Finding {
	return about(parameter, finding.OutsideRepository, fmt.Sprintf("The path %s leads outside the repository.", name), "Use only files of this repository.")
}

// holds follows links. A path that does not exist is judged by the part that does.
func (c checkout) holds(full string) bool {
	target, err := filepath.EvalSymlinks(full)
	if parent := filepath.Dir(full); errors.Is(err, fs.ErrNotExist) && parent != full {
		return c.holds(parent)
	}
	if err != nil {
		return false
	}
	below, err := filepath.Rel(c.root, target)
	return err == nil && filepath.IsLocal(below)
}

// read has the system keep the read inside the checkout. Links are resolved first, since os.Root
// refuses an absolute one wherever it leads.
func (c checkout) read(full string) ([]byte, error) {
	target, err := filepath.EvalSymlinks(full)
	if err != nil {
		return nil, err
	}
	below, err := filepath.Rel(c.root, target)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(c.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(below)
}

// show gives a path from the app's folder, since the checkout's own name differs on every run.
func (c checkout) show(full string) string {
	if relative, err := filepath.Rel(c.app, full); err == nil {
		return filepath.ToSlash(relative)
	}
	return full
}
