package build

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

// replaceDeprecated reports whether it changed k. kustomize prints a notice on stderr for each deprecated
// field of each layer, and has no setting for that. So it gets another field, but only one that gives the
// same build: `kustomize edit fix` reorders the patches, and patches merges differently. Any other field
// stays, with its notice. Plain is the view's.
//
//nolint:staticcheck // the deprecated fields are the subject
func replaceDeprecated(k *types.Kustomization, plain bool) bool {
	notices := len(*k.CheckDeprecatedFields())
	k.Resources, k.Bases = slices.Concat(k.Resources, k.Bases), nil
	k.Images, k.ImageTags = slices.Concat(k.Images, k.ImageTags), nil
	if plain && k.CommonLabels != nil {
		k.Labels, k.CommonLabels = append(k.Labels, types.Label{Pairs: k.CommonLabels, IncludeSelectors: true}), nil
	}

	// Plugins run after all of a kustomization's own fields. So a field can become its plugin only if nothing runs after it.
	untargeted := slices.ContainsFunc(k.PatchesJson6902, func(patch types.Patch) bool { return patch.Target == nil })
	if plain && !untargeted && len(k.Replicas)+len(k.Images)+len(k.Replacements) == 0 {
		var plugins []builtinPatch
		if k.Namespace+k.NamePrefix+k.NameSuffix == "" && len(k.Patches)+len(k.Labels)+len(k.CommonAnnotations) == 0 {
			if len(k.PatchesStrategicMerge) > 0 {
				plugins = append(plugins, builtinPatch{Kind: "PatchStrategicMergeTransformer", Paths: k.PatchesStrategicMerge})
			}
			k.PatchesStrategicMerge = nil
		}
		for _, patch := range k.PatchesJson6902 {
			plugins = append(plugins, builtinPatch{Kind: "PatchJson6902Transformer", Target: patch.Target, Path: patch.Path, JSONOp: patch.Patch})
		}
		k.PatchesJson6902 = nil
		// kustomize runs inline plugins in order, and before those in files.
		k.Transformers = slices.Concat(inlinePlugins(plugins), k.Transformers)
	}
	return len(*k.CheckDeprecatedFields()) < notices
}

// A builtinPatch is the config of one of the two plugins behind the deprecated patch fields.
type builtinPatch struct {
	APIVersion string                      `json:"apiVersion"`
	Kind       string                      `json:"kind"`
	Metadata   types.ObjectMeta            `json:"metadata"`
	Paths      []types.PatchStrategicMerge `json:"paths,omitempty"`
	Target     *types.Selector             `json:"target,omitempty"`
	Path       string                      `json:"path,omitempty"`
	JSONOp     string                      `json:"jsonOp,omitempty"`
}

// inlinePlugins gives one entry for each plugin.
func inlinePlugins(plugins []builtinPatch) []string {
	var entries []string
	for i, plugin := range plugins {
		plugin.APIVersion, plugin.Metadata.Name = "builtin", fmt.Sprintf("karpenter-render-%d", i)
		text, _ := yaml.Marshal(plugin) // it holds only strings
		entries = append(entries, string(text))
	}
	return entries
}
