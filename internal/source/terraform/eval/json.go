package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// parseJSON gives a .tf.json or .tfvars.json file the syntax tree that the same file would have in HCL.
func parseJSON(text string, start finding.Position, isValues bool) parsed {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	objects := manifest.ParseText(text, start).Objects
	if len(objects) != 1 || !objects[0].Parsed().Root.Is(manifest.Map) {
		return parsed{body, &Problem{start, "This is not a JSON object."}}
	}
	labels := map[string]int{"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "provider": 1}
	for _, entry := range objects[0].Root.Entries() {
		if isValues {
			body.Attributes[entry.Key] = jsonAttribute(entry, jsonExpression(entry, false))
		} else {
			body.Blocks = append(body.Blocks, jsonBlocks(entry.Key, nil, labels[entry.Key], entry)...)
		}
	}
	return parsed{body: body}
}

func rangeOf(n *manifest.Node) hcl.Range {
	at := hcl.Pos{Line: n.Line, Column: 1}
	return hcl.Range{Filename: n.File, Start: at, End: at}
}

func jsonAttribute(n *manifest.Node, x hclsyntax.Expression) *hclsyntax.Attribute {
	return &hclsyntax.Attribute{Name: n.Key, Expr: x, SrcRange: rangeOf(n)}
}

// jsonBlocks reads the keys that are a block's further labels. At any level, a list holds several.
func jsonBlocks(kind string, labels []string, missing int, n *manifest.Node) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, item := range n.Items() {
		blocks = append(blocks, jsonBlocks(kind, labels, missing, item)...)
	}
	if missing == 0 && n.Is(manifest.Map) {
		return []*hclsyntax.Block{{Type: kind, Labels: labels, Body: jsonBody(kind, n), TypeRange: rangeOf(n), CloseBraceRange: lastLine(n)}}
	}
	for _, entry := range n.Entries() {
		blocks = append(blocks, jsonBlocks(kind, append(slices.Clip(labels), entry.Key), missing-1, entry)...)
	}
	return blocks
}

func lastLine(n *manifest.Node) hcl.Range {
	for len(n.Children) > 0 {
		n = n.Children[len(n.Children)-1]
	}
	return rangeOf(n)
}

// jsonBody takes a provider's nested blocks for arguments, since only its schema tells them apart.
func jsonBody(kind string, n *manifest.Node) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, entry := range n.Entries() {
		switch key := kind + "." + entry.Key; {
		case entry.Key == "//":
		case key == "resource.dynamic", key == "terraform.backend":
			body.Blocks = append(body.Blocks, jsonBlocks(entry.Key, nil, 1, entry)...)
		case key == "resource.lifecycle", key == "module.lifecycle", key == "removed.lifecycle", key == "dynamic.content":
			body.Blocks = append(body.Blocks, jsonBlocks(entry.Key, nil, 0, entry)...)
		case key == "variable.type", key == "dynamic.iterator", kind == "moved", key == "removed.from":
			x, _ := hclsyntax.ParseExpression([]byte(entry.Value), entry.File, rangeOf(entry).Start) // a broken one evaluates as such
			body.Attributes[entry.Key] = jsonAttribute(entry, x)
		default:
			body.Attributes[entry.Key] = jsonAttribute(entry, jsonExpression(entry, kind != "variable"))
		}
	}
	return body
}

func jsonExpression(n *manifest.Node, hasTemplates bool) hclsyntax.Expression {
	r, value := rangeOf(n), cty.NullVal(cty.DynamicPseudoType)
	switch n.Kind {
	case manifest.Map:
		x := &hclsyntax.ObjectConsExpr{SrcRange: r}
		for _, entry := range n.Children {
			key := &manifest.Node{Kind: manifest.String, Value: entry.Key, Position: entry.Position}
			item := hclsyntax.ObjectConsItem{KeyExpr: jsonExpression(key, hasTemplates), ValueExpr: jsonExpression(entry, hasTemplates)}
			x.Items = append(x.Items, item)
		}
		return x
	case manifest.List:
		x := &hclsyntax.TupleConsExpr{SrcRange: r}
		for _, item := range n.Children {
			x.Exprs = append(x.Exprs, jsonExpression(item, hasTemplates))
		}
		return x
	case manifest.String:
		if value = cty.StringVal(n.Value); hasTemplates {
			return jsonTemplate(n)
		}
	case manifest.Number:
		value, _ = cty.ParseNumberVal(n.Value) // it has been read as a number
	case manifest.Bool:
		value = cty.BoolVal(n.Value == "true")
	case manifest.Null:
	}
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: r}
}

func jsonTemplate(n *manifest.Node) hclsyntax.Expression {
	x, diagnostics := hclsyntax.ParseTemplate([]byte(n.Value), n.File, rangeOf(n).Start)
	if diagnostics.HasErrors() {
		return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: rangeOf(n)}
	}
	// The string is on one line of the file, however many it has.
	_ = hclsyntax.VisitAll(x, func(node hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok {
			literal.SrcRange = rangeOf(n)
		}
		return nil
	})
	return x
}
