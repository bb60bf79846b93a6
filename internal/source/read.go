package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A reader gathers the objects of some sources, within the limits on their sum.
type reader struct {
	Options
	parts    []part
	findings finding.List
	// seen holds real paths, so that no file counts twice and no link leads in a circle.
	seen   map[string]bool
	budget manifest.Budget
	// unread is how many more bytes may be read, and full says that the run is past a limit.
	unread int64
	full   bool
	charts int
	// ignored holds the folders and manifests that were skipped because git ignores them.
	ignored []string

	// obstacle is that of the first source that was not built, and broken says that another had none.
	obstacle *Obstacle
	broken   bool
	// noHelm is the error of looking for helm, if a chart needed it.
	noHelm  error
	skipped []kustomize.Remote
}

// A part is a file that is still to be parsed, or the objects of a build. Files are parsed once all
// are known to be within the limits, so that too much input is refused before it has cost much.
type part struct {
	file *manifest.Admitted
	// named is false for a file that was only found in a folder, and is skipped if it is no manifest.
	named   bool
	objects []*manifest.Object
}

func (p part) parse() []*manifest.Object {
	if p.file == nil {
		return p.objects
	}
	objects := p.file.Parse().Objects
	if p.named || slices.ContainsFunc(objects, (*manifest.Object).LooksLikeManifest) {
		return objects
	}
	return nil
}

func (w *Workspace) newReader() *reader {
	return &reader{Options: w.options, seen: map[string]bool{}, unread: manifest.MaxInput}
}

func (r *reader) result() Result {
	result := Result{Findings: r.findings, Skipped: r.skipped}
	if r.full {
		return result
	}
	if !r.broken {
		result.Obstacle = r.obstacle
	}
	for _, p := range r.parts {
		result.Objects = append(result.Objects, p.parse()...)
	}
	result.Findings.Add(r.reportIgnored(result.Objects)...)
	return result
}

// fail records a source that was not built.
func (r *reader) fail(f finding.Finding, obstacle *Obstacle) {
	r.findings.Add(f)
	r.obstacle, r.broken = cmp.Or(r.obstacle, obstacle), r.broken || obstacle == nil
}

// named reads a source that the user gave, whatever its name.
func (r *reader) named(ctx context.Context, path string) error {
	if r.full {
		return nil
	}
	if path == Stdin {
		return r.stream("stdin", r.Stdin, 0, true)
	}
	if name := filepath.Base(path); name == "Chart.yaml" || kustomize.IsKustomization(name) && !r.isFluxObject(path) {
		path = filepath.Dir(path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !r.admits(path):
		return nil
	case info.IsDir():
		return r.folder(ctx, r.folderAt(path), true)
	}
	return r.file(path, info.Size(), true)
}

// found reads an entry of a folder, if it can hold manifests.
func (r *reader) found(ctx context.Context, c child) error {
	if r.full || isHidden(c.path) {
		return nil
	}
	info, err := os.Stat(c.path)
	switch {
	case (err != nil || !info.IsDir()) && !IsManifestName(c.path):
		return nil
	case c.ignored && c.Name() != journal.Name: // the mark of a stopped migration has to fail the render
		r.ignored = append(r.ignored, c.path)
		return nil
	case err != nil:
		return err
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil // reading a pipe or a device may never end
	case !r.admits(c.path):
		return nil
	case c.IsDir():
		return r.folder(ctx, c.enter(), false)
	case info.IsDir():
		return r.folder(ctx, r.folderAt(c.path), false)
	}
	return r.file(c.path, info.Size(), false)
}

func (r *reader) file(path string, size int64, named bool) error {
	file, err := r.root().Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.stream(path, file, size, named)
}

var templateName = regexp.MustCompile(`(?i)\.(tpl|tmpl|tftpl|gotmpl|template|j2|jinja2?|erb|mustache)(\.(ya?ml|json))?$`)

// IsTemplateName reports whether a file's name says that a template engine fills it in.
func IsTemplateName(path string) bool {
	return templateName.MatchString(path)
}

// IsManifestName reports whether a file is named as YAML or JSON.
func IsManifestName(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// admits takes each file or folder once, and none that is outside the root.
func (r *reader) admits(path string) bool {
	if !r.root().Holds(path) {
		r.fail(Outside(path).At(finding.Position{File: path}), nil)
		return false
	}
	resolved := disk.Real(path)
	seen := r.seen[resolved]
	r.seen[resolved] = true
	return !seen
}

// Outside is the finding for a path that leaves the root.
func Outside(path string) finding.Finding {
	return finding.OutsideRepository.New(fmt.Sprintf("The path %s leads outside the repository.", path), "Use only files of this repository.")
}

func (r *reader) folder(ctx context.Context, f folder, named bool) error {
	children, err := f.list()
	if err != nil {
		return err
	}
	// An ignored kustomization or Chart.yaml counts only in a folder that was named.
	isKustomization, isChart := false, false
	for _, c := range children {
		if (named || !c.ignored) && !c.IsDir() {
			isKustomization = isKustomization || kustomize.IsKustomization(c.path) && !r.isFluxObject(c.path)
			isChart = isChart || c.Name() == "Chart.yaml"
		}
	}
	switch {
	case isKustomization:
		return r.kustomization(f.path, r.Build)
	case isChart:
		return r.chart(ctx, f.path, r.Chart)
	}
	for _, c := range children {
		if err := r.found(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) isFluxObject(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > r.unread {
		return false
	}
	data, _ := r.root().ReadFile(path) // the build says why a file cannot be read
	return kustomize.IsFluxObject(data)
}

// stream reads one file.
func (r *reader) stream(name string, in io.Reader, size int64, named bool) error {
	var data []byte
	if size <= r.unread {
		var err error
		if data, err = io.ReadAll(io.LimitReader(in, r.unread+1)); err != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}
	}
	r.unread -= max(size, int64(len(data)))
	if r.unread < 0 {
		r.add(part{}, new(manifest.InputTooLarge(name)))
		return nil
	}
	file, past := r.budget.Split(name, manifest.Decode(data))
	r.add(part{file: file, named: named}, past)
	return nil
}

// add takes a part, unless it has brought the run past a limit.
func (r *reader) add(p part, past *finding.Finding) {
	r.full = past != nil
	if r.full {
		r.findings.Add(*past)
		return
	}
	r.parts = append(r.parts, p)
}

func (r *reader) kustomization(dir string, options kustomize.Options) error {
	options.Root = cmp.Or(string(r.root()), options.Root)
	options.Skipped = func(remote kustomize.Remote) {
		if !slices.Contains(r.skipped, remote) {
			r.skipped = append(r.skipped, remote)
		}
	}
	objects, err := kustomize.Kustomization(dir, options)
	r.add(part{objects: objects}, r.budget.AdmitObjects(dir, objects))
	if failure, ok := errors.AsType[*kustomize.Error](err); ok {
		r.fail(failure.Finding, failure.Obstacle)
		return nil
	}
	return err
}
