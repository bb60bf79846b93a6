package terraform

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// BindScopes gives each *Heredoc the variables that have a meaning only around it. Those of a
// resource's for_each and count come with the expression that they range over.
func BindScopes(name, text string, found []*Heredoc) {
	body, _ := Parse(name, text)
	for _, h := range found {
		h.Scope = map[string]string{"each": "", "count": "", "self": ""}
	}
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(found, offset, func(h *Heredoc, offset int) int { return h.Start - offset })
		return i
	}
	within := func(r hcl.Range) []*Heredoc { return found[from(r.Start.Byte):from(max(r.Start.Byte, r.End.Byte))] }
	visit(body, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			for _, h := range within(node.Range()) {
				h.Scope[node.KeyVar], h.Scope[node.ValVar] = "", ""
			}
		case *hclsyntax.Block:
			for _, h := range within(node.Range()) {
				bind(h.Scope, node, text)
			}
		}
	})
}

func bind(scope map[string]string, block *hclsyntax.Block, text string) {
	source := func(name string) string {
		if e := argument(block, name); e != nil {
			return text[e.Range().Start.Byte:max(e.Range().Start.Byte, e.Range().End.Byte)]
		}
		return ""
	}
	switch {
	case block.Type == "dynamic" && len(block.Labels) == 1:
		scope[cmp.Or(source("iterator"), block.Labels[0])] = ""
	case block.Type == "resource", block.Type == "data", block.Type == "module":
		scope["each"], scope["count"] = source("for_each"), source("count")
	}
}

// Variables returns the first name of each reference in an interpolation.
func Variables(interpolation string) []string {
	template, _ := hclsyntax.ParseTemplate([]byte(interpolation), "", hcl.InitialPos) // Terraform reports a broken one
	var names []string
	for _, reference := range template.Variables() {
		names = append(names, reference.RootName())
	}
	return names
}
