package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Inputs returns the source text of what the Karpenter manifests in a file depend on within their
// module: their count and for_each, and the locals and variables that they use. It evaluates nothing.
func Inputs(name, text string, module map[string]string) string {
	type definition struct {
		hclsyntax.Expression
		file string
	}
	defined := map[string][]definition{}
	for _, file := range slices.Sorted(maps.Keys(module)) {
		body, _ := Parse(file, module[file])
		define := func(reference string, e hclsyntax.Expression) {
			defined[reference] = append(defined[reference], definition{e, file})
		}
		for key, attribute := range body.Attributes {
			if path.Ext(file) == ".tfvars" {
				define("var."+key, attribute.Expr)
			}
		}
		for _, block := range body.Blocks {
			for key, attribute := range block.Body.Attributes {
				if block.Type == "locals" {
					define("local."+key, attribute.Expr)
				} else if block.Type == "variable" && key == "default" && len(block.Labels) == 1 {
					define("var."+block.Labels[0], attribute.Expr)
				}
			}
		}
	}

	var lines []string
	var pending []hcl.Traversal
	body, _ := Parse(name, text)
	for _, block := range body.Blocks {
		for key, attribute := range block.Body.Attributes {
			if !strings.Contains(sourceOf(attribute.Expr, text), "apiVersion: karpenter.") {
				continue
			}
			pending = append(pending, attribute.Expr.Variables()...)
			delete(defined, "local."+key) // a change to the manifest itself is seen
			for _, repeat := range []string{"count", "for_each"} {
				if e := argument(block, repeat); e != nil {
					lines = append(lines, strings.Join(block.Labels, ".")+" "+repeat+" "+sourceOf(e, text))
					pending = append(pending, e.Variables()...)
				}
			}
		}
	}
	for i := 0; i < len(pending); i++ {
		reference := referenceOf(pending[i])
		for _, d := range defined[reference] {
			lines, pending = append(lines, reference+" "+sourceOf(d, module[d.file])), append(pending, d.Variables()...)
		}
		delete(defined, reference)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func sourceOf(e hcl.Expression, text string) string {
	return string(e.Range().SliceBytes([]byte(text)))
}

// referenceOf gives the first two names of a traversal, as in local.role.
func referenceOf(t hcl.Traversal) string {
	if len(t) > 1 {
		if attribute, ok := t[1].(hcl.TraverseAttr); ok {
			return t.RootName() + "." + attribute.Name
		}
	}
	return t.RootName()
}
