package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A textBuilder joins texts. Each line is placed where its first word is written.
type textBuilder struct {
	text    strings.Builder
	lines   []finding.Position
	hasWord bool
	guesses []*Gap
	// mentionsKarpenter is for the unknown parts, whose tokens do not show it.
	mentionsKarpenter bool
}

// add appends a value that is interpolated at some place. A value of several lines keeps its own.
func (b *textBuilder) add(v *Value, at finding.Position) {
	b.guesses, b.mentionsKarpenter = union(b.guesses, v.guesses), b.mentionsKarpenter || v.mentionsKarpenter
	row := 0
	for line := range strings.Lines(v.Text()) {
		if row < len(v.lines) {
			at = v.lines[row]
		}
		if b.text.Len() == 0 || strings.HasSuffix(b.text.String(), "\n") {
			b.lines, b.hasWord = append(b.lines, at), false
		}
		if !b.hasWord && strings.TrimSpace(line) != "" {
			b.lines[len(b.lines)-1], b.hasWord = at, true
		}
		b.text.WriteString(line)
		row++
	}
}

func (s scope) join(parts []*Value, places []finding.Position, at finding.Position) *Value {
	var b textBuilder
	for i, part := range parts {
		if part.IsNull() || !part.cty.Type().IsPrimitiveType() {
			part = s.fail(places[i], "A template can only hold strings, numbers and booleans, and no null", part)
		}
		if !s.spend(part.size, at) || !s.fits(b.text.Len()+len(part.Text()), at) {
			break
		}
		b.add(part, places[i])
	}
	v := s.withGap(String(b.text.String(), at))
	if v.mentionsKarpenter = v.mentionsKarpenter || b.mentionsKarpenter; strings.Contains(b.text.String(), "\n") {
		v.lines = b.lines
	}
	v.hasWorkspace = slices.ContainsFunc(parts, func(part *Value) bool { return part != nil && part.hasWorkspace })
	return v.guessing(b.guesses)
}

func (s scope) template(x *hclsyntax.TemplateExpr) *Value {
	parts, places := make([]*Value, len(x.Parts)), make([]finding.Position, len(x.Parts))
	for i, part := range x.Parts {
		places[i] = positionOf(part.Range())
		switch part := part.(type) {
		case *hclsyntax.LiteralValueExpr:
			parts[i] = s.templateLiteral(part)
		case *hclsyntax.ConditionalExpr:
			parts[i] = s.templateCondition(part)
		default:
			parts[i] = s.eval(part)
		}
	}
	return s.join(parts, places, positionOf(x.SrcRange))
}

func (s scope) templateLiteral(x *hclsyntax.LiteralValueExpr) *Value {
	v := s.literal(x)
	if !v.isText() || v.gap != nil {
		return v
	}
	at, source := v.At, s.loader.sources[v.At.File]
	// ~} strips the rest of its line, which the range still has.
	if start := x.SrcRange.Start.Byte; start <= len(source) && strings.HasSuffix(source[:start], "~}") &&
		strings.HasPrefix(strings.TrimLeft(source[start:], " \t\r"), "\n") {
		at.Line++
	}
	for range strings.Lines(v.Text()) {
		v.lines = append(v.lines, at)
		at.Line = min(at.Line+1, x.SrcRange.End.Line) // a quoted string has all its lines on one
	}
	return v
}

// templateCondition takes an unknown condition around whole lines to hold, since no placeholder can stand for them.
func (s scope) templateCondition(x *hclsyntax.ConditionalExpr) *Value {
	condition := s.eval(x.Condition)
	v := s.conditional(x, condition)
	if !condition.isOpen {
		return v
	}
	for _, branch := range []hclsyntax.Expression{x.TrueResult, x.FalseResult} {
		if lines, ok := s.attempt(branch); ok && strings.Contains(lines.Text(), "\n") && v.gap != nil {
			return lines.guessing([]*Gap{v.gap})
		}
	}
	return v
}

// templateLoop takes a loop over an unknown collection to run once.
func (s scope) templateLoop(x *hclsyntax.TemplateJoinExpr) *Value {
	at := positionOf(x.Range())
	loop, ok := x.Tuple.(*hclsyntax.ForExpr)
	if !ok {
		return s.unread(at, "This is not valid HCL")
	}
	source := s.eval(loop.CollExpr).expanded()
	v := s.loop(loop, source)
	if v.gap == nil {
		return s.join(v.items, slices.Repeat([]finding.Position{at}, len(v.items)), at)
	}
	if source.gap != nil {
		if once := s.anyElement(loop, source).eval(loop.ValExpr); strings.Contains(once.Text(), "\n") {
			return once.guessing([]*Gap{v.gap})
		}
	}
	return v
}

// A lineFinder places the lines of a function's result among those of its arguments.
type lineFinder struct {
	texts  []string
	places []finding.Position
	next   int
}

func (f *lineFinder) add(v *Value) {
	row := 0
	for line := range strings.Lines(v.Text()) {
		if row < len(v.lines) {
			f.texts, f.places = append(f.texts, strings.TrimSpace(line)), append(f.places, v.lines[row])
		}
		row++
	}
	for _, item := range v.items {
		f.add(item)
	}
}

// place looks a little way ahead for each line. One that is not there has been edited, and is taken to be the next.
func (f *lineFinder) place(v *Value) *Value {
	const ahead = 8
	if v.IsList() && len(v.items) > 0 {
		items := slices.Clone(v.items)
		for i := range items {
			items[i] = f.place(items[i])
		}
		return collection(v.cty, nil, items, v.At)
	}
	if v.lines != nil || len(f.texts) == 0 || !strings.Contains(v.Text(), "\n") {
		return v
	}
	placed := *v
	for line := range strings.Lines(v.Text()) {
		line = strings.TrimSpace(line)
		if line != "" {
			f.next += max(slices.Index(f.texts[f.next:min(f.next+ahead, len(f.texts))], line), 0)
		}
		if placed.lines = append(placed.lines, f.places[f.next]); line != "" || f.texts[f.next] == "" {
			f.next = min(f.next+1, len(f.texts)-1)
		}
	}
	return &placed
}
