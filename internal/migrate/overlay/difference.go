package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A difference is an object that a new build gets wrong. Either side may be nil.
type difference struct {
	got, want *manifest.Object
}

func compare(got, want []*manifest.Object) []difference {
	built := map[id]*manifest.Object{}
	for _, o := range got {
		built[idOf(o)] = o
	}
	var differences []difference
	for _, o := range want {
		if other := built[idOf(o)]; karpenter.IsAnyProvider(o) && !effectiveFields(o).Equal(effectiveFields(other)) {
			differences = append(differences, difference{other, o})
		}
		delete(built, idOf(o))
	}
	for _, o := range got {
		if karpenter.IsAnyProvider(o) && built[idOf(o)] != nil {
			differences = append(differences, difference{got: o})
		}
	}
	return differences
}

// effectiveFields is what Karpenter acts on: the spec, and the annotations that stand in for its fields on 1.0.
// Of a workload it is the whole.
func effectiveFields(o *manifest.Object) *manifest.Node {
	if o == nil {
		return nil
	}
	root := o.Root.Bare()
	if !karpenter.IsAnyProvider(o) {
		return normalise(root)
	}
	keepOnly(root, "apiVersion", "kind", "metadata", "spec")
	keepOnly(root.Get("metadata"), "name", "annotations")
	root.At("metadata.annotations").RemoveFunc(func(n *manifest.Node) bool { return !strings.HasPrefix(n.Key, "compatibility.karpenter.") })
	root.DropEmpty("metadata.annotations")
	for _, n := range root.Walk() {
		n.RemoveFunc(func(child *manifest.Node) bool { return !child.Exists() })
	}
	return root
}

// field returns the path of the first value in which the two sides differ, and those values.
func (d difference) field() (path []string, got, want *manifest.Node) {
	got, want = effectiveFields(d.got), effectiveFields(d.want)
	for got != nil && want != nil && got.Kind == want.Kind && got.Kind >= manifest.Map {
		var keys []string
		for _, n := range []*manifest.Node{want, got} {
			for i, child := range n.Children {
				if n.Kind == manifest.List {
					child.Key = strconv.Itoa(i)
				}
				keys = append(keys, child.Key)
			}
		}
		key := keys[slices.IndexFunc(keys, func(key string) bool { return !got.Get(key).Equal(want.Get(key)) })]
		path, got, want = append(path, key), got.Get(key), want.Get(key)
	}
	return path, got, want
}

// isInLineEnds reports whether some text differs only in its last line breaks. A patch that made up
// for that would hold a copy of the whole text, and override every later edit of it.
func (d difference) isInLineEnds() bool {
	if d.got == nil || d.want == nil {
		return false
	}
	got := effectiveFields(d.got)
	for keys, want := range effectiveFields(d.want).Walk() {
		text := got.Get(keys...).Text()
		if want.Is(manifest.String) && text != "" && text != want.Value && strings.TrimRight(text, "\n") == strings.TrimRight(want.Value, "\n") {
			return true
		}
	}
	return false
}

func (d difference) finding(l *Layer, code finding.Code, message, fix string) finding.Finding {
	path, _, _ := d.field()
	return cmp.Or(d.want, d.got).FindingAt(code, path, message, fix).At(l.place())
}

func (d difference) refusal(l *Layer) finding.Finding {
	_, got, want := d.field()
	message := fmt.Sprintf("After the migration this field would be %s, but a render of the old build gives %s.", describe(got),
		describe(want))
	switch {
	case d.got == nil:
		message = "After the migration this object would be missing from the build."
	case d.want == nil:
		message = "After the migration the build would have this extra object, which a render of the old build does not have."
	}
	return d.finding(l, finding.OverlayDiffers, message,
		"Set it with a patch and not a replacement or transformer, or list karpenter-render under transformers: and leave the files as they are.")
}

func describe(n *manifest.Node) string {
	if n == nil {
		return "no value"
	}
	text, _ := n.MarshalJSON() // it was read from a build, so JSON can say it
	return string(text)
}
