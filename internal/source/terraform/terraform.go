// Package terraform is the only parser of HCL. It finds the heredocs that hold manifests, and the resources that apply them.
package terraform

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Is reports whether a file is written in HCL.
func Is(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name))
}

// SameModule reports whether the expressions of two files refer to the same things.
func SameModule(a, b string) bool {
	return a == b || IsModuleFile(a) && IsModuleFile(b) && path.Dir(a) == path.Dir(b)
}

// Parse reads a file. One with errors still has the blocks that could be read.
func Parse(name, text string) (*hclsyntax.Body, hcl.Diagnostics) {
	if IsTooDeep(text) {
		return &hclsyntax.Body{}, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: TooDeep, Subject: &hcl.Range{Start: hcl.InitialPos}}}
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
	if body, ok := file.Body.(*hclsyntax.Body); ok {
		return body, diagnostics
	}
	return &hclsyntax.Body{}, diagnostics
}

// TooDeep says why IsTooDeep holds.
const TooDeep = "Brackets or operators are nested deeper than the limit of 2,000 levels"

// IsTooDeep finds text on which HCL's parser, which has no limit of its own, could overflow the stack.
func IsTooDeep(text string) bool {
	const deepest = 2_000
	brackets, operators := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			brackets = max(brackets-1, 0)
		case '!', '-':
			operators++
		case ' ', '\t', '\r', '\n':
		default:
			operators = 0
		}
		if brackets > deepest || operators > deepest {
			return true
		}
	}
	return false
}

// A Resource is a kubectl_manifest, by its byte offsets in a file.
type Resource struct {
	Name       string
	Start, End int
	// NameStart and NameEnd are around the name and its quotes.
	NameStart, NameEnd int
	// BodyLine is where yaml_body opens, if that is one heredoc or string. It is otherwise 0.
	BodyLine int
}

// KubectlManifests returns a file's kubectl_manifest resources.
func KubectlManifests(name, text string) []Resource {
	var resources []Resource
	body, _ := Parse(name, text)
	for _, block := range body.Blocks {
		if block.Type != "resource" || len(block.Labels) != 2 || block.Labels[0] != "kubectl_manifest" {
			continue
		}
		r := Resource{
			Name: block.Labels[1], Start: block.Range().Start.Byte, End: block.Range().End.Byte,
			NameStart: block.LabelRanges[1].Start.Byte, NameEnd: block.LabelRanges[1].End.Byte,
		}
		if yaml, isText := argument(block, "yaml_body").(*hclsyntax.TemplateExpr); isText {
			r.BodyLine = yaml.SrcRange.Start.Line
		}
		resources = append(resources, r)
	}
	return resources
}
