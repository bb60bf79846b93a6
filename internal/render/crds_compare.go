package render

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A comparison is how a set's CRDs differ from the nearest release's. Each is compared by itself, since
// one odd file says nothing about the others. For the same reason, a CRD that the nearest release lacks does not count.
type comparison struct {
	// stale says which CRD is another release's, if one is.
	stale string
	// odd names a CRD that has no release's fields, and no new one.
	odd string
	// changed says that some CRD is no known release's.
	changed bool
}

func (r *run) compare(s *crdSet, nearest release.Release) comparison {
	var found comparison
	sameFields := map[string][]release.Release{}
	for _, c := range nearest.CRDs() {
		o := s.named(c.Name)
		if o == nil {
			continue
		}
		like := crd.Lookalikes(shapesOf(o))
		switch {
		case slices.Contains(like.Releases, nearest):
			sameFields[c.Name] = like.Releases
			found.changed = found.changed || like.Adds
		case len(like.Releases) > 0:
			return comparison{stale: fmt.Sprintf("%s has the fields of Karpenter %s", c.Name, like.Releases[0].Line())}
		case like.Adds:
			found.changed = true
		default:
			found.odd, found.changed = c.Name, true
		}
	}
	if found.changed {
		return found
	}
	// A release may change only rules or descriptions. So did earlier ones, and only their files tell which this is.
	for _, c := range nearest.CRDs() {
		if o := s.named(c.Name); o != nil {
			switch twin, sure := r.findTwin(o, append([]release.Release{nearest}, sameFields[c.Name]...)); {
			case twin.IsZero():
				found.changed = found.changed || sure
			case twin.Line() != nearest.Line():
				return comparison{stale: fmt.Sprintf("%s is that of Karpenter %s", c.Name, twin.Line())}
			}
		}
	}
	return found
}

// findTwin returns the first of some releases that has the very same CRD, or none. It is not sure if one of them could not be loaded.
func (r *run) findTwin(own *manifest.Object, candidates []release.Release) (twin release.Release, sure bool) {
	seen := map[string]bool{}
	for _, known := range candidates {
		digest := digestIn(known, own.Name())
		if seen[digest] {
			continue
		}
		seen[digest] = true
		files, err := r.CRDs(known, "")
		i := slices.IndexFunc(files, func(f crd.File) bool { return f.Name == own.Name() })
		if err != nil || i < 0 {
			return release.Release{}, false
		}
		for _, o := range manifest.ParseAll(files[i].Name, files[i].Data).Objects {
			if o.Root != nil && o.Root.At("spec.versions").Equal(own.Root.At("spec.versions")) {
				return known, true
			}
		}
	}
	return release.Release{}, true
}

// digestIn is empty for a CRD that the release does not ship.
func digestIn(known release.Release, name string) string {
	for _, c := range known.CRDs() {
		if c.Name == name {
			return c.Digest
		}
	}
	return ""
}

func shapesOf(definition *manifest.Object) []crd.Shape {
	var shapes []crd.Shape
	spec := definition.Root.Get("spec")
	for _, version := range spec.Get("versions").Items() {
		shape := crd.Shape{APIVersion: spec.Get("group").Text() + "/" + version.Get("name").Text(), Kind: spec.At("names.kind").Text()}
		for _, root := range version.At("schema.openAPIV3Schema.properties").Entries() {
			if root.Key == "spec" || root.Key == "status" {
				shape.Fields = append(append(shape.Fields, root.Key), fieldsBelow(root.Key, root)...)
			}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

func fieldsBelow(path string, schema *manifest.Node) []string {
	var paths []string
	for _, property := range schema.Get("properties").Entries() {
		below := path + "." + property.Key
		paths = append(append(paths, below), fieldsBelow(below, property)...)
	}
	if items := schema.Get("items"); items.Exists() {
		paths = append(paths, fieldsBelow(path+"[]", items)...)
	}
	return paths
}
