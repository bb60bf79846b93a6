package kustomize

import (
	"sigs.k8s.io/yaml"
)

// maxFields is how many fields the definitions in a file under crds may come to, with their references followed.
const maxFields = 100_000

// definitions are the types in a file under crds, by name.
type definitions map[string]struct {
	Schema struct {
		Properties map[string]struct {
			Ref string `json:"$ref"`
		}
	}
}

// expandsPastLimit follows references as kustomize does, which overflows its stack on a type that holds itself.
func expandsPastLimit(data []byte) bool {
	var types definitions
	_ = yaml.Unmarshal(data, &types) // kustomize reports a file that does not fit
	counted := map[string]int{}
	total := 0
	for name, definition := range types {
		_, kind := definition.Schema.Properties["kind"]
		_, apiVersion := definition.Schema.Properties["apiVersion"]
		_, metadata := definition.Schema.Properties["metadata"]
		if kind && apiVersion && metadata {
			total += types.fields(name, counted)
		}
	}
	return total > maxFields
}

func (types definitions) fields(name string, counted map[string]int) int {
	if count, seen := counted[name]; seen {
		return count
	}
	counted[name] = maxFields + 1 // for a reference back to this type
	count := 0
	for _, property := range types[name].Schema.Properties {
		count++
		if property.Ref != "" {
			count = min(count+types.fields(property.Ref, counted), maxFields+1)
		}
	}
	counted[name] = count
	return count
}
