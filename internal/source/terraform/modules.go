package terraform

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// modules holds what the references in a repository's Terraform files lead to. Nothing is
// evaluated: a reference leads to every expression that it may stand for.
type modules struct {
	texts  map[string]string
	bodies map[string]*hclsyntax.Body
	// definitions holds the expressions behind names such as local.pools, var.pools and output.pools.
	definitions map[symbol][]hclsyntax.Expression
	// blocks holds the variables, data sources and module calls, by names such as data.local_file.pool and module.nodes.
	blocks map[symbol]*hclsyntax.Block
	// collections holds what each.value, or the variable of a for expression, ranges over.
	collections map[*hclsyntax.ScopeTraversalExpr]hclsyntax.Expression
	// callers has a key for each module's folder, and lists the folders that call it.
	callers map[string][]string
	// broken holds the first mistake of each file that has one.
	broken []*hcl.Diagnostic
}

// A symbol is a name in the module of one folder.
type symbol struct{ dir, name string }

func readModules(texts map[string]string) *modules {
	m := &modules{
		texts: texts, bodies: map[string]*hclsyntax.Body{}, definitions: map[symbol][]hclsyntax.Expression{},
		blocks: map[symbol]*hclsyntax.Block{}, collections: map[*hclsyntax.ScopeTraversalExpr]hclsyntax.Expression{},
		callers: map[string][]string{},
	}
	for name := range texts {
		if IsModuleFile(name) {
			m.callers[path.Dir(name)] = nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		body, diagnostics := Parse(name, texts[name])
		if diagnostics.HasErrors() && diagnostics[0].Subject != nil {
			m.broken = append(m.broken, diagnostics[0]) // the blocks before it were still read
		}
		m.bodies[name] = body
		for _, block := range body.Blocks {
			m.addBlock(path.Dir(name), block)
		}
		if dir, ok := m.moduleAbove(name); ok && path.Ext(name) == ".tfvars" {
			m.define(dir, "var.", body.Attributes)
		}
		visit(body, m.bindLoop)
	}
	return m
}

// IsModuleFile reports whether a file is part of a module, and is written in HCL.
func IsModuleFile(name string) bool {
	return path.Ext(name) == ".tf" || path.Ext(name) == ".tofu"
}

// visit calls a function for a node and all below it, parents first.
func visit(node hclsyntax.Node, see func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		see(n)
		return nil
	})
}

// argument returns the expression of a block's argument, or nil.
func argument(block *hclsyntax.Block, name string) hclsyntax.Expression {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// constant returns the text of a string, number or boolean that refers to nothing.
func constant(e hcl.Expression) (string, bool) {
	if e == nil {
		return "", false
	}
	value, diagnostics := e.Value(nil)
	if diagnostics.HasErrors() {
		return "", false
	}
	return spell(value)
}

func spell(value cty.Value) (string, bool) {
	text, err := convert.Convert(value, cty.String)
	if err != nil || !text.IsKnown() || text.IsNull() {
		return "", false
	}
	return text.AsString(), true
}

func (m *modules) addBlock(dir string, block *hclsyntax.Block) {
	label := strings.Join(block.Labels, ".")
	switch block.Type {
	case "locals":
		m.define(dir, "local.", block.Body.Attributes)
	case "variable":
		m.blocks[symbol{dir, "var." + label}] = block
		m.add(symbol{dir, "var." + label}, argument(block, "default"))
	case "output":
		m.add(symbol{dir, "output." + label}, argument(block, "value"))
	case "data":
		m.blocks[symbol{dir, "data." + label}] = block
	case "module":
		m.blocks[symbol{dir, "module." + label}] = block
		if called, ok := m.called(block); ok {
			m.callers[called] = append(m.callers[called], dir)
			m.define(called, "var.", block.Body.Attributes)
		}
	}
}

func (m *modules) define(dir, prefix string, attributes hclsyntax.Attributes) {
	for name, attribute := range attributes {
		m.add(symbol{dir, prefix + name}, attribute.Expr)
	}
}

func (m *modules) add(s symbol, e hclsyntax.Expression) {
	if e != nil {
		m.definitions[s] = append(m.definitions[s], e)
	}
}

// called returns the folder of the module that a block calls, if that is among the files.
func (m *modules) called(block *hclsyntax.Block) (string, bool) {
	source, _ := constant(argument(block, "source"))
	dir := path.Join(dirOf(block), source)
	_, known := m.callers[dir]
	return dir, known && strings.HasPrefix(source, ".")
}

// moduleAbove returns the nearest module at or above a file, as for env/prod.tfvars.
func (m *modules) moduleAbove(name string) (string, bool) {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if _, known := m.callers[dir]; known || dir == path.Dir(dir) {
			return dir, known
		}
	}
}

// roots returns the folders that Terraform may be run in to reach a module.
func (m *modules) roots(dir string) []string {
	var roots []string
	seen := map[string]bool{dir: true}
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		if len(m.callers[queue[0]]) == 0 {
			roots = append(roots, queue[0])
		}
		for _, caller := range m.callers[queue[0]] {
			if !seen[caller] {
				seen[caller], queue = true, append(queue, caller)
			}
		}
	}
	return roots
}

func dirOf(node hclsyntax.Node) string {
	return path.Dir(node.Range().Filename)
}

func (m *modules) source(node hclsyntax.Node) string {
	r := node.Range()
	return m.texts[r.Filename][r.Start.Byte:max(r.Start.Byte, r.End.Byte)]
}

// bindLoop is called for outer loops first, so an inner variable hides its namesake.
func (m *modules) bindLoop(node hclsyntax.Node) {
	bind := func(within hclsyntax.Node, collection hclsyntax.Expression, names ...string) {
		if within == nil || collection == nil {
			return
		}
		visit(within, func(n hclsyntax.Node) {
			if reference, ok := n.(*hclsyntax.ScopeTraversalExpr); ok && slices.Contains(names, reference.Traversal.RootName()) {
				m.collections[reference] = collection
			}
		})
	}
	switch node := node.(type) {
	case *hclsyntax.Block:
		if node.Type != "dynamic" {
			bind(node.Body, argument(node, "for_each"), "each")
		}
	case *hclsyntax.ForExpr:
		bind(node.KeyExpr, node.CollExpr, node.KeyVar, node.ValVar)
		bind(node.ValExpr, node.CollExpr, node.KeyVar, node.ValVar)
	}
}

// steps returns the names and indexes of a reference.
func steps(reference *hclsyntax.ScopeTraversalExpr) []string {
	names := []string{reference.Traversal.RootName()}
	for _, step := range reference.Traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		case hcl.TraverseIndex:
			index, _ := spell(step.Key)
			names = append(names, index)
		}
	}
	return names
}

// follow returns the expressions that a loop variable, a local, a variable or a module's output stands for.
func (m *modules) follow(reference *hclsyntax.ScopeTraversalExpr) []hclsyntax.Expression {
	if collection := m.collections[reference]; collection != nil {
		return []hclsyntax.Expression{collection}
	}
	names, dir := steps(reference), dirOf(reference)
	if len(names) < 2 {
		return nil
	}
	if call := m.blocks[symbol{dir, "module." + names[1]}]; names[0] == "module" && call != nil {
		called, _ := m.called(call)
		return m.definitions[symbol{called, "output." + names[len(names)-1]}]
	}
	var found []hclsyntax.Expression
	for _, e := range m.definitions[symbol{dir, names[0] + "." + names[1]}] {
		found = append(found, narrow(e, names[2:]))
	}
	return found
}

// dataSource returns the data block that a reference names, or nil.
func (m *modules) dataSource(reference *hclsyntax.ScopeTraversalExpr) *hclsyntax.Block {
	names := steps(reference)
	if len(names) < 3 || names[0] != "data" {
		return nil
	}
	return m.blocks[symbol{dirOf(reference), strings.Join(names[:3], ".")}]
}

// narrow follows keys and indexes into an expression for as long as it is written out.
func narrow(e hclsyntax.Expression, keys []string) hclsyntax.Expression {
	if len(keys) == 0 {
		return e
	}
	switch e := e.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			if key, _ := constant(item.KeyExpr); key == keys[0] {
				return narrow(item.ValueExpr, keys[1:])
			}
		}
	case *hclsyntax.TupleConsExpr:
		if i, err := strconv.Atoi(keys[0]); err == nil && i >= 0 && i < len(e.Exprs) {
			return narrow(e.Exprs[i], keys[1:])
		}
	}
	return e
}
