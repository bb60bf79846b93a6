package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func (s scope) binary(x *hclsyntax.BinaryOpExpr, at finding.Position) *Value {
	if x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr {
		return s.logical(x, at)
	}
	a, b := s.eval(x.LHS), s.eval(x.RHS)
	isEquality := x.Op == hclsyntax.OpEqual || x.Op == hclsyntax.OpNotEqual
	if isEquality {
		s.noteWorkspaces(a, b)
		s.noteWorkspaces(b, a)
	}
	if isEquality && (differs(a, b) || differs(b, a)) {
		return scalar(cty.BoolVal(x.Op == hclsyntax.OpNotEqual), at)
	}
	return s.operate(x.Op, at, a, b)
}

// differs reports whether a partly unknown value is certain not to be the other, which is null or empty.
func differs(open, other *Value) bool {
	if open.gap != nil && open.gap.secret != nil {
		open = open.gap.secret
	} else if !open.isOpen || open.gap != nil {
		return false
	}
	return other.IsNull() || other.isText() && other.Text() == "" && token.ReplaceAllString(open.Text(), "") != ""
}

// logical lets either side settle the result, as OpenTofu does from 1.10 and Terraform from 1.12.
func (s scope) logical(x *hclsyntax.BinaryOpExpr, at finding.Position) *Value {
	settles := x.Op == hclsyntax.OpLogicalOr
	a := s.eval(x.LHS)
	if holds, ok := decide(a); ok && holds == settles {
		return scalar(cty.BoolVal(settles), at)
	}
	if a.isOpen {
		s.failed = nil
	}
	b := s.eval(x.RHS)
	if holds, ok := decide(b); ok && holds == settles {
		return scalar(cty.BoolVal(settles), at)
	}
	return s.operate(x.Op, at, a, b)
}

func (s scope) operate(op *hclsyntax.Operation, at finding.Position, operands ...*Value) *Value {
	for _, operand := range operands {
		if operand.isOpen || !s.spend(operand.size*stepsPerValue, at) {
			return s.derived("expression", at, append(operands, String(operatorName(op), at))...)
		}
	}
	result, err := s.apply(op.Impl, operands)
	if err != nil {
		return s.fail(at, "The operation fails: "+err.Error(), operands...)
	}
	return s.lift(result, nil, at)
}

func operatorName(op *hclsyntax.Operation) string {
	for i, known := range []*hclsyntax.Operation{
		hclsyntax.OpLogicalOr, hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalNot, hclsyntax.OpEqual, hclsyntax.OpNotEqual,
		hclsyntax.OpGreaterThan, hclsyntax.OpGreaterThanOrEqual, hclsyntax.OpLessThan, hclsyntax.OpLessThanOrEqual,
		hclsyntax.OpAdd, hclsyntax.OpSubtract, hclsyntax.OpMultiply, hclsyntax.OpDivide, hclsyntax.OpModulo,
	} {
		if op == known {
			return fmt.Sprint(i)
		}
	}
	return "negate"
}

// apply converts the arguments of one of go-cty's functions, and calls it.
func (s scope) apply(f function.Function, args []*Value) (cty.Value, error) {
	converted := make([]cty.Value, len(args))
	for i, arg := range args {
		parameter := f.VarParam()
		if i < len(f.Params()) {
			parameter = &f.Params()[i]
		}
		if parameter == nil {
			return cty.NilVal, fmt.Errorf("it takes %d arguments", len(f.Params()))
		}
		v, err := s.convertKnown(arg, parameter.Type)
		if err != nil {
			return cty.NilVal, err
		}
		converted[i] = v.cty
	}
	return f.Call(converted)
}

// elements returns the keys of a collection, as a for expression and a dynamic block see them.
func elements(v *Value) []*Value {
	keys := make([]*Value, len(v.items))
	for i, item := range v.items {
		switch {
		case v.IsMap():
			keys[i] = String(v.keys[i], item.Place())
		case v.cty.Type().IsSetType():
			keys[i] = item
		default:
			keys[i] = scalar(cty.NumberIntVal(int64(i)), item.Place())
		}
	}
	return keys
}

// anyElement binds a loop's variables to unknown values, for evaluating its body once.
func (s scope) anyElement(x *hclsyntax.ForExpr, source *Value) scope {
	s.failed = nil
	return s.with(x.KeyVar, s.derived("key", source.At, source)).with(x.ValVar, s.derived("element", source.At, source))
}

func (s scope) loop(x *hclsyntax.ForExpr, source *Value) *Value {
	at := positionOf(x.SrcRange)
	if source.gap != nil {
		operands, inner := []*Value{source}, s.anyElement(x, source)
		for _, part := range []hclsyntax.Expression{x.KeyExpr, x.ValExpr, x.CondExpr} {
			if part != nil {
				operands = append(operands, inner.eval(part))
			}
		}
		return s.derived("for", at, operands...)
	}
	if !source.IsList() && !source.IsMap() {
		return s.fail(at, "A for expression needs a list or a map", source)
	}
	var keys, items, undecided []*Value
	for i, key := range elements(source) {
		inner := s.with(x.KeyVar, s.withGap(key)).with(x.ValVar, source.items[i].guessing(source.guesses))
		if x.CondExpr != nil {
			condition := inner.eval(x.CondExpr)
			if holds, ok := decide(condition); !ok {
				undecided, inner.failed = append(undecided, s.undecided("if", at, condition)), nil
			} else if !holds {
				continue
			}
		}
		if items = append(items, inner.eval(x.ValExpr)); x.KeyExpr != nil {
			keys = append(keys, inner.eval(x.KeyExpr))
		}
	}
	switch {
	case len(undecided) > 0:
		return s.derived("for", at, List(undecided, at), List(keys, at), List(items, at))
	case x.KeyExpr == nil:
		return List(items, at)
	}
	return s.group(x, keys, items)
}

func (s scope) group(x *hclsyntax.ForExpr, keys, items []*Value) *Value {
	at := positionOf(x.SrcRange)
	groups, entries := map[string][]*Value{}, map[string]*Value{}
	for i, key := range keys {
		if key.IsNull() || !key.cty.Type().IsPrimitiveType() || !x.Group && groups[key.Text()] != nil {
			return s.fail(at, fmt.Sprintf("The key %q is repeated, or is not a string", key.Text()), items...)
		}
		groups[key.Text()] = append(groups[key.Text()], items[i])
	}
	for key, group := range groups {
		if entries[key] = group[0]; x.Group {
			entries[key] = List(group, at)
		}
	}
	return Map(entries, at)
}
