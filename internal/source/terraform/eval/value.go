package eval

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Value is a Terraform value that knows where it is written. It is never changed once it is made.
// The exported methods accept nil, which stands for null.
type Value struct {
	At finding.Position

	// cty has a token in the place of each unknown, so that go-cty's functions can move one around.
	cty cty.Value
	// keys are a map's, in order. items are the values of a map or a list.
	keys  []string
	items []*Value
	// entryAt is where the value is put into a map or a list, if that is not At.
	entryAt finding.Position
	// lines says where each line of a text is written, and encoded what jsonencode made it from.
	lines   []finding.Position
	encoded *Value

	// gap is set if the whole value is unknown, and isOpen if any part of it is.
	gap    *Gap
	isOpen bool
	// get gives the attributes of a resource or a module, which are evaluated only on demand. names lists them, if they are known.
	get   func(name string) *Value
	names []string
	// guesses are the unknown conditions and loops of templates that were taken to run once.
	guesses []*Gap

	mentionsKarpenter bool
	// isWorkspace marks the value of terraform.workspace, and hasWorkspace also a text that is made from it.
	isWorkspace, hasWorkspace bool
	// size counts the values in it, and its text in steps.
	size int
	sum  *string
	// content is that of a dynamic block whose for_each is not known.
	content *Value
}

// String returns a text.
func String(text string, at finding.Position) *Value {
	return scalar(cty.StringVal(text), at)
}

func null(at finding.Position) *Value {
	return scalar(cty.NullVal(cty.DynamicPseudoType), at)
}

func scalar(c cty.Value, at finding.Position) *Value {
	v := &Value{cty: c, At: at, size: 1, sum: new(string)}
	if v.isText() {
		text := c.AsString()
		v.size += len(text) / bytesPerStep
		v.isOpen, v.mentionsKarpenter = strings.Contains(text, tokenPrefix) && token.MatchString(text), NamesKarpenter(text)
	}
	return v
}

// NamesKarpenter reports whether a text has the name, in any of the cases that identifiers use.
func NamesKarpenter(text string) bool {
	return strings.Contains(text, "arpenter") || strings.Contains(text, "ARPENTER")
}

func collection(c cty.Value, keys []string, items []*Value, at finding.Position) *Value {
	v := &Value{cty: c, At: at, keys: keys, items: items, size: 1, sum: new(string)}
	for _, item := range items {
		v.size += item.size
		v.isOpen, v.mentionsKarpenter = v.isOpen || item.isOpen, v.mentionsKarpenter || item.mentionsKarpenter
		v.guesses = union(v.guesses, item.guesses)
	}
	v.isOpen = v.isOpen || v.hasOpenKey()
	return v
}

// List returns a tuple.
func List(items []*Value, at finding.Position) *Value {
	elements := make([]cty.Value, len(items))
	for i, item := range items {
		elements[i] = item.cty
	}
	return collection(cty.TupleVal(elements), nil, items, at)
}

// Map returns an object.
func Map(entries map[string]*Value, at finding.Position) *Value {
	keys := slices.Sorted(maps.Keys(entries))
	items, attributes := make([]*Value, len(keys)), make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		items[i], attributes[key] = entries[key], entries[key].cty
	}
	return collection(cty.ObjectVal(attributes), keys, items, at)
}

func (v *Value) entries() map[string]*Value {
	entries := map[string]*Value{}
	for i, key := range v.Keys() {
		entries[key] = v.items[i]
	}
	return entries
}

func (v *Value) placed(at finding.Position) *Value {
	entry := *v
	entry.entryAt = at
	return &entry
}

func (v *Value) guessing(guesses []*Gap) *Value {
	if len(guesses) == 0 {
		return v
	}
	guessed := *v
	guessed.guesses = union(v.guesses, guesses)
	return &guessed
}

// Place is where the value is given to its key or its list.
func (v *Value) Place() finding.Position { return cmp.Or(v.entryAt, v.At) }

// IsNull reports whether the value is null or absent.
func (v *Value) IsNull() bool { return v == nil || v.cty.IsNull() }

// IsUnknown reports whether nothing is known of the value.
func (v *Value) IsUnknown() bool { return v != nil && v.gap != nil }

// IsKnown reports whether all of the value is known.
func (v *Value) IsKnown() bool { return v == nil || !v.isOpen }

// Empty reports whether the value is null, or a text, list or map with nothing in it.
func (v *Value) Empty() bool { return v.Text() == "" && len(v.Items()) == 0 }

// IsMap reports whether the value is a map or an object.
func (v *Value) IsMap() bool {
	return !v.IsNull() && (v.cty.Type().IsObjectType() || v.cty.Type().IsMapType())
}

// IsList reports whether the value is a list, a tuple or a set.
func (v *Value) IsList() bool { return !v.IsNull() && !v.IsMap() && v.cty.CanIterateElements() }

func (v *Value) isText() bool { return !v.IsNull() && v.cty.Type() == cty.String }

func (v *Value) hasOpenKey() bool {
	return slices.ContainsFunc(v.keys, func(key string) bool { return strings.Contains(key, tokenPrefix) })
}

// MentionsKarpenter reports whether the value, or anything that an unknown part of it comes from, has Karpenter's name.
func (v *Value) MentionsKarpenter() bool { return v != nil && v.mentionsKarpenter }

// Text returns a string, number or boolean as text, and "" for anything else. An unknown part is a token,
// which is a plain word to YAML and Helm. Evaluator.Show puts its name in its place.
func (v *Value) Text() string {
	if v.IsNull() || !v.cty.Type().IsPrimitiveType() {
		return ""
	}
	if v.cty.Type() == cty.String {
		return v.cty.AsString()
	}
	if v.cty.Type() == cty.Number {
		// go-cty takes microseconds to print one.
		if whole, accuracy := v.cty.AsBigFloat().Int64(); accuracy == big.Exact {
			return strconv.FormatInt(whole, 10)
		}
	}
	text, _ := convert.Convert(v.cty, cty.String) // every primitive converts
	return text.AsString()
}

// IsTrue reports whether the value is certain to be true.
func (v *Value) IsTrue() bool { return v.Text() == "true" }

// Keys returns a map's keys, in order.
func (v *Value) Keys() []string {
	if v == nil {
		return nil
	}
	return v.keys
}

// Items returns the values of a list or a map.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Get returns an entry of a map, or nil.
func (v *Value) Get(key string) *Value {
	if i, found := slices.BinarySearch(v.Keys(), key); found {
		return v.items[i].guessing(v.guesses)
	}
	return nil
}

// expanded evaluates the outputs of a module that is used as a whole.
func (v *Value) expanded() *Value {
	if v.names == nil {
		return v
	}
	entries := map[string]*Value{}
	for _, name := range v.names {
		entries[name] = v.get(name)
	}
	return Map(entries, v.At)
}

// digest is equal for equal values, wherever they are written.
func (v *Value) digest() string {
	if v == nil {
		return "null"
	}
	if *v.sum == "" {
		parts := slices.Concat([]string{fmt.Sprint(v.IsNull(), v.IsMap(), v.IsList(), v.isText()), v.Text()}, v.keys)
		for _, item := range v.items {
			parts = append(parts, item.digest())
		}
		*v.sum = digestOf(parts...)
	}
	return *v.sum
}

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
