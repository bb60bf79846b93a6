package eval

import (
	"slices"
	"strings"
)

// DataSources returns the instances of the module's own data blocks of a type.
func (m *Instance) DataSources(kind string) []*Resource {
	var found []*Resource
	for _, address := range m.order {
		if block := m.blocks[address]; block.Type == "data" && block.Labels[0] == kind {
			found = append(found, m.expand(address).instances...)
		}
	}
	return found
}

// Referent returns the instance of which the value is an attribute that only an apply can give, or nil.
func (e *Evaluator) Referent(v *Value) *Resource {
	if v == nil {
		return nil
	}
	g := e.gaps[v.Text()]
	// try keeps the name of its first argument, and an attribute of a block whose count is not known adds to the block's.
	for g != nil && g.resource == nil && len(g.from) > 0 && strings.HasPrefix(g.Name, g.from[0].Name) {
		g = g.from[0]
	}
	if g == nil {
		return nil
	}
	return g.resource
}

// Referents returns the instances whose attributes the unknown parts of a value are computed from.
func (e *Evaluator) Referents(v *Value) []*Resource {
	var found []*Resource
	seen := map[*Gap]bool{}
	for queue := e.Gaps(v); len(queue) > 0; queue = queue[1:] {
		if g := queue[0]; !seen[g] {
			if seen[g], queue = true, append(queue, g.from...); g.resource != nil && !slices.Contains(found, g.resource) {
				found = append(found, g.resource)
			}
		}
	}
	return found
}
