// Package flux works out what Flux delivers to each cluster.
//
// It finds the Kustomizations that nothing in the repository delivers, and follows them as the controllers do: it builds a
// path, substitutes the variables, and takes up the Kustomizations and HelmReleases that come out. No Secret's data is used.
package flux

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// Apps returns the apps of all the clusters that Flux serves. The files are those of the workspace that declare Flux's objects.
func Apps(ctx context.Context, b *deliver.Builder, files []source.File) ([]*cluster.App, error) {
	r := newReader(b)
	deliveries, err := r.followRoots(ctx, r.entries(files))
	if err != nil {
		return nil, err
	}
	var apps []*cluster.App
	for _, d := range deliveries {
		apps = append(apps, d.apps()...)
	}
	return apps, nil
}

// Releases returns the HelmReleases among some objects that no Kustomization delivers. What they refer to is looked up in
// the objects, and then in their neighbours if those agree.
func Releases(ctx context.Context, b *deliver.Builder, objects, neighbours []*manifest.Object) ([]*cluster.App, error) {
	i := slices.IndexFunc(objects, func(o *manifest.Object) bool { return strings.Contains(textOf(o), helmGroup) })
	if i < 0 {
		return nil, nil
	}
	d := newReader(b).newDelivery(cluster.Destination{}, objects[i].File)
	d.neighbours = func(string) []*manifest.Object { return slices.Concat(neighbours, d.inFolder(path.Dir(d.from))) }
	for _, o := range inputsOf(objects) {
		if !isKustomization(o) && !isInstance(o) {
			d.add(object{Object: o, written: o, by: &step{}})
		}
	}
	if err := d.follow(ctx); err != nil {
		return nil, err
	}
	return d.apps(), nil
}

// A reader holds what all clusters share.
type reader struct {
	*deliver.Builder
	// documents has the objects that can steer Flux, by file, and reaches the files of each path that was looked at.
	documents map[string][]*manifest.Object
	reaches   map[string]reach
	// related are the names of the sources and ConfigMaps that mention Karpenter. It is nil until it is needed.
	related map[string]bool
}

func newReader(b *deliver.Builder) *reader {
	return &reader{Builder: b, documents: map[string][]*manifest.Object{}, reaches: map[string]reach{}}
}

// written returns the objects of a file that can steer Flux, as they are written.
func (r *reader) written(t deliver.Tree, name string) []*manifest.Object {
	objects, isRead := r.documents[name]
	if !isRead {
		objects = inputsOf(parseFile(t, name))
		r.documents[name] = objects
	}
	return objects
}

// parseFile gives nothing for a file that cannot be read. The walk or the build reports that.
func parseFile(t deliver.Tree, name string) []*manifest.Object {
	if !source.IsManifestName(name) {
		return nil
	}
	text, ok := t.Read(name)
	if !ok || new(manifest.Budget).AdmitAll(name, text) != nil {
		return nil
	}
	return manifest.Parse(name, []byte(text)).Objects
}

// inFolder returns the objects of a folder's own files, which the walk keeps only if they mention Karpenter.
func (d *delivery) inFolder(dir string) []*manifest.Object {
	t := d.Here(d.from)
	var objects []*manifest.Object
	for _, name := range d.List(t, dir) {
		if path.Dir(name) == dir {
			objects = append(objects, d.written(t, name)...)
		}
	}
	return objects
}

// isRelated reports whether a source or a ConfigMap of some name mentions Karpenter.
func (r *reader) isRelated(name string) bool {
	if r.related == nil {
		r.related = map[string]bool{}
		for _, o := range r.walked("karpenter") {
			if o.Root != nil && (o.Group() == sourceGroup || o.Kind() == configMap) {
				r.related[o.Name()] = true
			}
		}
	}
	return r.related[name]
}

// walked returns the documents of the workspace's manifests that hold some text.
func (r *reader) walked(text string) []*manifest.Object {
	files, _, _ := r.Workspace().Files() // discovery has reported the error
	var objects []*manifest.Object
	for _, f := range files {
		if source.IsManifestName(f.Path) && strings.Contains(f.Text(), text) {
			objects = append(objects, f.Parse().Objects...)
		}
	}
	return objects
}
