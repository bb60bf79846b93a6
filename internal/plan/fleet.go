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

// A fleet is a cluster's pools and classes.
type fleet map[id]*manifest.Object

func inFleet(o *manifest.Object) bool {
	return (karpenter.IsNodePool(o) || karpenter.IsNodeClass(o)) && !o.Fragment
}

func fleetOf(objects []*manifest.Object) fleet {
	f := fleet{}
	for _, o := range objects {
		if inFleet(o) {
			f[idOf(o)] = o
		}
	}
	return f
}

// has reports whether any object passes a test.
func (f fleet) has(test func(*manifest.Object) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f)), test)
}

func (f fleet) sorted() []*manifest.Object {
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
