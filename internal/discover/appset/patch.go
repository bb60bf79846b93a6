package appset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// patch applies templatePatch, which is rendered as one text and cannot change the project.
func (x *expander) patch(root, written *manifest.Node, p parameters) (*manifest.Node, error) {
	if !written.Is(manifest.String) {
		return nil, renderError{written, fmt.Errorf("templatePatch is %s, not a string", written.Kind)}
	}
	text, err := x.renderer.text(written.Value, p, false)
	if err != nil {
		return nil, renderError{written, err}
	}
	if !x.budget.spend(len(text) + len(written.Value)) {
		return nil, x.budget.exceeded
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
	if err := checkPatch(root, patch); err != nil {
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

// patchKinds lists the types of the fields that decide what is delivered and where. A * stands for any key or index.
func patchKinds() []fieldKind {
	kinds := []fieldKind{
		{"metadata", manifest.Map}, {"metadata.name", manifest.String},
		{"metadata.labels.*", manifest.String}, {"metadata.annotations.*", manifest.String},
		{"spec", manifest.Map}, {"spec.destination", manifest.Map}, {"spec.destination.*", manifest.String}, {"spec.sources", manifest.List},
	}
	for _, source := range []string{"spec.source", "spec.sources.*"} {
		for _, field := range []string{"", ".helm", ".kustomize"} {
			kinds = append(kinds, fieldKind{source + field, manifest.Map})
		}
		for _, field := range []string{".helm.valueFiles", ".helm.parameters"} {
			kinds = append(kinds, fieldKind{source + field, manifest.List})
		}
		for _, field := range []string{".repoURL", ".targetRevision", ".chart", ".path", ".helm.values", ".helm.parameters.*.value"} {
			kinds = append(kinds, fieldKind{source + field, manifest.String})
		}
	}
	return kinds
}

type fieldKind struct {
	path string
	kind manifest.Kind
}

// check returns the field that has another type, or nil.
func (f fieldKind) check(n *manifest.Node, path string) *manifest.Node {
	key, rest, _ := strings.Cut(path, ".")
	switch {
	case !n.Exists() || path == "" && n.Is(f.kind):
		return nil
	case path == "":
		return n
	case key != "*":
		return f.check(n.Get(key), rest)
	}
	for _, child := range n.Children {
		if wrong := f.check(child, rest); wrong != nil {
			return wrong
		}
	}
	return nil
}

// checkPatch refuses what Argo CD cannot read into an Application, or cannot merge.
func checkPatch(root, patch *manifest.Node) error {
	if !patch.Is(manifest.Map) {
		return fmt.Errorf("templatePatch gives %s, not a map", patch.Kind)
	}
	for _, f := range patchKinds() {
		if wrong := f.check(patch, f.path); wrong != nil {
			return fmt.Errorf("templatePatch gives %s for %s, not %s", wrong.Kind, f.path, f.kind)
		}
	}
	// A strategic merge needs a schema for each level, and valuesObject has none.
	const values = "spec.source.helm.valuesObject"
	index := indexKeys(root.At(values))
	for _, field := range patch.At(values).Entries() {
		i, found := index[field.Key]
		if found && field.Kind >= manifest.Map && root.At(values).Children[i].Is(field.Kind) && !replaces(patch, values) {
			return fmt.Errorf("the template and templatePatch both set %s.%s to %s, and Argo CD cannot merge those", values, field.Key, field.Kind)
		}
	}
	return nil
}

// replaces reports whether a patch has a directive on the way to a field.
func replaces(patch *manifest.Node, path string) bool {
	for key := range strings.SplitSeq(path, ".") {
		if patch = patch.Get(key); patch.Get("$patch") != nil {
			return true
		}
	}
	return false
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
