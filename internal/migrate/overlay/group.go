package overlay

import (
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A Group is the kustomizations that share files about Karpenter. A shared file has one content,
// so they are migrated together and to one release.
type Group struct {
	// Roots are the layers that no other includes.
	Roots []*Layer

	graph *Graph
}

// Groups returns the groups that have to do with Karpenter.
func (g *Graph) Groups() []*Group {
	var groups []*Group
	for _, l := range g.Layers {
		if l.included || !l.relevant && !l.patchesKarpenter() {
			continue
		}
		joined := &Group{graph: g}
		groups = slices.DeleteFunc(groups, func(other *Group) bool {
			shares := other.shares(l)
			if shares {
				joined.Roots = append(joined.Roots, other.Roots...)
			}
			return shares
		})
		joined.Roots = append(joined.Roots, l)
		groups = append(groups, joined)
	}
	return groups
}

func (g *Group) shares(l *Layer) bool {
	for name := range l.reach {
		f := g.graph.files[name]
		if g.Reads(name) && (f.relevant || g.graph.patches[name] || kustomize.NamesKarpenterKind(string(f.data))) {
			return true
		}
	}
	return false
}

// Reads reports whether a build of the group reads a file.
func (g *Group) Reads(path string) bool {
	return slices.ContainsFunc(g.Roots, func(l *Layer) bool { return l.reach[path] })
}

// Paths returns the files that the group's builds read, in order.
func (g *Group) Paths() []string {
	all := map[string]bool{}
	for _, l := range g.Roots {
		maps.Copy(all, l.reach)
	}
	return slices.Sorted(maps.Keys(all))
}

// Objects returns the documents of the files that mention Karpenter and are not patches.
func (g *Group) Objects() []*manifest.Object {
	return g.graph.objects(g.Paths())
}

func (g *Graph) objects(paths []string) []*manifest.Object {
	var objects []*manifest.Object
	for _, name := range paths {
		f := g.files[name]
		if !f.relevant || g.patches[name] || kustomize.IsKustomization(name) {
			continue
		}
		for _, o := range f.objects() {
			if isRelevant(o) {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

// isRelevant reports whether an object of a file mentions Karpenter.
func isRelevant(o *manifest.Object) bool {
	text, err := o.YAML()
	return err == nil && manifest.MentionsKarpenter(text)
}

func (g *Group) layers() []*Layer {
	var layers []*Layer
	for _, l := range g.graph.Layers {
		if g.Reads(l.Path) {
			layers = append(layers, l)
		}
	}
	return layers
}

// Mark sets Fragment on the objects of patch files, and gives every object its Tree: the group
// that reads its file, or else its place among the plain folders.
func (g *Graph) Mark(objects []*manifest.Object) {
	trees := map[string]string{}
	for _, group := range g.Groups() {
		for _, name := range group.Paths() {
			trees[name] = group.Roots[0].Path
		}
	}
	var plain []*manifest.Object
	for _, o := range objects {
		o.Fragment, o.Tree = g.patches[o.File], trees[o.File]
		if o.Tree == "" {
			plain = append(plain, o)
		}
	}
	for _, tree := range cluster.ConversionSets(plain) {
		for _, o := range tree {
			o.Tree = tree[0].File
		}
	}
}
