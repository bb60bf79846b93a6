package preview

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
)

const pluginName = "karpenter-render"

type parameter = v1alpha1.ApplicationSourcePluginParameter

// ThroughPlugin returns the source as `karpenter-render argocd adopt` would
// write it, with the given settings. The two modules cannot share that code, so
// a test holds them to the same renders.
func ThroughPlugin(source v1alpha1.ApplicationSource, settings map[string]string) (v1alpha1.ApplicationSource, error) {
	source = *source.DeepCopy()
	if source.Plugin == nil {
		parameters, err := nativeParameters(source)
		if err != nil {
			return source, fmt.Errorf("carrying the source's options over: %w", err)
		}
		source.Helm, source.Kustomize, source.Directory = nil, nil, nil
		source.Plugin = &v1alpha1.ApplicationSourcePlugin{Name: pluginName, Parameters: parameters}
	}
	if source.Plugin.Name != pluginName {
		return source, fmt.Errorf("the source uses another plugin (%q), and a source can have only one", source.Plugin.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		source.Plugin.Parameters = slices.DeleteFunc(source.Plugin.Parameters, func(p parameter) bool { return p.Name == name })
		source.Plugin.Parameters = append(source.Plugin.Parameters, text(name, settings[name]))
	}
	return source, nil
}

// nativeParameters passes on every option, supported or not: the plugin decides.
func nativeParameters(source v1alpha1.ApplicationSource) ([]parameter, error) {
	parameters := takeNamedLists(&source)
	encoded, err := json.Marshal(source)
	if err != nil {
		return nil, err
	}
	var blocks struct{ Helm, Kustomize, Directory map[string]json.RawMessage }
	if err := json.Unmarshal(encoded, &blocks); err != nil {
		return nil, err
	}
	byPrefix := map[string]map[string]json.RawMessage{"helm.": blocks.Helm, "kustomize.": blocks.Kustomize, "directory.": blocks.Directory}
	for prefix, block := range byPrefix {
		for field, value := range block {
			// Argo CD's types always write the jsonnet block, however empty.
			if field != "jsonnet" || string(value) != "{}" {
				parameters = append(parameters, fromJSON(prefix+field, value))
			}
		}
	}
	slices.SortFunc(parameters, func(a, b parameter) int { return strings.Compare(a.Name, b.Name) })
	return parameters, nil
}

// takeNamedLists turns the lists of name and value into maps, and removes them from the source.
func takeNamedLists(source *v1alpha1.ApplicationSource) []parameter {
	lists := map[string]map[string]string{}
	put := func(list, key, value string) {
		if lists[list] == nil {
			lists[list] = map[string]string{}
		}
		lists[list][key] = value
	}
	if helm := source.Helm; helm != nil {
		for _, p := range helm.Parameters {
			if p.ForceString {
				put("helm.stringParameters", p.Name, p.Value)
			} else {
				put("helm.parameters", p.Name, p.Value)
			}
		}
		for _, p := range helm.FileParameters {
			put("helm.fileParameters", p.Name, p.Path)
		}
		helm.Parameters, helm.FileParameters = nil, nil
	}
	if kustomize := source.Kustomize; kustomize != nil {
		for _, replica := range kustomize.Replicas {
			put("kustomize.replicas", replica.Name, replica.Count.String())
		}
		kustomize.Replicas = nil
	}
	var parameters []parameter
	for name, pairs := range lists {
		parameters = append(parameters, parameter{Name: name, OptionalMap: &v1alpha1.OptionalMap{Map: pairs}})
	}
	return parameters
}

// fromJSON keeps a string, a list of strings or a map of strings in its shape.
// Anything else travels as its JSON text, which is YAML too.
func fromJSON(name string, value json.RawMessage) parameter {
	var (
		s     string
		array []string
		pairs map[string]string
	)
	switch {
	case name == "helm.valuesObject":
		return text(name, string(value))
	case json.Unmarshal(value, &s) == nil:
		return text(name, s)
	case json.Unmarshal(value, &array) == nil:
		return parameter{Name: name, OptionalArray: &v1alpha1.OptionalArray{Array: array}}
	case json.Unmarshal(value, &pairs) == nil:
		return parameter{Name: name, OptionalMap: &v1alpha1.OptionalMap{Map: pairs}}
	default:
		return text(name, string(value))
	}
}

func text(name, value string) parameter {
	return parameter{Name: name, String_: &value}
}
