package eval

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// An ownFunction works on Values, because go-cty lacks it, has another meaning for it,
// or would lose what is known of a partly unknown value.
type ownFunction struct {
	least, most int
	call        func(call) *Value
}

func ownFunctions() map[string]ownFunction {
	const many = math.MaxInt
	to := func(t cty.Type) ownFunction { return ownFunction{1, 1, func(c call) *Value { return c.to(t) }} }
	return map[string]ownFunction{
		"tostring": to(cty.String), "tonumber": to(cty.Number), "tobool": to(cty.Bool), "tolist": to(cty.List(cty.DynamicPseudoType)),
		"toset": to(cty.Set(cty.DynamicPseudoType)), "tomap": to(cty.Map(cty.DynamicPseudoType)),

		"length": {1, 1, call.length}, "lookup": {2, 3, call.lookup}, "element": {2, 2, call.element}, "index": {2, 2, call.indexOf},
		"coalesce": {1, many, call.coalesce}, "merge": {0, many, call.merge}, "flatten": {1, 1, call.flatten}, "one": {1, 1, call.one},
		"sum": {1, 1, call.sum}, "alltrue": {1, 1, call.allOrAny}, "anytrue": {1, 1, call.allOrAny},

		"sensitive":    {1, 1, func(c call) *Value { return c.Redact(c.args[0], "sensitive") }},
		"nonsensitive": {1, 1, func(c call) *Value { return reveal(c.args[0]) }},

		"yamlencode": {1, 1, call.yamlencode}, "yamldecode": {1, 1, call.decode}, "jsonencode": {1, 1, call.jsonencode},
		"jsondecode": {1, 1, call.decode}, "provider::kubernetes::manifest_encode": {1, 1, call.yamlencode},
		"provider::kubernetes::manifest_decode": {1, 1, call.decode}, "provider::kubernetes::manifest_decode_multi": {1, 1, call.decodeAll},

		"file": {1, 1, call.file}, "filebase64": {1, 1, call.fileThrough}, "filemd5": {1, 1, call.fileThrough},
		"filesha1": {1, 1, call.fileThrough}, "filesha256": {1, 1, call.fileThrough}, "filesha512": {1, 1, call.fileThrough},
		"fileexists": {1, 1, call.fileexists}, "fileset": {2, 2, call.fileset}, "abspath": {1, 1, call.abspath},
		"templatefile": {2, 2, call.templatefile}, "templatestring": {2, 2, call.templatestring},
	}
}

func (c call) to(t cty.Type) *Value {
	v, err := c.convert(c.args[0], t)
	if err != nil {
		return c.refuse(err.Error())
	}
	return v
}

func (c call) length() *Value {
	if v := c.args[0]; v.IsList() || v.IsMap() {
		return scalar(cty.NumberIntVal(int64(len(v.items))), c.at)
	}
	if !c.args[0].isText() {
		return c.refuse("it takes a string or a collection")
	}
	return c.library(stdlib.StrlenFunc)
}

func (c call) lookup() *Value {
	m, key := c.args[0], c.args[1]
	c.noteWorkspaces(key, m)
	switch {
	case m.Get(key.Text()) != nil:
		return m.Get(key.Text())
	case m.gap != nil || key.isOpen || m.hasOpenKey() || len(m.guesses) > 0:
		return c.unknownResult()
	case m.IsMap() && len(c.args) == 3 && m.cty.Type().IsMapType():
		return c.convertOrKeep(c.args[2], m.cty.Type().ElementType())
	case m.IsMap() && len(c.args) == 3:
		return c.args[2]
	}
	c.lacksWorkspace = c.lacksWorkspace || key.isWorkspace && c.failed == nil
	return c.fail(c.at, "lookup finds no key "+strconv.Quote(key.Text()), m)
}

func (c call) element() *Value {
	list := c.args[0]
	i, err := strconv.Atoi(c.args[1].Text())
	if err != nil || !list.IsList() || len(list.items) == 0 || list.cty.Type().IsSetType() {
		return c.refuse("it takes a list that is not empty, and a whole number")
	}
	return list.items[(i%len(list.items)+len(list.items))%len(list.items)]
}

func (c call) indexOf() *Value {
	i := slices.IndexFunc(c.args[0].items, func(item *Value) bool { return item.digest() == c.args[1].digest() })
	if !c.spend(len(c.args[0].items), c.at) || c.isOpen() || i < 0 || !c.args[0].IsList() {
		return c.refuse("the item is not in the list")
	}
	return scalar(cty.NumberIntVal(int64(i)), c.at)
}

func (c call) coalesce() *Value {
	args := c.args
	if !c.isOpen() {
		args = c.convertOrKeep(List(args, c.at), cty.List(cty.DynamicPseudoType)).items
	}
	for _, arg := range args {
		if arg.gap != nil && arg.gap.secret == nil {
			return c.unknownResult()
		}
		if !arg.IsNull() && (!arg.isText() || arg.Text() != "") {
			return arg
		}
	}
	return c.refuse("every argument is null or empty")
}

func (c call) merge() *Value {
	entries := map[string]*Value{}
	for _, arg := range c.args {
		if !arg.IsNull() && !arg.IsMap() || !c.spend(len(arg.items), c.at) {
			return c.refuse("it takes maps")
		}
		maps.Copy(entries, arg.entries())
	}
	merged := Map(entries, c.at)
	isOther := func(arg *Value) bool {
		return !arg.cty.Type().IsMapType() || !arg.cty.Type().Equals(c.args[0].cty.Type())
	}
	if len(c.args) > 0 && !slices.ContainsFunc(c.args, isOther) {
		return c.convertOrKeep(merged, c.args[0].cty.Type())
	}
	return merged
}

func (c call) flatten() *Value {
	var items []*Value
	var add func(v *Value)
	add = func(v *Value) {
		if !v.IsList() {
			items = append(items, v)
			return
		}
		for _, item := range v.items {
			add(item)
		}
	}
	add(c.args[0])
	mayBeList := func(v *Value) bool { return v.gap != nil && v.get == nil && v.gap.secret == nil }
	if !c.spend(len(items), c.at) || !c.args[0].IsList() || slices.ContainsFunc(items, mayBeList) {
		return c.refuse("it takes a list")
	}
	return List(items, c.at)
}

func (c call) one() *Value {
	switch list := c.args[0]; {
	case !list.IsList() || len(list.items) > 1:
		return c.refuse("it takes a list of at most one item")
	case len(list.items) == 0:
		return null(c.at)
	default:
		return list.items[0]
	}
}

func (c call) sum() *Value {
	if !c.args[0].IsList() || len(c.args[0].items) == 0 {
		return c.refuse("it takes a list that is not empty")
	}
	total := scalar(cty.Zero, c.at)
	for _, item := range c.args[0].items {
		total = c.operate(hclsyntax.OpAdd, c.at, total, item)
	}
	return total
}

func (c call) allOrAny() *Value {
	settles, list := c.name == "anytrue", c.args[0]
	for _, item := range list.items {
		if holds, ok := decide(item); (ok || item.IsNull()) && holds == settles {
			return c.boolean(settles)
		}
	}
	if !c.spend(len(list.items), c.at) || !list.IsList() || list.isOpen {
		return c.refuse("it takes a list of booleans")
	}
	return c.boolean(!settles)
}
