package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source/terraform"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// readHCL gives a Terraform file as one map. A block's key is its type and labels joined by dots,
// and may occur more than once. An expression that has no outline is a string that holds its source.
func (f *File) readHCL() []*manifest.Node {
	body, diagnostics := terraform.Parse(f.Path, f.Text)
	if diagnostics.HasErrors() {
		for _, d := range diagnostics[:min(len(diagnostics), 1)] {
			problem := finding.InvalidYAML.New("This is not valid HCL: "+d.Summary+".", "Fix it; terraform validate says more.")
			f.Broken = append(f.Broken, Broken{f.Text, problem.At(f.at(cmp.Or(d.Subject, &hcl.Range{}).Start.Line))})
		}
		return nil
	}
	return []*manifest.Node{f.body(body)}
}

func (f *File) body(body *hclsyntax.Body) *manifest.Node {
	n := manifest.NewMap()
	n.Position = f.at(body.SrcRange.Start.Line)
	for name, attribute := range body.Attributes {
		entry := f.expression(attribute.Expr).Named(name)
		f.spans[place{entry, true}] = spanOf(attribute.NameRange)
		n.Children = append(n.Children, entry)
	}
	for _, b := range body.Blocks {
		n.Children = append(n.Children, f.body(b.Body).Named(strings.Join(append([]string{b.Type}, b.Labels...), ".")))
	}
	slices.SortFunc(n.Children, func(a, b *manifest.Node) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Key, b.Key)) })
	return n
}

func (f *File) expression(expression hclsyntax.Expression) *manifest.Node {
	n := manifest.NewString(f.source(expression.Range()))
	n.Position = f.at(expression.Range().Start.Line)
	switch e := expression.(type) {
	case *hclsyntax.ObjectConsExpr:
		n.Kind, n.Value = manifest.Map, ""
		for _, item := range e.Items {
			entry := f.expression(item.ValueExpr).Named(strings.Trim(f.source(item.KeyExpr.Range()), `"`))
			entry.Line, f.ranges[entry] = item.KeyExpr.Range().Start.Line, hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
			f.spans[place{entry, true}] = spanOf(item.KeyExpr.Range())
			n.Children = append(n.Children, entry)
		}
	case *hclsyntax.TupleConsExpr:
		f.list(n, e.Exprs...)
	case *hclsyntax.ConditionalExpr:
		f.list(n, e.TrueResult, e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "templatefile" && len(e.Args) > 0 {
			return f.expression(e.Args[0]) // the rest are the template's variables
		}
		f.list(n, e.Args...)
	case *hclsyntax.ParenthesesExpr:
		return f.expression(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return f.expression(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if strings.HasPrefix(n.Value, "<<") {
			n.Value = heredocText(n.Value)
			f.expandInline(n)
		} else {
			n.Value, f.spans[place{node: n}] = strings.Trim(n.Value, `"`), spanOf(e.Range())
		}
	default:
		n.Value = strings.Join(strings.Fields(n.Value), " ") // so that it is the same at another depth
	}
	return n
}

func (f *File) list(n *manifest.Node, items ...hclsyntax.Expression) {
	n.Kind, n.Value = manifest.List, ""
	for _, item := range items {
		n.Append(f.expression(item))
	}
}

func spanOf(r hcl.Range) span {
	return span{r.Start.Byte, r.End.Byte}
}

func (f *File) source(r hcl.Range) string {
	return f.Text[r.Start.Byte:r.End.Byte]
}

// heredocText gives the lines between a heredoc's markers, without the margin that they share.
func heredocText(source string) string {
	lines := slices.Collect(strings.Lines(strings.TrimSpace(source)))
	lines = lines[1:max(len(lines)-1, 1)]
	margin := len(source)
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			margin = min(margin, len(indentation(line)))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(indentation(line))):]
	}
	return strings.Join(lines, "")
}

func indentation(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
