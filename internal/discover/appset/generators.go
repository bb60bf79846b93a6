package appset

import (
	"reflect"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// kinds returns the generators of one entry of a generators list. There is usually one.
func (x *expander) kinds(entry *manifest.Node) []*manifest.Node {
	kinds := generatorsOf(entry)
	if len(kinds) == 0 {
		// Argo CD only logs this, and the entry may name a generator of a later release.
		x.unknown(entry, "an entry of generators names no generator that Argo CD 3 has")
	}
	return kinds
}

func generatorsOf(entry *manifest.Node) []*manifest.Node {
	var kinds []*manifest.Node
	for _, name := range []string{
		"list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix", "merge", "plugin",
	} {
		if kind := entry.Get(name); kind.Exists() {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// generate returns the sets that are certain, and reports a gap for the rest. depth counts the enclosing generators.
func (x *expander) generate(generator *manifest.Node, depth int) []parameters {
	if !x.budget.spend(nodeCost) {
		return nil
	}
	if !generator.Is(manifest.Map) {
		x.broken(generator, "the %s generator is %s, not a map", generator.Key, generator.Kind)
		return nil
	}
	switch generator.Key {
	case "list":
		return x.list(generator)
	case "clusters":
		return x.clusterSets(generator)
	case "git":
		return x.gitSets(generator)
	case "matrix", "merge":
		if depth > 1 {
			x.broken(generator, "matrix and merge generators can be nested only once")
			return nil
		}
		if generator.Key == "matrix" {
			return x.matrix(generator, depth)
		}
		return x.merge(generator, depth)
	case "clusterDecisionResource":
		x.unknown(generator, "its clusterDecisionResource generator reads an object in a running cluster")
	default:
		x.unknown(generator, "its %s generator asks a service over the network", generator.Key)
	}
	return nil
}

// keep adds a set to a generator's result, within the limits.
func (x *expander) keep(sets []parameters, p parameters) []parameters {
	if len(sets) >= maxSets {
		x.budget.exceed(errTooManyApplications)
	}
	if !x.budget.spendOn(reflect.ValueOf(p.data), 0) || !x.budget.spend(nodeCost) {
		return nil
	}
	return append(sets, p)
}

func (x *expander) list(generator *manifest.Node) []parameters {
	var sets []parameters
	if elements := generator.Get("elements"); elements.Exists() && !elements.Is(manifest.List) {
		x.broken(elements, "the list generator's elements is %s, not a list", elements.Kind)
	}
	for _, element := range generator.Get("elements").Items() {
		if p, ok := x.element(element, !x.renderer.goTemplate); ok {
			sets = x.keep(sets, p)
		}
	}
	// Argo CD takes these as they are, even without goTemplate.
	for _, element := range x.elementsYAML(generator.Get("elementsYaml")).Items() {
		if p, ok := x.element(element, false); ok {
			sets = x.keep(sets, p)
		}
	}
	return sets
}

// elementsYAML also accepts the list that interpolate has made of the text.
func (x *expander) elementsYAML(written *manifest.Node) *manifest.Node {
	if !written.Is(manifest.String) {
		return written
	}
	return x.readElements(written.Value, written, parameters{})
}

func (x *expander) readElements(text string, written *manifest.Node, p parameters) *manifest.Node {
	if !x.budget.spend(len(text) + len(written.Value)) {
		return manifest.NewList()
	}
	elements, err := readEmbedded(text, written, p)
	switch {
	case err != nil:
		x.broken(written, "elementsYaml is not valid YAML: %v", err)
	case elements.Is(manifest.List):
		return elements
	case elements.Exists():
		x.broken(written, "elementsYaml holds %s, not a list", elements.Kind)
	}
	return manifest.NewList()
}

func (x *expander) element(element *manifest.Node, flat bool) (parameters, bool) {
	if element.Exists() && !element.Is(manifest.Map) {
		x.broken(element, "a list element is %s, not a map", element.Kind)
		return parameters{}, false
	}
	p := parameters{data: jsonMap(element), origins: []origin{newOrigin(element)}}
	if element.Line > 0 {
		p.subject = "the element at " + element.Place()
	}
	if !flat {
		return p, true
	}
	values := element.Get("values")
	if values != nil && !values.Is(manifest.Map) {
		x.broken(values, "a list element's values is %s, not a map", values.Kind)
		return p, false
	}
	for _, field := range slices.Concat(element.Entries(), values.Entries()) {
		if field != values && !field.Is(manifest.String) {
			x.broken(field, "a list element's %s is %s, and only strings are allowed without goTemplate", field.Key, field.Kind)
			return p, false
		}
	}
	delete(p.data, "values")
	for _, field := range values.Entries() {
		p.data["values."+field.Key] = field.Value
	}
	return p, true
}

// withValues adds a generator's values, each rendered once with the set's other parameters.
func (x *expander) withValues(p parameters, generator *manifest.Node) (parameters, bool) {
	values := generator.Get("values").Entries()
	if len(values) == 0 {
		return p, true
	}
	rendered, texts := manifest.NewMap(), map[string]string{}
	for _, value := range values {
		if !value.Exists() {
			continue
		}
		if !value.Is(manifest.String) {
			x.broken(value, "the %s generator's values.%s is %s, not a string", generator.Key, value.Key, value.Kind)
			return p, false
		}
		n, err := x.renderer.scalar(value, p, false)
		if err != nil {
			x.cannotRender(err, parameters{})
			return p, false
		}
		rendered.Append(n)
		texts[n.Key] = n.Value
	}
	p.origins = append([]origin{newOrigin(rendered)}, p.origins...)
	if x.renderer.goTemplate {
		p.data["values"] = texts
		return p, true
	}
	for key, text := range texts {
		p.data["values."+key] = text
	}
	return p, true
}
