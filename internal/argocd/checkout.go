package argocd

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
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
	if _, err := os.Stat(dir); err != nil {
		return checkout{}, fmt.Errorf("locating the app's folder: %w", err)
	}
	app := disk.Real(dir)
	c := checkout{root: app, app: app}
	rest := path.Clean("/" + sourcePath)
	for rest != "/" && path.Base(rest) == filepath.Base(c.root) {
		rest, c.root = path.Dir(rest), filepath.Dir(c.root)
	}
	// The plugin server unpacks into _cmp_server/<id>. That decides it where the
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
	f := source.Outside(name)
	f.Field = parameter
	return f
}

func (c checkout) holds(full string) bool {
	return disk.Root(c.root).Holds(full)
}

// show gives a path from the app's folder, since the checkout's own name differs on every run.
func (c checkout) show(full string) string {
	if relative, err := filepath.Rel(c.app, full); err == nil {
		return filepath.ToSlash(relative)
	}
	return full
}
