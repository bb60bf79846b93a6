package terraform

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A trace goes back from a resource to the manifests that reach it.
type trace struct {
	*modules
	found    map[origin]Use
	seen     map[visited]bool
	seenKeys map[hclsyntax.Node]bool
}

// A route is what happens to text between its origin and the resource.
type route struct {
	split bool
	key   InstanceKey
}

type visited struct {
	node hclsyntax.Node
	route
}

func newTrace(m *modules) *trace {
	return &trace{modules: m, found: map[origin]Use{}, seen: map[visited]bool{}, seenKeys: map[hclsyntax.Node]bool{}}
}

func (t *trace) record(o origin, r route, templated bool) {
	u := t.found[o]
	u.Split, u.templated, u.Key = u.Split || r.split, u.templated || templated, max(u.Key, r.key)
	if u.Key == ByPosition && !u.Split {
		u.Key = ByName // a list of whole texts keeps its length
	}
	t.found[o] = u
}

func (t *trace) recordFiles(name hclsyntax.Expression, isGlob bool, r route, templated bool) {
	if name == nil {
		return
	}
	for _, pattern := range t.patterns(name, isGlob) {
		t.record(origin{pattern: pattern}, r, templated)
	}
}

// recordKustomization takes every file below the folder for one of its own. Its bases may be anywhere.
func (t *trace) recordKustomization(folder hclsyntax.Expression, r route) {
	if folder == nil {
		return
	}
	for _, pattern := range t.patterns(folder, false) {
		t.record(origin{pattern: path.Join(pattern, "**/*")}, r, false)
	}
	t.record(origin{pattern: anyFile}, r, false)
}

// content records the origins of an expression's value.
func (t *trace) content(e hclsyntax.Node, r route) {
	if e == nil || t.seen[visited{e, r}] {
		return
	}
	t.seen[visited{e, r}] = true
	visit(e, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.TemplateExpr:
			t.heredoc(node, r)
		case *hclsyntax.ObjectConsExpr:
			if version := narrow(node, []string{"apiVersion"}); version != node {
				t.record(origin{Position: finding.Position{File: node.SrcRange.Filename, Line: version.Range().Start.Line}}, r, true)
			}
		case *hclsyntax.FunctionCallExpr:
			t.function(node, r)
		case *hclsyntax.ScopeTraversalExpr:
			for _, target := range t.follow(node) {
				t.content(target, r)
			}
			if block := t.dataSource(node); block != nil {
				t.data(block, r)
			}
		}
	})
}

// heredoc records a heredoc's first line, which is where its Block starts, and the lines that findings point at.
func (t *trace) heredoc(e *hclsyntax.TemplateExpr, r route) {
	text, first := t.source(e), e.SrcRange.Start.Line+1
	if !strings.HasPrefix(text, "<<") {
		return
	}
	at := finding.Position{File: e.SrcRange.Filename, Line: first - 1}
	for line := range strings.Lines(text) {
		if at.Line == first || strings.Contains(line, "apiVersion") {
			t.record(origin{Position: at}, r, true)
		}
		at.Line++
	}
}

func (t *trace) function(call *hclsyntax.FunctionCallExpr, r route) {
	switch {
	case len(call.Args) == 0:
	case call.Name == "file", call.Name == "templatefile":
		t.recordFiles(call.Args[0], false, r, call.Name == "templatefile")
	case call.Name == "split", call.Name == "regexall", strings.HasSuffix(call.Name, "manifest_decode_multi"):
		t.content(call.Args[len(call.Args)-1], route{split: true, key: r.key})
	}
}

func (t *trace) data(block *hclsyntax.Block, r route) {
	switch block.Labels[0] {
	case "kubectl_path_documents":
		disabled, _ := constant(argument(block, "disable_template"))
		t.recordFiles(argument(block, "pattern"), true, route{split: true, key: r.key}, disabled != "true")
	case "kubectl_file_documents":
		t.content(argument(block, "content"), route{split: true, key: r.key})
	case "kubectl_kustomize_documents":
		t.recordKustomization(argument(block, "target"), route{split: true, key: r.key})
	case "local_file", "local_sensitive_file":
		t.recordFiles(argument(block, "filename"), false, r, false)
	default:
		t.content(block.Body, r)
	}
}

// keys records the origins that the keys of a for_each are made from.
func (t *trace) keys(e hclsyntax.Expression) {
	if e == nil || t.seenKeys[e] {
		return
	}
	t.seenKeys[e] = true
	switch e := e.(type) {
	case *hclsyntax.ParenthesesExpr:
		t.keys(e.Expression)
	case *hclsyntax.ConditionalExpr:
		t.keys(e.TrueResult)
		t.keys(e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		for _, item := range e.Exprs {
			t.keys(item)
		}
	case *hclsyntax.FunctionCallExpr:
		for _, arg := range e.Args {
			if e.Name == "toset" || e.Name == "setunion" {
				t.content(arg, route{key: ByText})
			} else {
				t.keys(arg)
			}
		}
	case *hclsyntax.ForExpr:
		t.loopKeys(e)
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr:
		t.referenceKeys(e)
	}
}

func (t *trace) referenceKeys(e hclsyntax.Expression) {
	reference, isReference := e.(*hclsyntax.ScopeTraversalExpr)
	switch source := t.source(e); {
	case strings.HasPrefix(source, "data.") && strings.HasSuffix(source, ".manifests"):
		t.content(e, route{key: ByAPIPath})
	case !isReference:
	case reference.Traversal.RootName() == "var" && t.isSet(reference):
		t.content(e, route{key: ByText})
	default:
		for _, target := range t.follow(reference) {
			t.keys(target)
		}
	}
}

// isSet reports whether a variable's type makes a set of the list that it is given.
func (t *trace) isSet(variable *hclsyntax.ScopeTraversalExpr) bool {
	names := steps(variable)
	block := t.blocks[symbol{dirOf(variable), strings.Join(names, ".")}]
	return block != nil && argument(block, "type") != nil && strings.HasPrefix(t.source(argument(block, "type")), "set(")
}

func (t *trace) loopKeys(loop *hclsyntax.ForExpr) {
	if loop.KeyExpr == nil {
		t.keys(loop.ValExpr) // a list of maps, for merge
		return
	}
	key := t.source(loop.KeyExpr)
	picksField := strings.Contains(key, "decode(") || strings.Contains(key, "regex(")
	if strings.Contains(key, "apiVersion") {
		t.content(loop.KeyExpr, route{key: ByAPIPath})
	}
	for _, variable := range loop.KeyExpr.Variables() {
		switch name := variable.RootName(); {
		case name == loop.KeyVar:
			t.content(loop.CollExpr, route{key: ByPosition})
			t.keys(loop.CollExpr)
		case name == loop.ValVar && len(variable) == 1 && !picksField:
			t.content(loop.KeyExpr, route{key: ByText})
		}
	}
}
