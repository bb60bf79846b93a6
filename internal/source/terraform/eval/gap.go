package eval

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Gap is a value that is not known from the files alone.
type Gap struct {
	// Name is the reference that it comes from, such as aws_iam_role.node.arn.
	Name string
	At   finding.Position
	// Problem is a sentence that says why it could not be evaluated. It is empty for a value that only an apply can give.
	Problem string

	token string
	// reference is Name without the function that is applied to it.
	reference string
	// from are the gaps that it is computed from. behind evaluates what else decides it, such as a resource's arguments.
	from   []*Gap
	behind func() *Value
	value  *Value
	// secret is the value behind a sensitive one.
	secret *Value
	// resource is set for an attribute of one.
	resource *Resource
}

const tokenPrefix = "$tf_"

var token = regexp.MustCompile(`\$tf_[0-9a-f]{24}`)

// Placeholder is what stands for the gap in an object, such as ${var.role}.
func (g *Gap) Placeholder() string {
	return "${" + strings.NewReplacer("{", "", "}", "", "\n", " ").Replace(token.ReplaceAllString(g.Name, "*")) + "}"
}

// Reference is the variable, resource or module that the gap comes from.
func (g *Gap) Reference() string { return cmp.Or(g.reference, g.Name) }

// Unknown returns a value that only an apply can give.
func (e *Evaluator) Unknown(name string, at finding.Position) *Value {
	return e.unknown(Gap{Name: name, At: at})
}

// unknown returns the value of a gap. Its identity tells it from others of the same name.
func (e *Evaluator) unknown(g Gap, identity ...string) *Value {
	g.token = tokenPrefix + digestOf(append(identity, g.Name)...)
	if same := e.gaps[g.token]; same != nil {
		return same.value
	}
	g.reference = cmp.Or(g.reference, g.Name)
	g.value = scalar(cty.StringVal(g.token), g.At)
	g.value.gap, g.value.mentionsKarpenter = &g, NamesKarpenter(g.Name)
	e.gaps[g.token] = &g
	return g.value
}

// derived returns the unknown result of an operation. Its name has none of the known operands, since
// a change to one may or may not change the result. Basis has them.
func (e *Evaluator) derived(operation string, at finding.Position, operands ...*Value) *Value {
	return e.derivedAs(Gap{At: at}, operation, operands)
}

func (e *Evaluator) derivedAs(g Gap, operation string, operands []*Value) *Value {
	identity, mentions := []string{operation, g.Problem}, false
	for _, operand := range operands {
		identity, mentions = append(identity, operand.digest()), mentions || operand.MentionsKarpenter()
		g.from = append(g.from, e.Gaps(operand)...)
	}
	if g.Name == "" {
		if len(g.from) > 0 {
			g.reference = g.from[0].reference
		}
		g.Name = operation + "(" + g.reference + ")"
	}
	e.spend(len(g.from), g.At)
	v := e.unknown(g, identity...)
	v.mentionsKarpenter = v.mentionsKarpenter || mentions
	return v
}

// withGap recognises a text that is nothing but a token.
func (e *Evaluator) withGap(v *Value) *Value {
	if !v.isOpen || e.gaps[v.Text()] == nil {
		return v
	}
	found := *e.gaps[v.Text()].value
	found.At = v.At
	return &found
}

// Gaps returns the unknown parts of a value, and its guesses.
func (e *Evaluator) Gaps(v *Value) []*Gap {
	if v == nil {
		return nil
	}
	gaps := slices.Clone(v.guesses)
	var add func(v *Value)
	add = func(v *Value) {
		if !v.isOpen {
			return
		}
		e.steps++
		gaps = append(gaps, e.GapsIn(v.Text()+strings.Join(v.keys, " "))...)
		for _, item := range v.items {
			add(item)
		}
	}
	add(v)
	return gaps
}

// GapsIn returns the gaps whose tokens are in a text.
func (e *Evaluator) GapsIn(text string) []*Gap {
	var gaps []*Gap
	for _, found := range token.FindAllString(text, -1) {
		if g := e.gaps[found]; g != nil {
			gaps = append(gaps, g)
		}
	}
	return gaps
}

// Guesses returns the unknown conditions and loops in the templates that the value is made from.
func (v *Value) Guesses() []*Gap { return v.guesses }

// Show puts a placeholder such as ${var.role} in the place of each token.
func (e *Evaluator) Show(text string) string {
	if !strings.Contains(text, tokenPrefix) {
		return text
	}
	return token.ReplaceAllStringFunc(text, func(found string) string {
		if g := e.gaps[found]; g != nil {
			return g.Placeholder()
		}
		return found
	})
}

// Cause returns the first of the gaps, or of those that they are computed from, that has a problem. It is nil if none has.
func Cause(gaps []*Gap) *Gap {
	seen := map[*Gap]bool{}
	for queue := slices.Clone(gaps); len(queue) > 0; queue = queue[1:] {
		if g := queue[0]; !seen[g] {
			if seen[g] = true; g.Problem != "" {
				return g
			}
			queue = append(queue, g.from...)
		}
	}
	return nil
}

// Basis is a digest of some values, and of all in the files that decides their unknown parts.
func (e *Evaluator) Basis(values ...*Value) string {
	var parts []string
	var gaps []*Gap
	for _, v := range values {
		parts, gaps = append(parts, v.digest()), append(gaps, e.Gaps(v)...)
	}
	return digestOf(append(parts, e.BasisOf(gaps))...)
}

// BasisOf is Basis for gaps.
func (e *Evaluator) BasisOf(gaps []*Gap) string {
	digests := map[string]string{}
	for queue := slices.Clone(gaps); len(queue) > 0 && e.spend(1, queue[0].At); queue = queue[1:] {
		g := queue[0]
		if digests[g.token] != "" {
			continue
		}
		digests[g.token], queue = g.token, append(queue, g.from...)
		if g.behind != nil {
			behind := g.behind()
			digests[g.token], queue = g.token+behind.digest(), append(queue, e.Gaps(behind)...)
		}
	}
	return digestOf(slices.Sorted(maps.Values(digests))...)
}

// Redact makes each text of a sensitive value unknown. Terraform hides all that such a value is put into,
// which would be the whole manifest.
func (e *Evaluator) Redact(v *Value, name string) *Value {
	switch {
	case v.IsNull() || v.IsUnknown():
		return v
	case v.isText() && v.Text() != "":
		return e.derivedAs(Gap{Name: name, At: v.At, secret: v}, "sensitive", []*Value{v})
	}
	return mapItems(v, func(key string, item *Value) *Value { return e.Redact(item, name+key) })
}

func reveal(v *Value) *Value {
	if v.gap != nil && v.gap.secret != nil {
		return v.gap.secret
	}
	return mapItems(v, func(_ string, item *Value) *Value { return reveal(item) })
}

// mapItems changes each item of a list or a map. It gives the function a map's key with a dot before it.
func mapItems(v *Value, change func(key string, item *Value) *Value) *Value {
	if len(v.items) == 0 {
		return v
	}
	if v.IsMap() {
		entries := v.entries()
		for key, item := range entries {
			entries[key] = change("."+key, item).placed(item.Place())
		}
		return Map(entries, v.At)
	}
	items := slices.Clone(v.items)
	for i, item := range items {
		items[i] = change("", item).placed(item.Place())
	}
	return List(items, v.At)
}

func union(a, b []*Gap) []*Gap {
	const most = 16 // each gives a finding, and one is enough to say that the text is incomplete
	for _, g := range b {
		if len(a) < most && !slices.Contains(a, g) {
			a = append(slices.Clip(a), g)
		}
	}
	return a
}
