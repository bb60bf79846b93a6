package fn

import (
	"cmp"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Orchestrators track each item by annotations: which file it is from, and which item it is.

const (
	legacyIndex = "config.kubernetes.io/index"
	// pastAnyFile is an index above that of any document that an orchestrator has read.
	pastAnyFile = 1_000_000
)

func pathOf(o *manifest.Object) string {
	return cmp.Or(o.Annotation(kioutil.PathAnnotation).Text(), o.Annotation("config.kubernetes.io/path").Text())
}

// locate places an item in its file. The lines of the ResourceList would mean nothing to the user.
func locate(o *manifest.Object) {
	if o.Root != nil {
		o.Relocate(pathOf(o))
	}
}

func (l *resourceList) fromKpt() bool {
	return slices.ContainsFunc(l.items, func(o *manifest.Object) bool {
		return o.Annotation(kioutil.SeqIndentAnnotation) != nil
	})
}

// prepare returns the items as the render is to see them.
func (l *resourceList) prepare() []*manifest.Object {
	items := make([]*manifest.Object, len(l.items))
	for i, o := range l.items {
		items[i] = unfold(o)
	}
	return items
}

// separateIdentities lets one object of those made from an item go on being that item. The others
// go to the end of its file: kpt fails on a repeated index, and silently drops a repeated id.
func separateIdentities(objects []*manifest.Object) []*manifest.Object {
	primary := map[*manifest.Object]*manifest.Object{}
	for _, o := range objects {
		source := o.Source()
		if primary[source] == nil || o.Kind() == source.Kind() && o.Name() == source.Name() {
			primary[source] = o
		}
	}
	for i, o := range objects {
		if primary[o.Source()] == o {
			continue
		}
		o.Unannotate(isIdentity)
		if pathOf(o) != "" {
			o.Annotate(kioutil.IndexAnnotation, strconv.Itoa(pastAnyFile+i))
			o.Annotate(legacyIndex, strconv.Itoa(pastAnyFile+i))
		}
	}
	return objects
}

func isIdentity(key string) bool {
	return slices.Contains([]string{
		kioutil.IdAnnotation, kioutil.IndexAnnotation, kioutil.InternalAnnotationsMigrationResourceIDAnnotation,
		"config.k8s.io/id", legacyIndex, "kustomize.config.k8s.io/id", "internal.config.k8s.io/kpt-resource-id",
	}, key)
}
