package appset

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// newApplication makes an Application of a template. It shares the template's nodes.
func newApplication(template *manifest.Node) *manifest.Node {
	metadata := &manifest.Node{Kind: manifest.Map, Key: "metadata", Position: template.Position}
	if written := template.Get("metadata"); written != nil {
		metadata.Position = written.Position
	}
	for _, field := range template.Get("metadata").Entries() {
		if slices.Contains([]string{"name", "namespace", "labels", "annotations", "finalizers"}, field.Key) {
			metadata.Append(field)
		}
	}
	root := &manifest.Node{Kind: manifest.Map, Position: template.Position, Children: []*manifest.Node{
		{Kind: manifest.String, Key: "apiVersion", Value: "argoproj.io/v1alpha1", Position: template.Position},
		{Kind: manifest.String, Key: "kind", Value: "Application", Position: template.Position},
		metadata,
	}}
	if spec := template.Get("spec"); spec != nil {
		root.Append(spec)
	}
	return root
}

// setNamespace puts an Application in its ApplicationSet's namespace, whatever the template says.
func setNamespace(root *manifest.Node, set *manifest.Object) {
	root.Drop("metadata.namespace")
	if namespace := set.Root.At("metadata.namespace"); namespace.Exists() {
		root.Put("metadata.namespace", namespace.Clone())
	}
}

// overlay fills what is empty in a generator's own template from the ApplicationSet's. The result shares their nodes.
func overlay(own, base *manifest.Node) *manifest.Node {
	switch {
	case !base.Exists():
		return own
	case own.Is(manifest.Map) && own.Key == "valuesObject":
		// To Argo CD's types this is one value.
		return own
	case isZero(own):
		return base
	case !own.Is(manifest.Map) || !base.Is(manifest.Map):
		return own
	}
	out := &manifest.Node{Kind: manifest.Map, Key: base.Key, Position: base.Position, Children: slices.Clone(base.Children)}
	index := indexKeys(base)
	for _, field := range own.Children {
		if i, found := index[field.Key]; found {
			out.Children[i] = overlay(field, base.Children[i])
		} else {
			out.Append(field)
		}
	}
	return out
}

func indexKeys(n *manifest.Node) map[string]int {
	index := make(map[string]int, len(n.Entries()))
	for i, entry := range n.Entries() {
		index[entry.Key] = i
	}
	return index
}

func isZero(n *manifest.Node) bool {
	return n.Empty() || n.Is(manifest.String) && n.Value == "" ||
		n.Is(manifest.Bool) && n.Value == "false" || n.Is(manifest.Number) && n.Value == "0"
}
