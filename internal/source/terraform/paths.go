package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	// unknownPart stands for text that only Terraform can work out.
	unknownPart = "\x00"
	// workingFolder starts a path that needs no root module before it.
	workingFolder = "\x01"
	// anyFile is the pattern of a path of which nothing is known.
	anyFile = "**"
	// mostSteps bounds the work for one path, since locals can refer to each other in circles.
	mostSteps = 10_000
)

// patterns returns globs for the files that an expression may name. If it is a glob itself, its wildcards stay.
func (m *modules) patterns(e hclsyntax.Expression, isGlob bool) []string {
	var patterns []string
	for _, text := range (&pathReader{modules: m}).texts(e, isGlob) {
		starts := m.roots(dirOf(e)) // a bare path starts at the root module, even in a child module
		if i := strings.LastIndex(text, workingFolder); i >= 0 || strings.HasPrefix(text, unknownPart) {
			starts, text = []string{""}, text[i+1:]
		}
		for _, start := range starts {
			segments := strings.Split(path.Join(quoteGlob(start), text), "/")
			for i, segment := range segments {
				if segments[i] = strings.ReplaceAll(segment, unknownPart, "*"); segment == unknownPart {
					segments[i] = anyFile
				}
			}
			patterns = append(patterns, strings.Join(slices.Compact(segments), "/"))
		}
	}
	return patterns
}

func quoteGlob(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		if strings.ContainsRune(globMarks, r) {
			quoted.WriteByte('\\')
		}
		quoted.WriteRune(r)
	}
	return quoted.String()
}

const globMarks = `\*?[]{}`

// A pathReader works out one path.
type pathReader struct {
	*modules
	steps int
}

// texts returns each string that an expression may give or, if it is a collection, hold.
func (r *pathReader) texts(e hclsyntax.Expression, isGlob bool) []string {
	if r.steps++; r.steps > mostSteps {
		return []string{unknownPart}
	}
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ObjectConsKeyExpr:
		if text, ok := constant(e); ok && isGlob {
			return []string{text}
		} else if ok {
			return []string{quoteGlob(text)}
		}
	case *hclsyntax.TemplateExpr:
		texts := []string{""}
		for _, part := range e.Parts {
			texts = r.join(texts, r.texts(part, isGlob))
		}
		return texts
	case *hclsyntax.TemplateWrapExpr:
		return r.texts(e.Wrapped, isGlob)
	case *hclsyntax.ParenthesesExpr:
		return r.texts(e.Expression, isGlob)
	case *hclsyntax.ConditionalExpr:
		return r.anyOf(isGlob, e.TrueResult, e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return r.anyOf(isGlob, e.Exprs...)
	case *hclsyntax.IndexExpr:
		return r.texts(e.Collection, isGlob)
	case *hclsyntax.ForExpr:
		return r.texts(e.ValExpr, isGlob)
	case *hclsyntax.ObjectConsExpr:
		var texts []string
		for _, item := range e.Items {
			texts = append(texts, r.anyOf(isGlob, item.KeyExpr, item.ValueExpr)...)
		}
		return texts
	case *hclsyntax.FunctionCallExpr:
		return r.call(e, isGlob)
	case *hclsyntax.ScopeTraversalExpr:
		return r.reference(e, isGlob)
	}
	return []string{unknownPart}
}

func (r *pathReader) call(e *hclsyntax.FunctionCallExpr, isGlob bool) []string {
	switch {
	case e.Name == "fileset" && len(e.Args) == 2:
		return r.texts(e.Args[1], true)
	case e.Name == "element" && len(e.Args) == 2:
		return r.texts(e.Args[0], isGlob)
	case slices.Contains(strings.Fields("abspath toset tolist sort concat flatten setunion merge coalesce try"), e.Name):
		return r.anyOf(isGlob, e.Args...)
	case e.Name == "format" && len(e.Args) > 0:
		format, _ := constant(e.Args[0])
		if between := strings.Split(format, "%s"); len(between) == len(e.Args) && format != "" {
			texts := []string{between[0]}
			for i, arg := range e.Args[1:] {
				texts = r.join(r.join(texts, r.texts(arg, isGlob)), between[i+1:i+2])
			}
			return texts
		}
	}
	return []string{unknownPart}
}

func (r *pathReader) reference(e *hclsyntax.ScopeTraversalExpr, isGlob bool) []string {
	switch strings.Join(steps(e), ".") {
	case "path.module":
		return []string{workingFolder + quoteGlob(dirOf(e))}
	case "path.root", "path.cwd":
		return []string{"."}
	}
	if block := r.dataSource(e); block != nil && block.Labels[0] == "kubectl_filename_list" {
		return r.texts(argument(block, "pattern"), true)
	}
	if texts := r.anyOf(isGlob, r.follow(e)...); len(texts) > 0 {
		return texts
	}
	return []string{unknownPart}
}

func (r *pathReader) anyOf(isGlob bool, expressions ...hclsyntax.Expression) []string {
	var texts []string
	for _, e := range expressions {
		texts = append(texts, r.texts(e, isGlob)...)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// join returns each head followed by each tail.
func (r *pathReader) join(heads, tails []string) []string {
	if r.steps += len(heads) * len(tails); r.steps > mostSteps {
		return []string{unknownPart}
	}
	var texts []string
	for _, head := range heads {
		for _, tail := range tails {
			r.steps += len(tail) / 64
			texts = append(texts, head+tail)
		}
	}
	return texts
}
