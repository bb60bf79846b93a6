package eval

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A scope is what the names in an expression mean.
type scope struct {
	*Evaluator
	// resolve returns nil for a name that means nothing.
	resolve func(name string) *Value
	// builtin gives Terragrunt's functions. It returns nil for any other.
	builtin func(c call) *Value
	// item is the element that a splat is at.
	item *Value
	// failed is set inside try and can, which must tell the author's errors from what is only unknown here.
	failed *bool
	// templates counts the template files that are being rendered.
	templates int
}

func (s scope) with(name string, v *Value) scope {
	outer := s.resolve
	s.resolve = func(wanted string) *Value {
		if wanted == name {
			return v
		}
		return outer(wanted)
	}
	return s
}

// fail is for an error that Terraform would report too, and that try therefore catches.
func (s scope) fail(at finding.Position, problem string, operands ...*Value) *Value {
	if s.failed != nil {
		*s.failed = true
	}
	return s.unread(at, problem, operands...)
}

// unread is for what Terraform may well be able to evaluate.
func (e *Evaluator) unread(at finding.Position, problem string, operands ...*Value) *Value {
	return e.derivedAs(Gap{Name: "unknown", At: at, Problem: strings.TrimSuffix(e.Show(problem), ".") + "."}, "unread", operands)
}

// attempt evaluates an expression whose errors do not count.
func (s scope) attempt(x hclsyntax.Expression) (v *Value, ok bool) {
	s.failed = new(bool)
	v = s.eval(x)
	return v, !*s.failed
}

func (s scope) eval(x hclsyntax.Expression) *Value {
	at := positionOf(x.Range())
	s.nesting++
	defer func() { s.nesting-- }()
	if s.nesting > maxNesting {
		s.exceed(at, "Expressions and references are nested deeper than the limit of 2,000 levels.")
	}
	if s.spend(1, at) {
		v := s.evalKind(x, at)
		if v.size > maxValues {
			s.exceed(at, "This value has more than the limit of 500,000 parts.")
		}
		if s.exceeded == nil {
			return v
		}
	}
	return s.unknown(Gap{Name: "unknown", At: at})
}

func (s scope) evalKind(x hclsyntax.Expression, at finding.Position) *Value {
	switch x := x.(type) {
	case *hclsyntax.LiteralValueExpr:
		return s.literal(x)
	case *hclsyntax.ParenthesesExpr:
		return s.eval(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.eval(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return s.template(x)
	case *hclsyntax.TemplateJoinExpr:
		return s.templateLoop(x)
	case *hclsyntax.ScopeTraversalExpr:
		root := s.resolve(x.Traversal.RootName())
		if root == nil {
			return s.unread(at, fmt.Sprintf("%q is not defined", x.Traversal.RootName()))
		}
		return s.traverse(root, x.Traversal[1:], at)
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.eval(x.Source), x.Traversal, at)
	case *hclsyntax.IndexExpr:
		return s.index(s.eval(x.Collection), s.eval(x.Key), at)
	case *hclsyntax.SplatExpr:
		return s.splat(x, at)
	case *hclsyntax.AnonSymbolExpr:
		return s.item
	case *hclsyntax.TupleConsExpr:
		items := make([]*Value, len(x.Exprs))
		for i, item := range x.Exprs {
			items[i] = s.eval(item).placed(positionOf(item.Range()))
		}
		return List(items, at)
	case *hclsyntax.ObjectConsExpr:
		return s.object(x, at)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return String(name, at)
		}
		return s.eval(x.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(x, s.eval(x.Condition))
	case *hclsyntax.ForExpr:
		return s.loop(x, s.eval(x.CollExpr).expanded())
	case *hclsyntax.UnaryOpExpr:
		return s.operate(x.Op, at, s.eval(x.Val))
	case *hclsyntax.BinaryOpExpr:
		return s.binary(x, at)
	case *hclsyntax.FunctionCallExpr:
		return s.call(x, at)
	}
	return s.unread(at, "This is not valid HCL")
}

func (s scope) literal(x *hclsyntax.LiteralValueExpr) *Value {
	at := positionOf(x.SrcRange)
	if !x.Val.IsKnown() {
		return s.unread(at, "This is not valid HCL")
	}
	return s.number(scalar(x.Val, at))
}

// isOutOfRange finds a number that would take minutes to print.
func isOutOfRange(v *Value) bool {
	const maxExponent = 4096
	if v.IsNull() || v.cty.Type() != cty.Number {
		return false
	}
	exponent := v.cty.AsBigFloat().MantExp(nil)
	return exponent > maxExponent || exponent < -maxExponent || v.cty.AsBigFloat().IsInf()
}

func (s scope) number(v *Value) *Value {
	if isOutOfRange(v) {
		return s.unread(v.At, "This number is out of range")
	}
	return v
}

func (s scope) traverse(v *Value, steps hcl.Traversal, at finding.Position) *Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = s.index(v, String(step.Name, at), at)
		case hcl.TraverseIndex:
			v = s.index(v, s.number(scalar(step.Key, at)), at)
		}
	}
	return v
}

func (s scope) index(v, key *Value, at finding.Position) *Value {
	name := key.Text()
	s.noteWorkspaces(key, v)
	switch {
	case v.Get(name) != nil:
		return v.Get(name)
	case key.isOpen:
		return s.derived("lookup", at, key, v.expanded())
	case v.get != nil:
		return v.get(name)
	case v.gap != nil:
		step := "." + name
		if !hclsyntax.ValidIdentifier(name) {
			step = "[" + name + "]"
		}
		g := Gap{Name: v.gap.Name + step, At: at}
		if v.gap.reference != v.gap.Name {
			g.reference = v.gap.reference
		}
		return s.derivedAs(g, "index", []*Value{v, key})
	case v.hasOpenKey():
		return s.derived("lookup", at, v, key)
	}
	if i, err := strconv.Atoi(name); err == nil && v.IsList() && !v.cty.Type().IsSetType() && i >= 0 && i < len(v.items) {
		return v.items[i].guessing(v.guesses)
	}
	if len(v.guesses) > 0 {
		return s.derived("lookup", at, v, key)
	}
	s.lacksWorkspace = s.lacksWorkspace || key.isWorkspace && s.failed == nil
	return s.fail(at, fmt.Sprintf("The value has no element %q", name), v)
}

func (s scope) splat(x *hclsyntax.SplatExpr, at finding.Position) *Value {
	source := s.eval(x.Source)
	items := source.items
	switch {
	case source.IsNull():
		return List(nil, at)
	case source.gap != nil && source.get == nil:
		s.item = source
		return s.derived("list", at, s.eval(x.Each))
	case !source.IsList():
		items = []*Value{source}
	}
	results := make([]*Value, len(items))
	for i, item := range items {
		s.item = item
		results[i] = s.eval(x.Each)
	}
	v := List(results, at)
	if t := source.cty.Type(); (t.IsListType() || t.IsSetType()) && len(results) > 0 {
		return s.convertOrKeep(v, cty.List(cty.DynamicPseudoType))
	}
	return v
}

func (s scope) object(x *hclsyntax.ObjectConsExpr, at finding.Position) *Value {
	entries := map[string]*Value{}
	for _, item := range x.Items {
		key := s.eval(item.KeyExpr)
		if key.IsNull() || !key.cty.Type().IsPrimitiveType() {
			return s.fail(at, "A key must be a string", key)
		}
		entries[key.Text()] = s.eval(item.ValueExpr).placed(positionOf(item.KeyExpr.Range()))
	}
	return Map(entries, at)
}

// decide is not ok for a condition that is unknown or no boolean.
func decide(condition *Value) (holds, ok bool) {
	text := condition.Text()
	if condition.isText() {
		text = cmp.Or(map[string]string{"1": "true", "0": "false"}[text], text)
	}
	return text == "true", text == "true" || text == "false"
}

// undecided gives the result of an operation whose condition decide has refused.
func (s scope) undecided(operation string, at finding.Position, condition *Value, operands ...*Value) *Value {
	operands = append([]*Value{condition}, operands...)
	if condition.isOpen {
		return s.derived(operation, at, operands...)
	}
	return s.fail(at, "The condition is not a boolean", operands...)
}

func (s scope) conditional(x *hclsyntax.ConditionalExpr, condition *Value) *Value {
	holds, ok := decide(condition)
	taken, skipped := x.TrueResult, x.FalseResult
	if !ok {
		a, _ := s.attempt(taken)
		b, _ := s.attempt(skipped)
		return s.undecided("if", positionOf(x.SrcRange), condition, a, b)
	}
	if !holds {
		taken, skipped = skipped, taken
	}
	v := s.eval(taken)
	// The other result decides the type: true ? 1 : "a" is "1".
	other, _ := s.attempt(skipped)
	if v.isText() && (v.isWorkspace || other.isWorkspace) {
		return asWorkspace(v)
	}
	if v.isOpen || other.isOpen || v.IsNull() || other.IsNull() || !s.spend(costToConvert(v)+costToConvert(other), v.At) {
		return v
	}
	if common, _ := convert.UnifyUnsafe([]cty.Type{v.cty.Type(), other.cty.Type()}); common != cty.NilType {
		return s.convertOrKeep(v, common)
	}
	return v
}
