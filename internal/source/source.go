// Package source turns files, folders, streams, kustomizations and charts into objects.
package source

import (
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

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ErrNoChart means that values would have been ignored.
var ErrNoChart = errors.New("values were given, and no source is a chart")

// Options say how sources are read.
type Options struct {
	Stdin io.Reader
	Build kustomize.Options
	Chart helm.Options
}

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

// Read returns the objects of the paths, in order. A folder with a kustomization or a Chart.yaml is
// one source. Any other is searched, in order of name, for .yaml, .yml and .json files and for such
// folders, leaving out hidden ones. A source that is at fault gives findings, and no error.
func Read(ctx context.Context, paths []string, options Options) ([]*manifest.Object, finding.List, error) {
	r := &reader{Options: options, seen: map[string]bool{}, unread: manifest.MaxInput}
	for _, path := range paths {
		if err := r.path(ctx, path, true); err != nil {
			return nil, nil, err
		}
	}
	if r.full {
		return nil, r.findings, nil
	}
	if r.charts == 0 && len(options.Chart.ValueFiles)+len(options.Chart.Set) > 0 {
		return nil, nil, ErrNoChart
	}
	var objects []*manifest.Object
	for _, p := range r.parts {
		objects = append(objects, p.parse()...)
	}
	return objects, r.findings, nil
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
		return r.kustomization(dir)
	case helm.Is(dir):
		return r.chart(ctx, dir)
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

func (r *reader) kustomization(dir string) error {
	objects, err := kustomize.Kustomization(dir, r.Build)
	r.add(part{objects: objects}, r.budget.AdmitObjects(dir, objects))
	if failure, ok := errors.AsType[*kustomize.Error](err); ok {
		r.findings.Add(failure.Finding)
		return nil
	}
	return err
}

func (r *reader) chart(ctx context.Context, dir string) error {
	r.charts++
	objects, findings, err := Chart(ctx, dir, r.Chart)
	r.add(part{objects: objects}, r.budget.AdmitObjects(dir, objects))
	r.findings.Add(findings...)
	return err
}
