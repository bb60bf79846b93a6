package source

import (
	"context"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Workspace is the files at and below some paths. It is the one way to turn files into objects.
type Workspace struct {
	paths   []string
	options Options
	walker  Walker
	files   func() (walked, error)
}

type walked struct {
	files    []File
	findings finding.List
}

// Open returns the workspace of some files and folders. It reads nothing yet.
func Open(ctx context.Context, paths []string, options Options, walker Walker) *Workspace {
	w := &Workspace{paths: paths, options: options, walker: walker}
	w.files = sync.OnceValues(func() (walked, error) {
		files, findings, err := walker.Walk(ctx, paths)
		return walked{files, findings}, err
	})
	return w
}

// Paths are the files and folders as the user named them.
func (w *Workspace) Paths() []string { return w.paths }

// Files returns the text files that matter, sorted by path, and a finding for each that could not be read.
func (w *Workspace) Files() ([]File, finding.List, error) {
	all, err := w.files()
	return all.files, all.findings, err
}

// A Spec names a file, a folder, a kustomization or a chart.
type Spec struct {
	Path string
}

// Build returns the objects of one source. A source that is at fault gives findings, and no error.
func (w *Workspace) Build(ctx context.Context, spec Spec) ([]*manifest.Object, finding.List, error) {
	return Read(ctx, []string{spec.Path}, w.options)
}
