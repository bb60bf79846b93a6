package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

var errLimit = errors.New("a limit is exceeded")

// costToConvert is quadratic, since go-cty compares the types of all the items of a collection with each other.
func costToConvert(v *Value) int {
	cost := 1 + len(v.items)*len(v.items)/32
	for _, item := range v.items {
		cost += costToConvert(item)
	}
	return cost
}

// convertKnown takes each token for a string.
func (e *Evaluator) convertKnown(v *Value, to cty.Type) (*Value, error) {
	if to == cty.DynamicPseudoType || to.Equals(v.cty.Type()) {
		return v, nil
	}
	if !e.spend(costToConvert(v), v.At) {
		return nil, errLimit
	}
	converted, err := convert.Convert(v.cty, to)
	if err != nil {
		return nil, err
	}
	return e.lift(converted, v, v.At), nil
}

func (e *Evaluator) convertOrKeep(v *Value, to cty.Type) *Value {
	if converted, err := e.convert(v, to); err == nil {
		return converted
	}
	return v
}

// convert leaves the unknown parts as they are. It does not unify the types of their neighbours, which a token would make strings.
func (e *Evaluator) convert(v *Value, to cty.Type) (*Value, error) {
	switch {
	case !v.isOpen:
		return e.convertKnown(v, to)
	case v.isText():
		return v, nil
	case to.IsObjectType() && v.IsMap():
		return e.convertObject(v, to)
	case to.IsCollectionType() && to.IsMapType() == v.IsMap():
		converted := mapItems(v, func(_ string, item *Value) *Value { return e.convertOrKeep(item, to.ElementType()) })
		if to.IsSetType() && allText(converted.items) {
			return e.convertKnown(converted, cty.Set(cty.String))
		}
		return converted, nil
	}
	return v, nil
}

func (e *Evaluator) convertObject(v *Value, to cty.Type) (*Value, error) {
	entries := map[string]*Value{}
	for name, t := range to.AttributeTypes() {
		switch given := v.Get(name); {
		case given != nil:
			entries[name] = e.convertOrKeep(given, t).placed(given.Place())
		case to.AttributeOptional(name):
			entries[name] = null(v.At)
		default:
			return nil, fmt.Errorf("attribute %q is required", name)
		}
	}
	return Map(entries, v.At), nil
}

func allText(items []*Value) bool {
	for _, item := range items {
		if !item.isText() || item.get != nil {
			return false
		}
	}
	return true
}

// lift makes a Value of one of go-cty's. Its parts take their places from those of like, which may be nil.
func (e *Evaluator) lift(c cty.Value, like *Value, at finding.Position) *Value {
	if like != nil {
		if at = like.At; like.cty.Type().Equals(c.Type()) && like.cty.RawEquals(c) {
			return like
		}
	}
	var v *Value
	switch {
	case !c.IsKnown():
		v = e.derived("convert", at, like)
	case isOutOfRange(&Value{cty: c}):
		v = e.unread(at, "This number is out of range")
	case c.IsNull() || !c.CanIterateElements():
		v = e.withGap(scalar(c, at))
	default:
		v = e.liftItems(c, like, at)
	}
	if like != nil {
		v = v.placed(like.entryAt).guessing(like.guesses)
	}
	return v
}

func (e *Evaluator) liftItems(c cty.Value, like *Value, at finding.Position) *Value {
	var keys []string
	var items []*Value
	isMap := c.Type().IsObjectType() || c.Type().IsMapType()
	for key, element := range c.Elements() {
		var model *Value
		switch {
		case isMap:
			keys, model = append(keys, key.AsString()), like.Get(key.AsString())
		case !c.Type().IsSetType() && len(items) < len(like.Items()):
			model = like.items[len(items)]
		}
		items = append(items, e.lift(element, model, at))
	}
	v := collection(c, keys, items, at)
	if c.Type().IsSetType() && like != nil {
		return adopt(v, []*Value{like})
	}
	return v
}

// adopt replaces the parts of a function's result with the same parts of its arguments, which know where they are written.
func adopt(result *Value, args []*Value) *Value {
	known := map[string]*Value{}
	var add func(v *Value)
	add = func(v *Value) {
		for i, item := range v.items {
			add(item)
			if known[item.digest()] = item; v.keys != nil {
				known[v.keys[i]+item.digest()] = item
			}
		}
	}
	for _, arg := range args {
		add(arg)
	}
	var replace func(v *Value, key string) *Value
	replace = func(v *Value, key string) *Value {
		if same := cmp.Or(known[key+v.digest()], known[v.digest()]); same != nil && same.cty.Type().Equals(v.cty.Type()) {
			return same
		}
		if v.items == nil {
			return v
		}
		items := slices.Clone(v.items)
		for i := range items {
			if key = ""; v.keys != nil {
				key = v.keys[i]
			}
			items[i] = replace(items[i], key)
		}
		return collection(v.cty, v.keys, items, v.At)
	}
	return replace(result, "")
}
