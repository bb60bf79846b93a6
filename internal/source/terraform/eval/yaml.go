package eval

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// lineAt returns where a line of a text is written. The first is 1.
func (v *Value) lineAt(row int) finding.Position {
	if len(v.lines) == 0 {
		return v.At
	}
	return v.lines[min(max(row, 1), len(v.lines))-1]
}

// LineOf returns where a text first matches a pattern. It is zero if it does not.
func (v *Value) LineOf(pattern *regexp.Regexp) finding.Position {
	match := pattern.FindStringIndex(v.Text())
	if match == nil {
		return finding.Position{}
	}
	return v.lineAt(1 + strings.Count(v.Text()[:match[1]], "\n"))
}

// parse reads a text whose lines are counted from 1. Reading it also applies the limits on aliases and nesting.
func parse(text string) []*manifest.Object {
	objects := manifest.ParseText(text, finding.Position{Line: 1}).Objects
	for _, o := range objects {
		o.Parsed()
	}
	return slices.DeleteFunc(objects, func(o *manifest.Object) bool { return o.Root == nil && o.Problem == nil })
}

var tokenLine = regexp.MustCompile(`(?m)^([ \t]*)(` + token.String() + `)[ \t]*\r?$`)

// Documents reads a text as YAML. Each key is placed where it is written, and the unknown parts are tokens.
func (e *Evaluator) Documents(v *Value) []*manifest.Object {
	if v.encoded != nil {
		return []*manifest.Object{v.encoded.Object()}
	}
	isBroken := func(o *manifest.Object) bool { return o.Problem != nil }
	objects := parse(v.Text())
	// A token on a line of its own may stand for further entries of a map or a list.
	for _, entry := range []string{"$1$2: $2", "$1- $2"} {
		if v.isOpen && slices.ContainsFunc(objects, isBroken) {
			if again := parse(tokenLine.ReplaceAllString(v.Text(), entry)); !slices.ContainsFunc(again, isBroken) {
				objects = again
			}
		}
	}
	e.spend(v.size*8, v.At)
	for _, o := range objects {
		o.Position = v.lineAt(o.Line)
		for _, n := range o.Root.Walk() {
			n.Position = v.lineAt(n.Line)
		}
		for i := range o.Repeats {
			o.Repeats[i].Position = v.lineAt(o.Repeats[i].Line)
		}
		if o.Problem != nil {
			o.Problem = new(o.Problem.At(v.lineAt(o.Problem.Line)))
		}
	}
	return objects
}

// Object returns a map as a Kubernetes object.
func (v *Value) Object() *manifest.Object {
	o := manifest.New(v.Node())
	o.Position, o.Root.Position = v.At, v.At
	return o
}

// Node returns the value as YAML has it. The unknown parts are tokens.
func (v *Value) Node() *manifest.Node {
	n := &manifest.Node{Value: v.Text(), Position: v.Place()}
	switch {
	case v.IsNull():
	case v.IsMap():
		n.Kind = manifest.Map
	case v.IsList():
		n.Kind = manifest.List
	case v.isText():
		n.Kind = manifest.String
	case v.cty.Type() == cty.Bool:
		n.Kind = manifest.Bool
	default:
		n.Kind = manifest.Number
	}
	for i, item := range v.items {
		if n.Children = append(n.Children, item.Node()); v.IsMap() {
			n.Children[i].Key = v.keys[i]
		}
	}
	return n
}

func (c call) jsonencode() *Value {
	text := *c.library(stdlib.JSONEncodeFunc)
	if text.gap == nil && c.args[0].IsMap() {
		text.encoded = c.args[0]
	}
	return &text
}

func (c call) yamlencode() *Value {
	c.name = "yamlencode"
	text := *c.library(ctyyaml.YAMLEncodeFunc)
	objects := parse(text.Text())
	if text.gap != nil || len(objects) != 1 {
		return &text
	}
	text.At, text.lines = c.at, make([]finding.Position, strings.Count(text.Text(), "\n"))
	var place func(n *manifest.Node, v *Value)
	place = func(n *manifest.Node, v *Value) {
		if n == nil || v == nil || n.Line < 1 || n.Line > len(text.lines) {
			return
		}
		text.lines[n.Line-1] = v.Place()
		for i, child := range n.Children {
			if v.IsMap() {
				place(child, v.Get(child.Key))
			} else if i < len(v.items) {
				place(child, v.items[i])
			}
		}
	}
	place(objects[0].Root, c.args[0])
	last := c.at
	for i := range text.lines {
		last = cmp.Or(text.lines[i], last)
		text.lines[i] = last
	}
	return &text
}

// decode is yamldecode and jsondecode.
func (c call) decode() *Value {
	text, f := c.args[0], stdlib.JSONDecodeFunc
	if text.encoded != nil {
		return text.encoded
	}
	if c.name != "jsondecode" {
		c.name, f = "yamldecode", ctyyaml.YAMLDecodeFunc
	}
	documents := c.Documents(text)
	for _, o := range documents {
		if o.Problem != nil && o.Problem.Code == finding.LimitExceeded {
			c.exceed(o.Problem.Position, "%s", o.Problem.Message)
		}
	}
	v := c.library(f)
	if len(documents) != 1 || documents[0].Root == nil {
		return v
	}
	return placeLike(v, documents[0].Root, text.guesses)
}

func placeLike(v *Value, n *manifest.Node, guesses []*Gap) *Value {
	if n == nil {
		return v
	}
	placed := *v.guessing(guesses)
	placed.At, placed.entryAt, placed.lines, placed.items = n.Position, finding.Position{}, nil, slices.Clone(v.items)
	children := map[string]*manifest.Node{}
	for _, entry := range n.Entries() {
		children[entry.Key] = entry
	}
	for i, item := range v.items {
		if v.IsMap() {
			placed.items[i] = placeLike(item, children[v.keys[i]], guesses)
		} else if i < len(n.Items()) {
			placed.items[i] = placeLike(item, n.Children[i], guesses)
		}
	}
	return &placed
}

func (c call) decodeAll() *Value {
	if c.args[0].gap != nil {
		return c.unknownResult()
	}
	var items []*Value
	for _, document := range c.split(c.args[0]) {
		c.args = []*Value{document}
		items = append(items, c.decode())
	}
	return List(items, c.at)
}

var separator = regexp.MustCompile(`^---\s*(#.*)?\s*$`)

// split cuts a text into its documents, and drops those that are empty.
func (e *Evaluator) split(text *Value) []*Value {
	var documents []*Value
	var document strings.Builder
	var lines []finding.Position
	hasContent := false
	flush := func() {
		if hasContent {
			v := e.withGap(String(strings.TrimRight(document.String(), " \t\r\n"), lines[0]))
			v.lines = lines
			documents = append(documents, v.guessing(text.guesses))
		}
		document.Reset()
		lines, hasContent = nil, false
	}
	row := 0
	for line := range strings.Lines(text.Text()) {
		if row++; separator.MatchString(line) {
			flush()
			continue
		}
		if trimmed := strings.TrimSpace(line); trimmed != "" || len(lines) > 0 {
			document.WriteString(line)
			lines, hasContent = append(lines, text.lineAt(row)), hasContent || trimmed != "" && trimmed[0] != '#'
		}
	}
	flush()
	return documents
}
