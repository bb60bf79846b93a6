package appset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"dario.cat/mergo"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// child evaluates one entry of a matrix or merge generator. outer is the set that a matrix's first generator gave.
func (x *expander) child(entry *manifest.Node, outer parameters, depth int) []parameters {
	kinds := generatorsOf(entry)
	if len(kinds) != 1 {
		x.broken(entry, "an entry of a matrix or merge generator must name one generator, and this one names %d", len(kinds))
		return nil
	}
	generator := kinds[0]
	if len(outer.data) > 0 {
		var err error
		if generator, err = x.interpolate(generator, outer); err != nil {
			x.cannotRender(err, outer)
			return nil
		}
	}
	return x.filter(entry.Get("selector"), x.generate(generator, depth+1))
}

// interpolate renders the fields of a matrix's second generator with a set of the first.
func (x *expander) interpolate(n *manifest.Node, p parameters) (*manifest.Node, error) {
	switch {
	case n.Key == "elementsYaml" && n.Is(manifest.String):
		text, err := x.renderer.text(n.Value, p, false)
		if err != nil {
			return nil, renderError{n, err}
		}
		return x.readElements(text, n, p).Named(n.Key), nil
	case n.Kind < manifest.Map || slices.Contains([]string{"elements", "selector", "template"}, n.Key):
		return x.renderer.tree(n, p)
	}
	out := &manifest.Node{Kind: n.Kind, Key: n.Key, Position: n.Position}
	for _, child := range n.Children {
		rendered, err := x.interpolateField(n, child, p)
		if err != nil {
			return nil, err
		}
		out.Append(rendered)
	}
	x.budget.spend(nodeCost)
	return out, x.budget.exceeded
}

func (x *expander) interpolateField(parent, field *manifest.Node, p parameters) (*manifest.Node, error) {
	if parent.Key != "values" || !field.Is(manifest.String) {
		return x.interpolate(field, p)
	}
	// Since Argo CD 3.5, a value that the first generator cannot fill in is left for the second.
	if rendered, err := x.renderer.scalar(field, p, true); err == nil {
		return rendered, nil
	}
	return field, nil
}

func (x *expander) matrix(generator *manifest.Node, depth int) []parameters {
	children := generator.Get("generators").Items()
	if len(children) != 2 {
		x.broken(generator, "a matrix generator needs two generators, and this one has %d", len(children))
		return nil
	}
	var sets []parameters
	for _, first := range x.child(children[0], parameters{}, depth) {
		for _, second := range x.child(children[1], first, depth) {
			p, err := x.product(first, second)
			if err != nil {
				x.broken(generator, "the matrix generator cannot combine its parameters: %v", err)
				continue
			}
			if sets = x.keep(sets, p); x.budget.exceeded != nil {
				return nil
			}
		}
	}
	return sets
}

func (x *expander) product(first, second parameters) (parameters, error) {
	p := parameters{origins: slices.Concat(first.origins, second.origins), subject: cmp.Or(first.subject, second.subject)}
	if first.subject != "" && second.subject != "" {
		p.subject += " and " + second.subject
	}
	// The second generator's templates may have added to the first's parameters.
	if !x.budget.spendOn(reflect.ValueOf(first.data), 0) {
		return p, x.budget.exceeded
	}
	if x.renderer.goTemplate {
		p.data = copyMap(second.data)
		return p, override(p.data, first.data)
	}
	p.data = make(map[string]any, len(first.data)+len(second.data))
	for key, value := range first.data {
		p.data[key] = fmt.Sprint(value)
	}
	for _, key := range slices.Sorted(maps.Keys(second.data)) {
		text := fmt.Sprint(second.data[key])
		if other, found := p.data[key]; found && other != text {
			return p, fmt.Errorf("both generators set %s, to different values", key)
		}
		p.data[key] = text
	}
	return p, nil
}

// override merges deeply with the library that Argo CD uses, which panics on maps of different types.
func override(base, winner map[string]any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("two generators give one key values of different types (%v)", cause)
		}
	}()
	return mergo.Merge(&base, copyMap(winner), mergo.WithOverride)
}

// merge keeps the order of its first generator. Argo CD's order is random.
func (x *expander) merge(generator *manifest.Node, depth int) []parameters {
	children, keys := generator.Get("generators").Items(), generator.Get("mergeKeys").Items()
	if len(children) < 2 || len(keys) == 0 {
		x.broken(generator, "a merge generator needs mergeKeys and at least two generators")
		return nil
	}
	sets := x.child(children[0], parameters{}, depth)
	base, unique := x.byKey(sets, keys, children[0])
	failures := x.failures
	for _, child := range children[1:] {
		overrides := x.child(child, parameters{}, depth)
		index, _ := x.byKey(overrides, keys, child)
		for _, key := range slices.Sorted(maps.Keys(index)) {
			i, found := base[key]
			if !found {
				continue
			}
			winner := overrides[index[key]]
			x.budget.spend(len(sets[i].origins) * valueCost)
			sets[i].origins = slices.Concat(winner.origins, sets[i].origins)
			if !x.renderer.goTemplate {
				maps.Copy(sets[i].data, winner.data)
			} else if err := override(sets[i].data, winner.data); err != nil {
				x.broken(child, "the merge generator cannot combine its parameters: %v", err)
			}
		}
	}
	// An override that is unknown could change any set.
	if !unique || x.failures > failures {
		return nil
	}
	return sets
}

// byKey indexes sets by their values of the merge keys, which are looked up at the top level only.
func (x *expander) byKey(sets []parameters, keys []*manifest.Node, entry *manifest.Node) (index map[string]int, unique bool) {
	index = make(map[string]int, len(sets))
	for i, p := range sets {
		values := map[string]any{}
		for _, key := range keys {
			values[key.Value] = p.data[key.Value]
		}
		encoded, err := json.Marshal(values)
		if _, repeated := index[string(encoded)]; repeated || err != nil || !x.budget.spend(len(encoded)+len(keys)) {
			x.broken(entry, "a generator gives more than one set of parameters for the mergeKeys %s", encoded)
			return nil, false
		}
		index[string(encoded)] = i
	}
	return index, true
}
