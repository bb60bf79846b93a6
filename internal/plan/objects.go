package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An id names a pool or class within a cluster.
type id struct{ kind, name string }

func idOf(o *manifest.Object) id { return id{o.Kind(), o.Name()} }

func (i id) String() string { return i.kind + "/" + i.name }

// An objectSet is a cluster's NodePools and EC2NodeClasses, or their alpha forms.
type objectSet map[id]*manifest.Object

func isPoolOrClass(o *manifest.Object) bool {
	return (karpenter.IsNodePool(o) || karpenter.IsNodeClass(o)) && !o.Fragment
}

func objectSetOf(objects []*manifest.Object) objectSet {
	f := objectSet{}
	for _, o := range objects {
		if isPoolOrClass(o) {
			f[idOf(o)] = o
		}
	}
	return f
}

// has reports whether any object passes a test.
func (f objectSet) has(test func(*manifest.Object) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f)), test)
}

func (f objectSet) sorted() []*manifest.Object {
	return slices.SortedFunc(maps.Values(f), func(a, b *manifest.Object) int {
		return strings.Compare(idOf(a).String(), idOf(b).String())
	})
}

// classOf names the class that a pool refers to. Its kind is empty for another provider's.
func classOf(pool *manifest.Object) id {
	name := pool.Root.At(karpenter.ReferencePath(pool) + ".name").Text()
	switch {
	case karpenter.IsForeign(pool):
		return id{name: name}
	case pool.Kind() == karpenter.Provisioner:
		return id{karpenter.AWSNodeTemplate, name}
	}
	return id{karpenter.EC2NodeClass, name}
}
