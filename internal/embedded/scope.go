package embedded

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// scopeAt returns the variables that have a meaning only around an offset of a file. Those of a
// resource's for_each and count come with the expression that they range over.
func scopeAt(file *hcl.File, offset int) map[string]string {
	scope := map[string]string{"each": "", "count": "", "self": ""}
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok {
		return scope
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		if !node.Range().ContainsOffset(offset) {
			return nil
		}
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			scope[node.KeyVar], scope[node.ValVar] = "", ""
		case *hclsyntax.Block:
			bind(scope, node, file.Bytes)
		}
		return nil
	})
	return scope
}

func bind(scope map[string]string, block *hclsyntax.Block, source []byte) {
	argument := func(name string) string {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			return string(attribute.Expr.Range().SliceBytes(source))
		}
		return ""
	}
	switch {
	case block.Type == "dynamic" && len(block.Labels) == 1:
		scope[cmp.Or(argument("iterator"), block.Labels[0])] = ""
	case block.Type == "resource", block.Type == "data", block.Type == "module":
		scope["each"], scope["count"] = argument("for_each"), argument("count")
	}
}

// variables returns the first name of each reference in an interpolation.
func variables(interpolation string) []string {
	template, _ := hclsyntax.ParseTemplate([]byte(interpolation), "", hcl.InitialPos) // Terraform reports a broken one
	var names []string
	for _, reference := range template.Variables() {
		names = append(names, reference.RootName())
	}
	return names
}
