package overlay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Patches are applied here, and not by kustomize's filters, because the result must be made of the
// patch's own nodes: their lines tell which values the patch set, and they carry its comments.

const directive = "$patch"

// merge applies a strategic merge patch. A custom resource's lists have no merge keys, so they are
// replaced. The result has the layout of the patch, and is nil if the patch deletes the value.
func merge(patch, value *manifest.Node) *manifest.Node {
	if !patch.Exists() || patch.Get(directive).Text() == "delete" {
		return nil
	}
	merged := patch.Clone()
	if patch.Kind != manifest.Map {
		merged.RemoveFunc(func(item *manifest.Node) bool { return len(item.Children) == 1 && item.Get(directive) != nil })
		return merged
	}
	if patch.Get(directive).Text() == "replace" {
		value = nil
	}
	merged.Remove(directive)
	if value.Is(manifest.Map) {
		merged.Position = value.Position
	}
	for i, entry := range merged.Children {
		if result := merge(entry, value.Get(entry.Key)); result != nil {
			merged.Children[i] = result
		} else {
			entry.Kind = manifest.Null
		}
	}
	merged.RemoveFunc(func(entry *manifest.Node) bool { return !entry.Exists() })
	for _, entry := range value.Entries() {
		if patch.Get(entry.Key) == nil {
			merged.Set(entry.Key, entry.Bare())
		}
	}
	return merged
}

// applyOperations applies a JSON patch (RFC 6902).
func applyOperations(operations, object *manifest.Node) (*manifest.Node, bool) {
	patched := withAnnotations(object.Bare())
	for _, operation := range operations.Items() {
		if !applyOperation(operation, patched) {
			return nil, false
		}
	}
	patched.DropEmpty("metadata.annotations")
	return patched, true
}

// withAnnotations gives an object the map that it always has during a build, where kustomize keeps
// notes of its own in it. So a patch may add to the map, and had better not replace it.
func withAnnotations(object *manifest.Node) *manifest.Node {
	object.Ensure("metadata.annotations")
	return object
}

func applyOperation(operation, root *manifest.Node) bool {
	path, from := splitPointer(operation.Get("path").Text()), splitPointer(operation.Get("from").Text())
	value := operation.Get("value").Clone()
	switch operation.Get("op").Text() {
	case "test":
		return root.Get(path...).Equal(value)
	case "remove":
		return take(root, path) != nil
	case "move":
		value = take(root, from)
	case "copy":
		value = root.Get(from...).Bare()
	case "replace":
		// As in kustomize, a missing key may be replaced, and a missing item may not.
		if len(path) > 0 && root.Get(path[:len(path)-1]...).Is(manifest.List) && take(root, path) == nil {
			return false
		}
	}
	return value != nil && add(root, path, value)
}

func take(root *manifest.Node, path []string) *manifest.Node {
	if len(path) == 0 {
		return nil
	}
	return root.Get(path[:len(path)-1]...).Take(path[len(path)-1])
}

func add(root *manifest.Node, path []string, value *manifest.Node) bool {
	if len(path) == 0 {
		return false
	}
	parent, key := root.Get(path[:len(path)-1]...), path[len(path)-1]
	if parent.Is(manifest.Map) {
		parent.Set(key, value)
		return true
	}
	index, err := strconv.Atoi(key)
	if key == "-" {
		index, err = len(parent.Items()), nil
	}
	if !parent.Is(manifest.List) || err != nil || index < 0 || index > len(parent.Children) {
		return false
	}
	parent.Children = slices.Insert(parent.Children, index, value.Named(""))
	return true
}

func splitPointer(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(key)
	}
	return keys
}

func joinPointer(keys []string) string {
	var pointer strings.Builder
	for _, key := range keys {
		pointer.WriteString("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key))
	}
	return pointer.String()
}
