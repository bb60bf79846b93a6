package overlay

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A Reader gives a file's bytes and its real path.
type Reader = kustomize.Reader

// A Graph is a set of kustomizations, and all that they name.
type Graph struct {
	// Layers holds each kustomization after those that it includes.
	Layers []*Layer

	read    Reader
	byPath  map[string]*Layer
	files   map[string]*file
	patches map[string]bool
}

// A Layer is one kustomization or component.
type Layer struct {
	// Dir is the folder that kustomize is run on, and Path the kustomization in it.
	Dir, Path string

	file *file
	// draft is a copy of the kustomization, which a translation edits.
	draft        *manifest.Object
	resources    []resource
	components   []*Layer
	patches      []*patch
	replacements []*file
	references   []*file
	// reach holds the path of every file that a build of the layer reads.
	reach    map[string]bool
	included bool
	// relevant says that one of those files mentions Karpenter.
	relevant bool
	// rendered says that the build lists this program as a transformer.
	rendered bool
	// absent holds the resources and components that are neither a file nor a layer.
	absent []string

	before *Build
}

// A resource is a file or a layer.
type resource struct {
	file  *file
	layer *Layer
}

// A file is parsed when it is first needed, since most have nothing to do with Karpenter.
type file struct {
	path     string
	data     []byte
	relevant bool
	parsed   *manifest.File
}

func (f *file) objects() []*manifest.Object {
	if f.parsed == nil {
		f.parsed = manifest.ParseKustomized(f.path, f.data)
	}
	return f.parsed.Objects
}

// Load reads the kustomizations among the paths, and whatever they name, wherever that lies.
func Load(paths []string, read Reader) *Graph {
	g := &Graph{read: read, byPath: map[string]*Layer{}, files: map[string]*file{}, patches: map[string]bool{}}
	for _, name := range paths {
		if kustomize.IsKustomization(name) {
			g.layer(path.Dir(name))
		}
	}
	return g
}

func (g *Graph) file(name string) *file {
	if f := g.files[name]; f != nil {
		return f
	}
	name, data, ok := g.read(name)
	if ok && g.files[name] == nil {
		g.files[name] = &file{path: name, data: data, relevant: manifest.MentionsKarpenter(manifest.Decode(data))}
	}
	return g.files[name]
}

func (g *Graph) layer(dir string) *Layer {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		f := g.file(path.Join(dir, name))
		if f == nil {
			continue
		}
		// A layer that is still being loaded is nil here, which breaks a cycle.
		if l, seen := g.byPath[f.path]; seen {
			return l
		}
		g.byPath[f.path] = nil
		g.byPath[f.path] = g.load(f)
		return g.byPath[f.path]
	}
	return nil
}

func (g *Graph) load(f *file) *Layer {
	i := slices.IndexFunc(f.objects(), func(o *manifest.Object) bool { return o.Root.Is(manifest.Map) })
	if i < 0 || kustomize.IsFluxObject(f.data) {
		return nil
	}
	l := &Layer{Dir: path.Dir(f.path), Path: f.path, file: f, draft: f.objects()[i].Edit(), reach: map[string]bool{}}
	l.reads(f)
	root := l.draft.Root
	for _, entry := range slices.Concat(root.Get("resources").Items(), root.Get("bases").Items()) {
		if named := g.named(l, entry); named != nil {
			l.resources = append(l.resources, resource{file: named})
		} else if below := g.include(l, entry); below != nil {
			l.resources = append(l.resources, resource{layer: below})
		}
	}
	for _, entry := range root.Get("components").Items() {
		if below := g.include(l, entry); below != nil {
			l.components = append(l.components, below)
		}
	}
	g.loadPatches(l)
	g.loadSettings(l)
	g.Layers = append(g.Layers, l)
	return l
}

// loadSettings reads the files that steer a build and are not part of its output.
func (g *Graph) loadSettings(l *Layer) {
	root := l.draft.Root
	for _, entry := range root.Get("replacements").Items() {
		if named := g.named(l, entry.Get("path")); named != nil {
			l.replacements = append(l.replacements, named)
		}
	}
	for _, entry := range root.Get("configurations").Items() {
		if named := g.named(l, entry); named != nil {
			l.references = append(l.references, named)
		}
	}
	for _, entry := range root.Get("transformers").Items() {
		l.rendered = l.rendered || strings.Contains(entry.Text(), "karpenter-render.dev")
		if named := g.named(l, entry); named != nil {
			l.rendered = l.rendered || bytes.Contains(named.data, []byte("karpenter-render"))
			g.loadTransformers(l, named)
		}
	}
}

// loadTransformers finds the patch files of kustomize's built-in transformers.
func (g *Graph) loadTransformers(l *Layer, f *file) {
	for _, o := range f.objects() {
		if o.APIVersion() != konfig.BuiltinPluginApiVersion || !strings.HasPrefix(o.Kind(), "Patch") {
			continue
		}
		for _, name := range append(slices.Clone(o.Root.Get("paths").Items()), o.Root.Get("path")) {
			if named := g.named(l, name); named != nil {
				g.patches[named.path] = true
			}
		}
	}
}

// named returns the file that an entry of a layer names, if there is one.
func (g *Graph) named(l *Layer, entry *manifest.Node) *file {
	if entry.Text() == "" {
		return nil
	}
	f := g.file(l.locate(entry.Text()))
	if f != nil {
		l.reads(f)
	}
	return f
}

func (g *Graph) include(l *Layer, entry *manifest.Node) *Layer {
	below := g.layer(l.locate(entry.Text()))
	if below == nil {
		l.absent = append(l.absent, entry.Text())
		return nil
	}
	below.included = true
	l.rendered, l.relevant = l.rendered || below.rendered, l.relevant || below.relevant
	for name := range below.reach {
		l.reach[name] = true
	}
	return below
}

func (l *Layer) locate(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(l.Dir, name)
}

func (l *Layer) reads(f *file) {
	l.reach[f.path] = true
	l.relevant = l.relevant || f.relevant
}

func (l *Layer) lists(path string) bool {
	return slices.ContainsFunc(l.resources, func(r resource) bool { return r.file != nil && r.file.path == path })
}

func (l *Layer) isComponent() bool {
	return l.draft.Kind() == types.ComponentKind
}

// Reads reports whether a build of the layer reads a file.
func (l *Layer) Reads(path string) bool {
	return l.reach[path]
}
