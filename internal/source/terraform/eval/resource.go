package eval

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Resource is one instance of a resource, a data source or a module call.
type Resource struct {
	// Type is a resource's, or module, or a data source's with data. before it.
	Type string
	// Block is the address without the instance's key. Key is a number or a quoted string in brackets, or is empty.
	Block, Key string
	At         finding.Position
	// Undecided is the count, for_each or enabled of the block or of a module around it, if that is unknown.
	// The instance then stands for any number of them.
	Undecided *Value
	// IsOff says that there is no such instance. It shows what the block would give if it were switched on.
	IsOff bool

	module *Instance
	block  *hclsyntax.Block
	scope  scope
	// called is the instance of a local module.
	called    *Instance
	arguments map[string]*Value
}

// An expansion is the instances of a block, and what a reference to it gives.
type expansion struct {
	instances []*Resource
	value     *Value
}

// Address is what Terraform's state knows the instance by. It may have tokens.
func (r *Resource) Address() string { return r.Block + r.Key }

func keyOf(key string) string { return "[" + strconv.Quote(key) + "]" }

func (m *Instance) expand(address string) *expansion {
	if x := m.resources[address]; x != nil {
		return x
	}
	block := m.blocks[address]
	at := positionOf(block.TypeRange)
	first := Resource{
		Type: address[:strings.LastIndexByte(address, '.')], Block: m.prefix + address, At: at, module: m, block: block, scope: m.scope(),
	}
	if m.call != nil {
		first.Undecided, first.IsOff = m.call.Undecided, m.call.IsOff
	}
	var x *expansion
	switch count, each := argument(block.Body, "count"), argument(block.Body, "for_each"); {
	case count != nil:
		x = first.counted(m.scope().eval(count))
	case each != nil:
		x = first.repeated(m.scope().eval(each).expanded())
	default:
		x = first.enabled()
	}
	m.resources[address] = x
	return x
}

// mayAdd counts instances.
func (r Resource) mayAdd(count int) bool {
	e := r.module.e
	if e.instances += min(count, maxInstances+1); e.instances > maxInstances {
		e.exceed(r.At, "With %s the root module has more than the limit of 10,000 instances of resources and modules.", e.Show(r.Block))
	}
	return e.exceeded == nil
}

// standIn is the one instance of a block that has none, or an unknown number.
func (r Resource) standIn(source, value *Value) *expansion {
	e := r.module.e
	if r.mayAdd(1); value != nil {
		r.IsOff = true
	} else {
		r.Undecided = cmp.Or(r.Undecided, source)
		behind := func() *Value { return List([]*Value{source, r.behind("")}, r.At) }
		value = e.derivedAs(Gap{Name: r.name(), At: r.At, behind: behind, resource: &r}, r.Block, []*Value{source})
	}
	each := map[string]*Value{}
	for _, name := range []string{"key", "value", "index"} {
		each[name] = e.derivedAs(Gap{Name: r.name() + "[*]." + name, At: r.At}, r.Block, []*Value{source})
	}
	r.scope = r.scope.with("each", Map(each, r.At)).with("count", Map(map[string]*Value{"index": scalar(cty.Zero, r.At)}, r.At))
	return &expansion{[]*Resource{&r}, value}
}

func (r Resource) enabled() *expansion {
	if x := argument(nested(r.block.Body, "lifecycle"), "enabled"); x != nil {
		enabled := r.scope.eval(x)
		if holds, ok := decide(enabled); !ok {
			return r.standIn(enabled, nil)
		} else if !holds {
			return r.standIn(enabled, null(r.At))
		}
	}
	r.mayAdd(1)
	return &expansion{[]*Resource{&r}, r.value()}
}

func (r Resource) counted(count *Value) *expansion {
	n, err := strconv.ParseFloat(count.Text(), 64)
	if err != nil || !(n >= 0) || !r.mayAdd(int(min(n, maxInstances+1))) {
		return r.standIn(count, nil)
	}
	if n == 0 {
		return r.standIn(count, List(nil, r.At))
	}
	var x expansion
	var values []*Value
	for i := range int(n) {
		one := r
		one.Key = "[" + strconv.Itoa(i) + "]"
		one.scope = r.scope.with("count", Map(map[string]*Value{"index": scalar(cty.NumberIntVal(int64(i)), r.At)}, r.At))
		x.instances, values = append(x.instances, &one), append(values, one.value())
	}
	x.value = List(values, r.At)
	return &x
}

func (r Resource) repeated(source *Value) *expansion {
	if !source.IsMap() && !source.IsList() || !r.mayAdd(len(source.items)) {
		return r.standIn(source, nil)
	}
	if len(source.items) == 0 {
		return r.standIn(source, Map(nil, r.At))
	}
	var x expansion
	values := map[string]*Value{}
	for i, key := range elements(source) {
		if !source.IsMap() {
			key = source.items[i]
		}
		one, each := r, map[string]*Value{"key": r.scope.withGap(key), "value": source.items[i].guessing(source.guesses)}
		one.Key, one.scope = keyOf(key.Text()), r.scope.with("each", Map(each, r.At))
		x.instances, values[key.Text()] = append(x.instances, &one), one.value()
	}
	x.value = Map(values, r.At)
	return &x
}

// Argument evaluates an argument, or gives nested blocks as a list of objects. It returns nil if there is neither.
func (r *Resource) Argument(name string) *Value {
	v, started := r.arguments[name]
	if !started {
		if r.arguments == nil {
			r.arguments = map[string]*Value{}
		}
		r.arguments[name] = r.module.e.unread(r.At, r.name()+"."+name+" depends on itself")
		v = r.scope.member(r.block.Body, name)
		r.arguments[name] = v
	}
	return v
}

// Arguments returns the names that Argument has a value for, without Terraform's own.
func (r *Resource) Arguments() []string {
	return slices.DeleteFunc(members(r.block.Body), func(name string) bool {
		return slices.Contains([]string{"count", "for_each", "depends_on", "lifecycle", "provider", "providers"}, name)
	})
}

// IgnoresChanges reports whether the lifecycle block keeps edits to an argument from being applied.
func (r *Resource) IgnoresChanges(listed string) bool {
	x := argument(nested(r.block.Body, "lifecycle"), "ignore_changes")
	if list, ok := x.(*hclsyntax.TupleConsExpr); ok {
		return slices.ContainsFunc(list.Exprs, func(x hclsyntax.Expression) bool { return hcl.ExprAsKeyword(x) == listed })
	}
	return x != nil && hcl.ExprAsKeyword(x) == "all"
}

// HasConstantCount reports whether the block has a count that refers to nothing, as in count = 0.
func (r *Resource) HasConstantCount() bool {
	x := argument(r.block.Body, "count")
	return x != nil && len(x.Variables()) == 0
}

// Switches evaluates what the block's count or for_each refers to. That has the instances which a condition leaves out.
func (r *Resource) Switches() *Value {
	var values []*Value
	if x := cmp.Or(argument(r.block.Body, "count"), argument(r.block.Body, "for_each")); x != nil {
		for _, reference := range x.Variables() {
			values = append(values, r.module.scope().eval(&hclsyntax.ScopeTraversalExpr{Traversal: reference, SrcRange: reference.SourceRange()}))
		}
	}
	return List(values, r.At)
}

// Triggers evaluates replace_triggered_by. It is nil if there is none.
func (r *Resource) Triggers() *Value {
	if lifecycle := nested(r.block.Body, "lifecycle"); lifecycle != nil {
		return r.scope.member(lifecycle, "replace_triggered_by")
	}
	return nil
}

// Provider is the alias of the resource's provider, or the address of the module that configures it. It is empty for the default one.
func (r *Resource) Provider() string {
	name, _, _ := strings.Cut(r.Type, "_")
	if x := argument(r.block.Body, "provider"); x != nil {
		name = addressOf(x)
	}
	for call := r.module.call; call != nil; call = call.module.call {
		if call.called.configures[strings.Split(name, ".")[0]] {
			return call.Address()
		}
		if passed, ok := argument(call.block.Body, "providers").(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range passed.Items {
				if addressOf(item.KeyExpr) == name {
					name = addressOf(item.ValueExpr)
					break
				}
			}
		}
	}
	_, alias, _ := strings.Cut(name, ".")
	return alias
}

func members(body *hclsyntax.Body) []string {
	names := slices.Collect(maps.Keys(body.Attributes))
	for _, block := range body.Blocks {
		names = append(names, blockType(block))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s scope) member(body *hclsyntax.Body, name string) *Value {
	if attribute := body.Attributes[name]; attribute != nil {
		return s.eval(attribute.Expr).placed(positionOf(attribute.SrcRange))
	}
	var items []*Value
	var at finding.Position
	for _, block := range body.Blocks {
		if blockType(block) != name {
			continue
		}
		if at = positionOf(block.TypeRange); block.Type == "dynamic" {
			items = append(items, s.dynamic(block)...)
		} else {
			items = append(items, s.body(block.Body, at))
		}
	}
	if at.File == "" {
		return nil
	}
	return List(items, at)
}

func (s scope) body(body *hclsyntax.Body, at finding.Position) *Value {
	entries := map[string]*Value{}
	for _, name := range members(body) {
		entries[name] = s.member(body, name)
	}
	return Map(entries, at)
}

// dynamic gives one unknown item for an unknown number of blocks.
func (s scope) dynamic(block *hclsyntax.Block) []*Value {
	at, each, content := positionOf(block.TypeRange), argument(block.Body, "for_each"), nested(block.Body, "content")
	if each == nil || content == nil {
		return []*Value{s.unread(at, "A dynamic block needs for_each and content")}
	}
	iterator := blockType(block)
	if x := argument(block.Body, "iterator"); x != nil {
		iterator = hcl.ExprAsKeyword(x)
	}
	source := s.eval(each).expanded()
	if source.gap != nil {
		one := s.with(iterator, source).body(content, at)
		unknown := *s.derived("dynamic", at, source, one)
		unknown.content = one
		return []*Value{&unknown}
	}
	var items []*Value
	for i, key := range elements(source) {
		items = append(items, s.with(iterator, Map(map[string]*Value{"key": key, "value": source.items[i]}, at)).body(content, at))
	}
	return items
}

// Content returns the content of a dynamic block whose for_each is not known, and nil for any other value.
func (v *Value) Content() *Value { return v.content }

// Called returns the instance of a local module. It is nil for any other block, and for a module that is not in the repository.
func (r *Resource) Called() *Instance {
	if r.Type != "module" || r.called != nil {
		return r.called
	}
	m, source := r.module, r.Argument("source").Text()
	dir, isLocal := localSource(m.Dir, source)
	if !isLocal || len(m.e.loader.Module(dir).Files) == 0 {
		return nil
	}
	if m.depth >= maxModuleDepth {
		if !r.IsOff {
			m.e.exceed(r.At, "Modules are nested deeper than the limit of 32 levels, or the module in %s calls itself.", dir)
		}
		return nil
	}
	r.called = m.e.instantiate(&Instance{
		Module: m.e.loader.Module(dir), prefix: r.Address() + ".", path: path.Join(m.path, source),
		depth: m.depth + 1, call: r, given: r.Argument,
	})
	return r.called
}
