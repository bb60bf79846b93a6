package eval

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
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
