package eval

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// An Instance is a module with values for its variables.
type Instance struct {
	*Module
	e *Evaluator
	// prefix starts the addresses of its resources, as module.nodes["a"]. does.
	prefix string
	// path is path.module.
	path  string
	depth int
	// call is nil for the root module.
	call *Resource
	// given returns nil for a variable that is not set.
	given func(name string) *Value

	// values holds what has been evaluated, by address. It has nil for what is being evaluated.
	values    map[string]*Value
	resources map[string]*expansion
}

// Variables are the values that a root module is given, by name.
type Variables map[string]*Value

// ReadVariables reads a .tfvars or .tfvars.json file.
func (e *Evaluator) ReadVariables(name string) (Variables, *Problem) {
	body, problem := e.loader.body(name)
	e.reads[name] = true
	return e.variablesIn(body), problem
}

func (e *Evaluator) variablesIn(body *hclsyntax.Body) Variables {
	s, variables := scope{Evaluator: e, resolve: func(string) *Value { return nil }}, Variables{}
	for key, attribute := range body.Attributes {
		variables[key] = s.eval(attribute.Expr)
	}
	return variables
}

// IsAutomatic reports whether Terraform loads a file of variables that lies in the root module without being asked.
func IsAutomatic(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".json")
	return stem == "terraform.tfvars" || strings.HasSuffix(stem, ".auto.tfvars")
}

// A Root says how Terraform is run.
type Root struct {
	*Module
	// Overlay is a folder whose files are copied over the module's.
	Overlay string
	// Environment holds the variables that come as TF_VAR_*, and VarFiles are those of -var-file, in order.
	Environment Variables
	VarFiles    []string
	// Generated are the texts of files that Terraform loads by itself, by name. Flags holds the variables of -var.
	Generated map[string]*Value
	Flags     Variables
	// Unset gives the variables that nothing else sets, if they may come from a place that is unknown.
	Unset *Value
	// Workspace is empty for the default one.
	Workspace string
}

// Root returns the root module. The problems are those of its files of variables.
func (e *Evaluator) Root(root Root) (*Instance, []Problem) {
	e.dir, e.overlay = root.Dir, root.Overlay
	if root.Workspace != "" {
		e.workspace = root.Workspace
	}
	names := slices.Concat(e.loader.In(root.Dir), e.loader.In(root.Overlay), slices.Sorted(maps.Keys(root.Generated)))
	automatic := slices.DeleteFunc(names, func(name string) bool { return !IsAutomatic(name) })
	rank := func(name string) int { return strings.Count(path.Base(name), ".auto.tfvars") }
	slices.SortStableFunc(automatic, func(a, b string) int { return rank(a) - rank(b) })
	variables := Variables{}
	maps.Copy(variables, root.Environment)
	var problems []Problem
	for _, name := range append(automatic, root.VarFiles...) {
		read, problem := e.readVariablesOf(root, name)
		if maps.Copy(variables, read); problem != nil {
			problems = append(problems, *problem)
		}
	}
	maps.Copy(variables, root.Flags)
	return e.instantiate(&Instance{Module: root.Module, path: ".", given: func(name string) *Value {
		if variables[name] == nil && root.Unset != nil {
			return e.derivedAs(Gap{Name: "var." + name, At: root.Unset.At}, "variable", []*Value{root.Unset})
		}
		return variables[name]
	}}), problems
}

func (e *Evaluator) readVariablesOf(root Root, name string) (Variables, *Problem) {
	contents := root.Generated[name]
	switch {
	case contents == nil:
		return e.ReadVariables(name)
	case contents.encoded.IsMap():
		return contents.encoded.entries(), nil
	}
	p := e.loader.generated(contents)
	return e.variablesIn(p.body), p.problem
}

func (e *Evaluator) instantiate(m *Instance) *Instance {
	m.e, m.values, m.resources = e, map[string]*Value{}, map[string]*expansion{}
	for _, name := range m.Files {
		e.reads[name] = true
	}
	return m
}

func (m *Instance) scope() scope {
	return scope{Evaluator: m.e, resolve: m.namespace}
}

// lazy returns an object whose attributes are evaluated on demand.
func (e *Evaluator) lazy(g Gap, identity string, get func(name string) *Value) *Value {
	v := e.unknown(g, identity)
	v.get = get
	return v
}

// namespace gives the first names of a reference, such as var or data.http.
func (m *Instance) namespace(start string) *Value {
	return m.once(start, finding.Position{}, func() *Value {
		return m.e.lazy(Gap{Name: start}, m.prefix, func(name string) *Value {
			if start == "data" || start == "ephemeral" {
				return m.namespace(start + "." + name)
			}
			return m.reference(start, name)
		})
	})
}

func (m *Instance) once(address string, at finding.Position, evaluate func() *Value) *Value {
	v, started := m.values[address]
	switch {
	case v != nil:
	case started:
		return m.e.unread(at, address+" depends on itself")
	default:
		m.values[address] = nil
		v = evaluate()
		m.values[address] = v
	}
	return v
}

func (m *Instance) reference(start, name string) *Value {
	address := start + "." + name
	switch address {
	case "path.module":
		return String(m.path, finding.Position{})
	case "path.root", "path.cwd":
		return String(".", finding.Position{})
	case "terraform.workspace", "tofu.workspace":
		return m.e.workspaceValue()
	}
	block := m.blocks[address]
	switch {
	case start == "local" && m.locals[name] != nil:
		return m.once(address, positionOf(m.locals[name].SrcRange), func() *Value { return m.scope().eval(m.locals[name].Expr) })
	case block == nil:
		return m.e.unknown(Gap{Name: address, Problem: address + " is not declared in " + m.Dir + "."}, m.prefix)
	case start == "var":
		return m.once(address, positionOf(block.TypeRange), func() *Value { return m.variable(name, block) })
	}
	return m.once(address, positionOf(block.TypeRange), func() *Value { return m.expand(address).value })
}

// Output evaluates an output.
func (m *Instance) Output(name string) *Value {
	block := m.blocks["output."+name]
	if block == nil || argument(block.Body, "value") == nil {
		return m.e.unknown(Gap{Name: m.prefix + name, Problem: "The module in " + m.Dir + " has no output " + name + "."})
	}
	return m.once("output."+name, positionOf(block.TypeRange), func() *Value {
		v := m.scope().eval(argument(block.Body, "value"))
		if constant(argument(block.Body, "sensitive")) == "true" {
			return m.e.Redact(v, m.prefix+name)
		}
		return v
	})
}

// Outputs returns the names of the outputs.
func (m *Module) Outputs() []string {
	names := []string{}
	for _, address := range m.order {
		if name, ok := strings.CutPrefix(address, "output."); ok {
			names = append(names, name)
		}
	}
	return names
}

func (m *Instance) variable(name string, block *hclsyntax.Block) *Value {
	at, v := positionOf(block.TypeRange), m.given(name)
	if x := argument(block.Body, "default"); x != nil && (v == nil || v.IsNull() && constant(argument(block.Body, "nullable")) == "false") {
		v = m.scope().eval(x)
	}
	if v == nil {
		return m.e.unknown(Gap{Name: "var." + name, At: at, behind: func() *Value { return String(m.e.Mentions(name), at) }}, m.prefix)
	}
	if m.call == nil {
		m.e.settings[name] = m.e.Mentions(name)
	}
	if x := argument(block.Body, "type"); x != nil && v.gap == nil {
		v = m.typed(name, v, x)
	}
	if constant(argument(block.Body, "sensitive")) == "true" || constant(argument(block.Body, "ephemeral")) == "true" {
		return m.e.Redact(v, "var."+name)
	}
	return v
}

func (m *Instance) typed(name string, v *Value, x hclsyntax.Expression) *Value {
	wanted, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(x)
	if diagnostics.HasErrors() || !m.e.spend(costToConvert(v), v.At) {
		return v // as for a bare list or map, which old modules have
	}
	converted, err := m.e.convert(m.e.withDefaults(v, defaults), wanted)
	if err != nil {
		return m.e.unread(v.At, "The value does not fit the type of var."+name+": "+err.Error(), v)
	}
	return converted
}

// withDefaults fills in the optional attributes. typeexpr's own Apply would unify the types of a token and its neighbours.
func (e *Evaluator) withDefaults(v *Value, defaults *typeexpr.Defaults) *Value {
	if defaults == nil || !v.IsMap() && !v.IsList() {
		return v
	}
	if !v.isOpen {
		return e.lift(defaults.Apply(v.cty), v, v.At)
	}
	if !defaults.Type.IsObjectType() {
		return mapItems(v, func(_ string, item *Value) *Value { return e.withDefaults(item, defaults.Children[""]) })
	}
	entries := v.entries()
	for name, value := range defaults.DefaultValues {
		if entries[name].IsNull() {
			entries[name] = e.lift(value, nil, v.At)
		}
	}
	for name, entry := range entries {
		entries[name] = e.withDefaults(entry, defaults.Children[name]).placed(entry.Place())
	}
	return Map(entries, v.At)
}
