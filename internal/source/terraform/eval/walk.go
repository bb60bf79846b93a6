package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// Walk calls visit for the module and each instance of a local module below it, if enter wants its folder.
func (m *Instance) Walk(enter func(dir string) bool, visit func(*Instance)) {
	visit(m)
	for _, address := range m.order {
		block := m.blocks[address]
		dir, isLocal := localSource(m.Dir, constant(argument(block.Body, "source")))
		if block.Type != "module" || isLocal && !enter(dir) {
			continue
		}
		for _, r := range m.expand(address).instances {
			if called := r.Called(); called != nil && m.e.exceeded == nil {
				called.Walk(enter, visit)
			}
		}
	}
}

// Resources returns the instances of the module's own blocks that are of a wanted type.
func (m *Instance) Resources(wanted func(kind string) bool) []*Resource {
	var found []*Resource
	for _, address := range m.order {
		block := m.blocks[address]
		_, isLocal := localSource(m.Dir, constant(argument(block.Body, "source")))
		isExpanded := m.resources[address] != nil || !isLocal // Walk has left the others out
		if block.Type == "resource" && wanted(block.Labels[0]) || block.Type == "module" && wanted("module") && isExpanded {
			found = append(found, m.expand(address).instances...)
		}
	}
	return found
}

// IsOff reports whether the module is only evaluated to show what it would give if it were switched on.
func (m *Instance) IsOff() bool { return m.call != nil && m.call.IsOff }

// UnusedAt evaluates the local, variable, output or block that a line is in, and returns its address.
// The value is nil if there is none, or if something has evaluated it already. The instances that are switched off are given apart.
func (m *Instance) UnusedAt(at finding.Position) (address string, v *Value, off []*Resource) {
	holds := func(from, to hcl.Range) bool {
		return from.Filename == at.File && from.Start.Line <= at.Line && at.Line <= to.End.Line
	}
	for _, name := range slices.Sorted(maps.Keys(m.locals)) {
		if r := m.locals[name].SrcRange; holds(r, r) && m.values["local."+name] == nil {
			return m.prefix + "local." + name, m.reference("local", name), nil
		}
	}
	for _, address := range m.order {
		block := m.blocks[address]
		switch {
		case !holds(block.TypeRange, block.CloseBraceRange), m.values[address] != nil, m.resources[address] != nil:
			continue
		case block.Type == "variable":
			return m.prefix + address, m.reference("var", block.Labels[0]), nil
		case block.Type == "output":
			return m.prefix + address, m.Output(block.Labels[0]), nil
		}
		var values []*Value
		for _, r := range m.expand(address).instances {
			if all := r.All(); !r.IsOff {
				values = append(values, all)
			} else {
				off = append(off, r)
			}
		}
		return m.prefix + address, List(values, at), off
	}
	return "", nil, nil
}

// All evaluates all the arguments.
func (r *Resource) All() *Value {
	entries := map[string]*Value{}
	for _, name := range r.Arguments() {
		entries[name] = r.Argument(name)
	}
	return Map(entries, r.At)
}

// A Refactoring is a moved block, or a removed block that leaves the objects in the cluster. That has no To.
type Refactoring struct{ From, To string }

// Refactorings returns the module's own, with whole addresses.
func (m *Instance) Refactorings() []Refactoring {
	var found []Refactoring
	for _, block := range m.refactorings {
		if block.Type == "removed" && constant(argument(nested(block.Body, "lifecycle"), "destroy")) != "false" {
			continue
		}
		var r Refactoring
		if from := addressOf(argument(block.Body, "from")); from != "" {
			r.From = m.prefix + from
		}
		if to := addressOf(argument(block.Body, "to")); to != "" {
			r.To = m.prefix + to
		}
		if r.From != "" && (r.To != "" || block.Type == "removed") {
			found = append(found, r)
		}
	}
	return found
}

// addressOf spells a reference as Resource.Address does. It gives "" for any other expression.
func addressOf(x hclsyntax.Expression) string {
	if x == nil {
		return ""
	}
	steps, _ := hcl.AbsTraversalForExpr(x) // there are none for another expression
	var address strings.Builder
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			address.WriteString(step.Name)
		case hcl.TraverseAttr:
			address.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			if key := scalar(step.Key, finding.Position{}); key.isText() {
				address.WriteString(keyOf(key.Text()))
			} else if !isOutOfRange(key) {
				address.WriteString("[" + key.Text() + "]")
			}
		}
	}
	return address.String()
}
