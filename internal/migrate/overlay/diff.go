package overlay

import (
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// authorship holds the lines of a patch. The engine keeps a value's line wherever it moves it, so
// a value on one of them is the patch's own. It stays in the patch even if the base says the same.
type authorship map[finding.Position]bool

func authorshipOf(body *manifest.Node) authorship {
	lines := authorship{}
	for _, n := range body.Walk() {
		if n.Line > 0 {
			lines[n.Position] = true
		}
	}
	return lines
}

// some reports whether the patch wrote any of the node's scalars.
func (a authorship) some(n *manifest.Node) bool {
	if len(n.Children) == 0 {
		return a[n.Position]
	}
	return slices.ContainsFunc(n.Children, a.some)
}

// all reports whether the patch wrote the node and all that is in it.
func (a authorship) all(n *manifest.Node) bool {
	return a[n.Position] && !slices.ContainsFunc(n.Children, func(child *manifest.Node) bool { return !a.all(child) })
}

// mergeDiff returns the merge patch that turns one object into another, or deletes it. It has the
// object's apiVersion, kind and name.
func mergeDiff(before, after *manifest.Node, own authorship) *manifest.Node {
	if after == nil {
		body := before.Bare()
		keepOnly(body, "apiVersion", "kind", "metadata")
		keepOnly(body.Get("metadata"), "name", "namespace")
		body.Set(directive, manifest.NewString("delete"))
		return body
	}
	// Leaving the identity out of what is compared keeps it in the patch.
	before = withAnnotations(before.Bare())
	for _, field := range []string{"apiVersion", "kind", "metadata.name"} {
		before.Drop(field)
	}
	body := withAnnotations(after.Clone())
	prune(body, before, own)
	return body
}

func keepOnly(n *manifest.Node, keys ...string) {
	n.RemoveFunc(func(entry *manifest.Node) bool { return !slices.Contains(keys, entry.Key) })
}

// prune cuts a value down to what a merge patch must say, and reports whether anything is left.
func prune(value, before *manifest.Node, own authorship) bool {
	if !value.Is(manifest.Map) || !before.Is(manifest.Map) {
		return !value.Equal(before) || own.some(value)
	}
	var gone []*manifest.Node
	for _, entry := range before.Children {
		if value.Get(entry.Key) == nil {
			gone = append(gone, entry)
		}
	}
	value.RemoveFunc(func(entry *manifest.Node) bool { return !prune(entry, before.Get(entry.Key), own) })
	for _, entry := range gone {
		value.Set(entry.Key, &manifest.Node{})
	}
	return len(value.Children) > 0
}

// isEmptyPatch reports whether a patch has no operation, or nothing but an object's identity.
func isEmptyPatch(body *manifest.Node) bool {
	if body.Is(manifest.List) {
		return body.Empty()
	}
	rest := body.Bare()
	for _, field := range []string{"apiVersion", "kind", "metadata.name", "metadata.namespace"} {
		rest.Drop(field)
	}
	rest.DropEmpty("metadata")
	return rest.Empty()
}

// removesMetadata finds a null label or annotation. In a merge patch that has a target, kustomize
// turns one into the string "null", so it takes a JSON patch to remove it.
func removesMetadata(body *manifest.Node) bool {
	entries := slices.Concat(body.At("metadata.labels").Entries(), body.At("metadata.annotations").Entries())
	return slices.ContainsFunc(entries, func(n *manifest.Node) bool { return !n.Exists() })
}

// operations returns the JSON patch that turns one object into another.
func operations(before, after *manifest.Node, own authorship, old []*manifest.Node) []*manifest.Node {
	d := jsonDiff{own: own, unused: slices.Clone(old)}
	d.value(nil, withAnnotations(before.Clone()), withAnnotations(after.Clone()))
	return d.operations
}

// A jsonDiff collects the operations that turn one value into another.
type jsonDiff struct {
	own        authorship
	operations []*manifest.Node
	// unused holds the old patch's operations. A new one takes the layout and comments of the one
	// that its value came from.
	unused []*manifest.Node
}

func (d *jsonDiff) value(path []string, before, after *manifest.Node) {
	switch {
	case before.Equal(after) && !d.own.some(after):
	case d.own.all(after) || before.Kind != after.Kind || after.Kind < manifest.Map:
		d.emit("replace", path, after)
	case after.Kind == manifest.List:
		d.items(path, before.Children, after.Children)
	default:
		d.entries(path, before, after)
	}
}

func (d *jsonDiff) entries(path []string, before, after *manifest.Node) {
	for _, entry := range before.Children {
		if after.Get(entry.Key) == nil {
			d.emit("remove", append(path, entry.Key), nil)
		}
	}
	for _, entry := range after.Children {
		if old := before.Get(entry.Key); old != nil {
			d.value(append(path, entry.Key), old, entry)
		} else {
			d.emit("add", append(path, entry.Key), entry)
		}
	}
}

func (d *jsonDiff) items(path []string, before, after []*manifest.Node) {
	for index := 0; len(before)+len(after) > 0; {
		here := append(path, strconv.Itoa(index)) //nolint:gocritic // each use ends before the next
		isOld := len(after) > 0 && slices.ContainsFunc(before, after[0].Equal)
		stays := len(before) > 0 && slices.ContainsFunc(after, before[0].Equal)
		switch {
		case len(before) == 0:
			d.emit("add", append(path, "-"), after[0])
			after, index = after[1:], index+1
		case len(after) > 0 && (before[0].Equal(after[0]) || !isOld && !stays):
			d.value(here, before[0], after[0])
			before, after, index = before[1:], after[1:], index+1
		case len(after) > 0 && !isOld:
			d.emit("add", here, after[0])
			after, index = after[1:], index+1
		default:
			d.emit("remove", here, nil)
			before = before[1:]
		}
	}
}

func (d *jsonDiff) emit(verb string, path []string, value *manifest.Node) {
	operation := manifest.NewMap(manifest.NewString(verb).Named("op"), manifest.NewString("").Named("path"))
	if i := slices.IndexFunc(d.unused, func(old *manifest.Node) bool { return isOrigin(old, verb, value) }); i >= 0 {
		operation = d.unused[i].Clone()
		d.unused = slices.Delete(d.unused, i, i+1)
	}
	// On a map, add also replaces.
	if _, err := strconv.Atoi(path[len(path)-1]); err == nil || verb != "replace" || operation.Get("op").Text() != "add" {
		operation.Get("op").SetText(verb)
	}
	operation.Get("path").SetText(joinPointer(path))
	if old := operation.Get("value"); value != nil && !value.Equal(old) {
		operation.Take("value")
		operation.Set("value", value.Clone())
	}
	d.operations = append(d.operations, operation)
}

func isOrigin(old *manifest.Node, verb string, value *manifest.Node) bool {
	if oldVerb := old.Get("op").Text(); value == nil || verb == "test" || oldVerb == "test" {
		return oldVerb == verb
	}
	return authorshipOf(old.Get("value")).some(value)
}
