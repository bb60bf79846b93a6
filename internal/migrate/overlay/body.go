package overlay

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// body returns the patch that has one effect, in the form of the old one. A merge patch calls
// its object by the given name.
func (u use) body(e effect, name string) *manifest.Node {
	old := u.document.Root
	own := authorshipOf(old)
	if old.Is(manifest.List) && e.after != nil {
		body := old.Clone()
		body.Children = slices.Concat(u.testOperations(e), operations(e.before.Root, e.after, own, old.Children))
		return body
	}
	body := mergeDiff(e.before.Root, e.after, own)
	if u.patch.target() != nil && removesMetadata(body) {
		return manifest.NewList(operations(e.before.Root, e.after, own, nil)...)
	}
	if e.after == nil && old.Children[0].Key == directive {
		body.SetAt(0, directive, body.Take(directive))
	}
	if e.origin == nil || old.Is(manifest.List) {
		body.Drop("metadata.namespace")
		if e.after == nil || e.after.At("metadata.name").Text() == e.before.Name() {
			body.At("metadata.name").SetText(name)
		}
		if namespace := e.before.Root.At("metadata.namespace"); namespace != nil {
			body.Put("metadata.namespace", namespace.Bare())
		}
		return body
	}
	// The author's way of naming the object stays, but for a namespace that the conversion drops.
	for _, field := range []string{"metadata.name", "metadata.namespace"} {
		if n := old.At(field); n != nil && !n.Equal(body.At(field)) && (e.before.Root.At(field) != nil || e.origin.Root.At(field) == nil) {
			body.Put(field, n.Bare())
		}
	}
	return body
}

// testOperations points the old patch's test operations at where the engine has moved their values.
func (u use) testOperations(e effect) []*manifest.Node {
	d := jsonDiff{unused: slices.Clone(u.document.Root.Children)}
	for _, operation := range u.document.Root.Children {
		if operation.Get("op").Text() != "test" || e.origin == nil {
			continue
		}
		tested := e.origin.Root.Get(splitPointer(operation.Get("path").Text())...)
		for path, n := range e.before.Root.Walk() {
			if tested != nil && len(path) > 0 && n.Position == tested.Position && n.Equal(tested) {
				d.emit("test", path, n)
				break
			}
		}
	}
	return d.operations
}
