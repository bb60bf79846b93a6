// Package source turns files, folders, streams, kustomizations and charts into objects.
//
// A Workspace walks its paths once, parses each file once, and builds each Spec once.
package source

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ErrNoChart means that values would have been ignored.
var ErrNoChart = errors.New("values were given, and no source is a chart")

// Options say how a workspace is read.
type Options struct {
	Stdin io.Reader
	// Build and Chart are the settings for a Spec that has none of its own.
	Build kustomize.Options
	Chart helm.Options
	// Root, if set, is a folder that no build and no link may leave.
	Root string
	// Committed says that the paths hold only committed files, as an export of a commit does, so that none is ignored.
	Committed bool

	// Keep chooses the files that Files returns, by their path and their text. The text comes in parts if it
	// is long, and is only valid during the call. Without Keep, the files that mention Karpenter or its kinds are chosen.
	// Kustomizations always are. It is called from several goroutines.
	Keep func(path string, text []byte) bool
	// Progress, if set, is called once for each file that the walk has looked at and for each build, from several goroutines.
	Progress func()

	// linkBound is the top of a base, which has no .git to mark it.
	linkBound string
	// checkoutOf is the repository of which linkBound holds a commit, and earlierForm a folder that was given as a base.
	checkoutOf, earlierForm string
}

func (o Options) root() disk.Root { return disk.Root(o.Root) }

// A Workspace is the files at and below some paths. It is the one way to turn files into objects.
type Workspace struct {
	paths   []string
	options Options
	files   func() (walked, error)
	graph   func() *kustomize.Graph
	// bounds holds the repository of each path.
	bounds func() []string

	mutex    sync.Mutex
	builds   map[string]func() (Result, error)
	confined map[string]*Workspace

	// layers grows with each kustomization that a tree is asked about.
	layersMutex sync.Mutex
	layers      *kustomize.Graph
}

type walked struct {
	files               []File
	links               []Link
	findings            finding.List
	archives, declaring []string
	pods                []PodFile
}

// Open returns the workspace of some files and folders. It reads nothing yet.
func Open(ctx context.Context, paths []string, options Options) *Workspace {
	return newWorkspace(paths, options, func() (walked, error) { return walkPaths(ctx, paths, options) })
}

func newWorkspace(paths []string, options Options, walk func() (walked, error)) *Workspace {
	if options.Root != "" {
		options.Root = disk.Real(options.Root)
	}
	w := &Workspace{paths: paths, options: options, files: sync.OnceValues(walk), builds: map[string]func() (Result, error){}}
	w.graph, w.bounds, w.confined = sync.OnceValue(w.loadGraph), sync.OnceValue(w.findBounds), map[string]*Workspace{}
	return w
}

// Paths are the files and folders as the user named them.
func (w *Workspace) Paths() []string { return w.paths }

// Files returns the text files that Options.Keep chooses, each once and sorted by path, and a finding for
// each that could not be read. Past a limit on their sum it returns no files.
func (w *Workspace) Files() ([]File, finding.List, error) {
	all, err := w.files()
	return slices.Clone(all.files), slices.Clone(all.findings), err
}

// Read returns the text of any file that the workspace may read, whether or not the walk has kept it.
func (w *Workspace) Read(path string) (text string, ok bool) {
	_, data, ok := w.readNamed(path)
	return manifest.Decode(data), ok
}

// HasValues reports whether the user has given charts their values.
func (w *Workspace) HasValues() bool { return len(w.options.Chart.ValueFiles) > 0 }

// Links returns the symbolic links that the walk followed, in order. Files has what they lead to under its own name.
func (w *Workspace) Links() []Link {
	all, _ := w.files() // Files reports the error
	return all.links
}

// File returns one of Files by its path.
func (w *Workspace) File(path string) (File, bool) {
	all, _ := w.files() // Files reports the error
	i, found := slices.BinarySearchFunc(all.files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{}, false
	}
	return all.files[i], true
}

// Kustomizations returns the top-level kustomizations, sorted by path.
// Their paths are spelled as File.Path is. There are none if Files fails.
func (w *Workspace) Kustomizations() []kustomize.Root { return w.graph().Roots() }

// Kustomized reports whether a file is a kustomization or a Component, or is named by any of them.
func (w *Workspace) Kustomized(path string) bool { return w.graph().Reads(path) }

func (w *Workspace) loadGraph() *kustomize.Graph {
	all, _ := w.files() // Files reports the error
	var paths []string
	for _, f := range all.files {
		paths = append(paths, f.Path)
	}
	return kustomize.LoadGraph(paths, w.readNamed)
}

// readNamed reads a file that a kustomization names, which the walk may not have kept. The build reports one that cannot be read.
func (w *Workspace) readNamed(name string) (string, []byte, bool) {
	if f, ok := w.File(name); ok {
		return f.Path, f.Data, true
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > manifest.MaxInput {
		return "", nil, false
	}
	resolved, _, err := Locate(name)
	if err != nil {
		return "", nil, false
	}
	if changed, ok := w.options.Build.FS.(changedDisk); ok && !changed.Exists(resolved) {
		return "", nil, false
	}
	data, err := w.options.root().ReadFile(resolved)
	return filepath.ToSlash(resolved), data, err == nil
}

// A Result is what a source comes to.
type Result struct {
	// Objects are shared by all who ask for the same Spec. Change only the copies that Edit gives.
	Objects []*manifest.Object
	// Findings hold an error if the source was not built.
	Findings finding.List
	// Obstacle is set if the build failed only for want of a flag, the network, a plugin or helm.
	// A failure without one means that the source is broken.
	Obstacle *Obstacle
	// Skipped are the remote resources and charts that a kustomization was built without.
	Skipped []kustomize.Remote
}

// An Obstacle says why a source was not built, though it may be sound.
type Obstacle = kustomize.Obstacle

// Build returns the objects of one source, and builds equal specs once. A source that is at fault gives findings, and no error.
func (w *Workspace) Build(ctx context.Context, spec Spec) (Result, error) {
	key := spec.String()
	w.mutex.Lock()
	build := w.builds[key]
	if build == nil {
		build = sync.OnceValues(func() (Result, error) { return w.build(ctx, spec) })
		w.builds[key] = build
	}
	w.mutex.Unlock()
	result, err := build()
	result.Objects, result.Findings = slices.Clone(result.Objects), slices.Clone(result.Findings)
	return result, err
}

func (w *Workspace) build(ctx context.Context, spec Spec) (Result, error) {
	r := w.newReader()
	var err error
	switch {
	case spec.Helm != nil:
		err = r.chart(ctx, spec.Path, *spec.Helm)
	case spec.Kustomize != nil:
		err = r.kustomization(spec.Path, spec.Kustomize.options(r.Build))
	case spec.Flux != nil:
		err = r.flux(spec.Path, *spec.Flux)
	case spec.Directory != nil:
		err = r.directory(spec.Path, *spec.Directory)
	default:
		err = r.named(ctx, spec.Path)
	}
	if w.options.Progress != nil {
		w.options.Progress()
	}
	if err != nil {
		return Result{}, err
	}
	return r.result(), nil
}

// Objects returns the objects of all the paths, in order. A folder with a kustomization or a Chart.yaml is
// one source. Any other is searched, in order of name, for .yaml, .yml and .json files and for such
// folders, leaving out what is hidden or ignored by git. A source that is at fault gives findings, and no error.
func (w *Workspace) Objects(ctx context.Context) ([]*manifest.Object, finding.List, error) {
	r := w.newReader()
	for _, path := range w.paths {
		if err := r.named(ctx, path); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case r.noHelm != nil:
		return nil, nil, r.noHelm
	case !r.full && r.charts == 0 && len(r.Chart.ValueFiles)+len(r.Chart.Set) > 0:
		return nil, nil, ErrNoChart
	}
	result := r.result()
	return result.Objects, result.Findings, nil
}
