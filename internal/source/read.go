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

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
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

	// obstacle is that of the first source that was not built, and broken says that another had none.
	obstacle *Obstacle
	broken   bool
	// noHelm is the error of looking for helm, if a chart needed it.
	noHelm error
}

// A part is a file that is still to be parsed, or the objects of a build. Files are parsed once all
// are known to be within the limits, so that too much input is refused before it has cost much.
type part struct {
	name, text string
	// named is false for a file that was only found in a folder, and is passed over if it is no manifest.
	named   bool
	objects []*manifest.Object
}

func (p part) parse() []*manifest.Object {
	if p.text == "" {
		return p.objects
	}
	objects := manifest.ParseText(p.text, finding.Position{File: p.name, Line: 1}).Objects
	if p.named || slices.ContainsFunc(objects, (*manifest.Object).LooksLikeManifest) {
		return objects
	}
	return nil
}

func (w *Workspace) newReader() *reader {
	return &reader{Options: w.options, seen: map[string]bool{}, unread: manifest.MaxInput}
}

func (r *reader) result() Result {
	result := Result{Findings: r.findings}
	if r.full {
		return result
	}
	if !r.broken {
		result.Obstacle = r.obstacle
	}
	for _, p := range r.parts {
		result.Objects = append(result.Objects, p.parse()...)
	}
	return result
}

// fail records a source that was not built.
func (r *reader) fail(f finding.Finding, obstacle *Obstacle) {
	r.findings.Add(f)
	r.obstacle, r.broken = cmp.Or(r.obstacle, obstacle), r.broken || obstacle == nil
}

// path reads one source. Named says that the user gave it, as opposed to its folder.
func (r *reader) path(ctx context.Context, path string, named bool) error {
	if r.full {
		return nil
	}
	if named && path == Stdin {
		return r.stream("stdin", r.Stdin, 0, true)
	}
	if name := filepath.Base(path); named && (kustomize.IsKustomization(name) || name == "Chart.yaml") {
		path = filepath.Dir(path)
	}
	info, err := os.Stat(path)
	switch {
	case !named && (err != nil || !info.IsDir()) && !IsManifestName(path):
		return nil
	case err != nil:
		return err
	case !named && !info.IsDir() && !info.Mode().IsRegular():
		return nil // reading a pipe or a device may never end
	case !r.isNew(path):
		return nil
	case info.IsDir():
		return r.folder(ctx, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.stream(path, file, info.Size(), named)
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

func (r *reader) isNew(path string) bool {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	seen := r.seen[path]
	r.seen[path] = true
	return !seen
}

func (r *reader) folder(ctx context.Context, dir string) error {
	switch {
	case kustomize.File(filesys.MakeFsOnDisk(), dir) != "":
		return r.kustomization(dir, r.Build)
	case helm.Is(dir):
		return r.chart(ctx, dir, r.Chart)
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && !strings.HasPrefix(entry.Name(), ".") {
			err = r.path(ctx, filepath.Join(dir, entry.Name()), false)
		}
	}
	return err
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
	if r.unread -= max(size, int64(len(data))); r.unread < 0 {
		r.add(part{}, new(manifest.InputTooLarge(name)))
		return nil
	}
	text := manifest.Decode(data)
	r.add(part{name: name, text: text, named: named}, r.budget.Admit(name, text))
	return nil
}

// add takes a part, unless it has brought the run past a limit.
func (r *reader) add(p part, past *finding.Finding) {
	if r.full = past != nil; r.full {
		r.findings.Add(*past)
		return
	}
	r.parts = append(r.parts, p)
}

func (r *reader) kustomization(dir string, options kustomize.Options) error {
	objects, err := kustomize.Kustomization(dir, options)
	r.add(part{objects: objects}, r.budget.AdmitObjects(dir, objects))
	if failure, ok := errors.AsType[*kustomize.Error](err); ok {
		r.fail(failure.Finding, failure.Obstacle)
		return nil
	}
	return err
}
