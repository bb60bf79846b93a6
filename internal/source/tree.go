package source

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A Tree is the files of one repository, at one revision. Nothing that is read or built through it
// leaves the repository, or uses the network.
type Tree struct {
	// Top is the folder at which the repository's own paths start, spelt as File.Path is.
	Top string

	w *Workspace
}

// TreeAt returns the tree of another folder, such as a checkout of another repository.
func (w *Workspace) TreeAt(dir string) Tree {
	return Tree{filepath.ToSlash(fromWorkingFolder(dir)), w.within(disk.Real(dir))}
}

// Trees returns the trees that a file of the workspace may belong to, outermost first: its repository, and then each
// folder on the way down to it, since a repository may hold what is elsewhere a repository of its own.
func (w *Workspace) Trees(file string) []Tree {
	dir := filepath.Dir(disk.Real(file))
	root, outermost := w.boundAt(dir), w.options.earlierForm
	if outermost == "" || !disk.IsBelow(root, outermost) {
		outermost = root
	}
	confined := w.within(root)
	var trees []Tree
	for ; disk.IsBelow(outermost, dir); dir = filepath.Dir(dir) {
		if trees = append(trees, Tree{filepath.ToSlash(fromWorkingFolder(dir)), confined}); dir == outermost {
			break
		}
	}
	if len(trees) == 0 {
		return []Tree{{filepath.ToSlash(fromWorkingFolder(outermost)), confined}}
	}
	slices.Reverse(trees)
	return trees
}

// boundAt returns the repository that holds a real, absolute path.
func (w *Workspace) boundAt(absolute string) string {
	bounds := w.bounds()
	if i := slices.IndexFunc(bounds, func(bound string) bool { return disk.IsBelow(bound, absolute) }); i >= 0 {
		return bounds[i]
	}
	return append(slices.Clip(bounds), disk.Real("."))[0]
}

func (w *Workspace) findBounds() []string {
	var bounds []string
	for _, given := range w.paths {
		bound := cmp.Or(w.options.Root, w.options.linkBound, boundOf(disk.Real(given)))
		if info, err := os.Stat(bound); err == nil && !info.IsDir() {
			bound = filepath.Dir(bound)
		}
		bounds = append(bounds, bound)
	}
	return bounds
}

// within returns the workspace that builds as a delivery tool does, inside one folder. It has none of the user's values.
func (w *Workspace) within(root string) *Workspace {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.confined[root] == nil {
		options := w.options
		options.Root = root
		options.Build.Unrestricted, options.Build.Helm, options.Build.Offline, options.Build.SkipRemote = true, true, true, true
		options.Chart = helm.Options{
			KubeVersion: options.Chart.KubeVersion, APIVersions: options.Chart.APIVersions, Offline: true, SkipRemote: true,
		}
		w.confined[root] = newWorkspace(w.paths, options, w.files)
	}
	return w.confined[root]
}

// Join spells a path from the top as File.Path is.
func (t Tree) Join(name string) string { return Spell(path.Join(t.Top, name)) }

// Spell gives a path that leaves the working folder and comes back into it as File.Path has it. It follows no link.
func Spell(name string) string {
	if !strings.HasPrefix(name, "../") {
		return name
	}
	working := disk.Real(".")
	relative, err := filepath.Rel(working, filepath.Join(working, name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// Path is Join, and is not ok for a path that leaves the repository.
func (t Tree) Path(name string) (string, bool) {
	full := t.Join(name)
	return full, t.Holds(full)
}

// Holds reports whether a path, spelt as File.Path is, stays inside the repository.
func (t Tree) Holds(name string) bool { return t.w.options.root().Holds(name) }

// Exists reports whether the repository has a file or folder.
func (t Tree) Exists(name string) bool { return t.Holds(name) && pathExists(name) }

// Read returns a file's text.
func (t Tree) Read(name string) (text string, ok bool) {
	if !t.Holds(name) {
		return "", false
	}
	return t.w.Read(name)
}

// Build is Workspace.Build. A chart without settings for the cluster's version and APIs gets those of the command.
func (t Tree) Build(ctx context.Context, spec Spec) (Result, error) {
	if spec.Helm != nil {
		chart, host := *spec.Helm, t.w.options.Chart
		chart.KubeVersion, chart.SkipRemote = cmp.Or(chart.KubeVersion, host.KubeVersion), true
		if len(chart.APIVersions) == 0 {
			chart.APIVersions = host.APIVersions
		}
		if spec.Helm = &chart; len(chart.APIVersions) == 0 {
			return t.w.buildForAnyCluster(ctx, spec)
		}
	}
	return t.w.Build(ctx, spec)
}

// List returns the files at and below a path, in order, without those that git ignores. It follows no link to a folder.
func (t Tree) List(name string) []string {
	info, err := os.Stat(name)
	switch {
	case err != nil || !t.Holds(name):
		return nil
	case !info.IsDir():
		return []string{name}
	}
	var files []string
	var list func(folder)
	list = func(f folder) {
		children, _ := f.list() // the walk or the build reports a folder that cannot be listed
		for _, c := range children {
			switch {
			case c.ignored:
			case c.IsDir():
				below := c.enter()
				// Only from above the working folder does a folder lead back towards it.
				if strings.Trim(f.path, `./\`) == "" {
					below.path = Spell(filepath.ToSlash(below.path))
				}
				list(below)
			case c.Type()&^fs.ModeSymlink == 0:
				files = append(files, filepath.ToSlash(c.path))
			}
		}
	}
	list(t.w.options.folderAt(name))
	return files
}

// Kustomization says what the kustomization in a folder reads. It is not ok if there is none.
func (t Tree) Kustomization(dir string) (kustomize.Root, bool) {
	t.w.layersMutex.Lock()
	defer t.w.layersMutex.Unlock()
	if t.w.layers == nil {
		t.w.layers = kustomize.LoadGraph(nil, t.w.readNamed)
	}
	return t.w.layers.At(dir)
}

// Relative gives a file's path from the top.
func (t Tree) Relative(name string) string { return Below(t.Top, name) }

// Below gives a file's path from a folder. Both are spelt as File.Path is.
func Below(dir, name string) string {
	if dir == "." {
		return name
	}
	if below, ok := strings.CutPrefix(name+"/", dir+"/"); ok && strings.Trim(dir, "./") != "" {
		return cmp.Or(strings.TrimSuffix(below, "/"), ".")
	}
	working := disk.Real(".")
	relative, _ := filepath.Rel(filepath.Join(working, dir), filepath.Join(working, name)) // both are absolute
	return filepath.ToSlash(relative)
}

// ChartContents is Workspace.ChartContents.
func (t Tree) ChartContents(location string) (contents []helm.Content, whole bool) {
	return t.w.ChartContents(location)
}

// IsRepository reports whether git marks the tree's bounds.
func (t Tree) IsRepository() bool {
	return t.w.options.checkoutOf != "" || gitTop(t.w.options.Root) != ""
}

// Unconfined returns the tree with no bounds on what is read. It still uses no network.
func (t Tree) Unconfined() Tree { return Tree{t.Top, t.w.within("")} }
