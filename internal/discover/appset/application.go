package appset

import (
	"fmt"
	"slices"
	"strings"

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

// patch applies templatePatch, which is rendered as one text and cannot change the project.
func (x *expander) patch(root, written *manifest.Node, p parameters) (*manifest.Node, error) {
	if !written.Is(manifest.String) {
		return nil, renderError{written, fmt.Errorf("templatePatch is %s, not a string", written.Kind)}
	}
	text, err := x.renderer.text(written.Value, p, false)
	if err != nil {
		return nil, renderError{written, err}
	}
	patch, err := readEmbedded(text, written, p)
	if err != nil {
		return nil, renderError{written, fmt.Errorf("templatePatch does not give valid YAML: %w", err)}
	}
	if !patch.Exists() {
		return root, nil
	}
	for range patch.Walk() {
		x.budget.spend(nodeCost)
	}
	if err := checkPatch(patch); err != nil {
		return nil, renderError{written, err}
	}
	project := root.At("spec.project")
	root = mergePatch(root, patch)
	root.Drop("spec.project")
	if project != nil {
		root.Put("spec.project", project)
	}
	return root, nil
}

// checkPatch refuses the wrong type in the fields that decide what is delivered and where.
func checkPatch(patch *manifest.Node) error {
	if !patch.Is(manifest.Map) {
		return fmt.Errorf("templatePatch gives %s, not a map", patch.Kind)
	}
	for path, n := range patch.Walk() {
		if len(path) == 0 || !n.Exists() || slices.Contains(path[:len(path)-1], "valuesObject") || path[0] != "spec" && path[0] != "metadata" {
			continue
		}
		want := n.Kind
		switch parent := path[max(len(path)-2, 0)]; {
		case parent == "labels" || parent == "annotations" || parent == "valueFiles":
			want = manifest.String
		case slices.Contains([]string{"spec", "metadata", "source", "destination", "helm", "kustomize"}, n.Key):
			want = manifest.Map
		case slices.Contains([]string{"sources", "valueFiles"}, n.Key):
			want = manifest.List
		case slices.Contains([]string{"repoURL", "targetRevision", "chart", "path", "name", "value", "values"}, n.Key):
			want = manifest.String
		}
		if n.Kind != want {
			return fmt.Errorf("templatePatch gives %s for %s, not %s", n.Kind, strings.Join(path, "."), want)
		}
	}
	return nil
}

// mergePatch is a strategic merge patch of an Application, in which no list that matters has a merge key.
// It changes and reuses the nodes of both.
func mergePatch(target, patch *manifest.Node) *manifest.Node {
	if !patch.Is(manifest.Map) {
		return patch
	}
	directive := patch.Take("$patch").Text()
	if directive == "delete" {
		patch.Children = nil
	}
	if !target.Is(manifest.Map) || directive == "delete" || directive == "replace" {
		target = &manifest.Node{Kind: manifest.Map, Key: patch.Key, Position: patch.Position}
	}
	index := indexKeys(target)
	for _, field := range patch.Children {
		if i, found := index[field.Key]; found {
			target.Children[i] = mergePatch(target.Children[i], field)
		} else {
			target.Append(mergePatch(nil, field))
		}
	}
	target.Children = slices.DeleteFunc(target.Children, func(n *manifest.Node) bool { return !n.Exists() })
	return target
}
