package appset

import (
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
)

// counted returns a function that charges for its arguments, its work and its result.
// It panics past the limit, which text/template turns into an error.
func counted(name string, function any, b *budget) any {
	switch name {
	case "default", "empty", "coalesce", "all", "any", "ternary", "get", "hasKey", "dig", "kindIs", "kindOf", "typeIs", "typeOf":
		// These only look a value up, and are often given all the parameters.
		return function
	}
	f := reflect.ValueOf(function)
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		sizes := make([]float64, len(args))
		for i, arg := range args {
			before := b.spent
			b.spendOn(arg, 0)
			sizes[i] = float64(b.spent - before)
		}
		if b.exceeded != nil || !b.spend(int(min(extraWork(name, args, sizes), maxWork+1))) {
			panic(b.exceeded)
		}
		if strings.Contains(strings.ToLower(name), "merge") {
			args[1] = copySources(args[1])
		}
		results := call(args)
		if !b.spendOn(results[0], 0) {
			panic(b.exceeded)
		}
		return results
	}).Interface()
}

// copySources keeps a merge from putting a map inside itself, on which it would never return.
func copySources(sources reflect.Value) reflect.Value {
	copies := make([]map[string]any, sources.Len())
	for i := range copies {
		source, _ := sources.Index(i).Interface().(map[string]any)
		copies[i] = copyMap(source)
	}
	return reflect.ValueOf(copies)
}

// extraWork bounds the functions whose work or result is not in proportion to the size of their arguments.
func extraWork(name string, args []reflect.Value, sizes []float64) float64 {
	number := func(i int) float64 { return math.Abs(float64(args[i].Int())) }
	length := func(i int) float64 { return float64(args[i].Len() + 1) }
	switch strings.ToLower(strings.TrimPrefix(name, "must")) {
	case "repeat":
		return number(0) * length(1)
	case "indent", "nindent":
		return number(0) * float64(strings.Count(args[1].String(), "\n")+1)
	case "until":
		return number(0) * valueCost
	case "untilstep":
		return sequenceWork(args[0].Int(), args[1].Int(), args[2].Int())
	case "seq":
		return seqWork(args[0])
	case "replace":
		return float64(strings.Count(args[2].String(), args[0].String())) * length(1)
	case "join":
		return length(0) * sizes[1] / valueCost
	case "wrapwith":
		return length(1) * length(2)
	case "trimall":
		return length(0) * length(1)
	case "uniq":
		return sizes[0] * sizes[0] / (nodeCost * valueCost)
	case "without":
		return sizes[0] * length(1)
	case "regexmatch", "regexfind", "regexfindall", "regexsplit":
		return expressionSize(args[0].String()) * length(1)
	case "regexreplaceall", "regexreplaceallliteral":
		return (expressionSize(args[0].String()) + length(2)) * length(1)
	case "printf":
		return formatWork(args[0].String(), sizes[1])
	case "addf", "add1f", "subf", "mulf", "divf":
		// These compute with decimals, which grow with each operand.
		return sizes[len(sizes)-1] * sizes[len(sizes)-1]
	}
	return 0
}

func sequenceWork(start, stop, step int64) float64 {
	from, to, by := float64(start), float64(stop), math.Abs(float64(step))
	// Near the largest integer, sprig's counter wraps around and never arrives.
	if max(math.Abs(from), math.Abs(to), by) > 1<<53 {
		return math.Inf(1)
	}
	return math.Abs(to-from) / max(by, 1) * valueCost
}

// seqWork reads seq's arguments: [start [step]] end.
func seqWork(args reflect.Value) float64 {
	switch args.Len() {
	case 1:
		return sequenceWork(1, args.Index(0).Int(), 1)
	case 2:
		return sequenceWork(args.Index(0).Int(), args.Index(1).Int(), 1)
	case 3:
		return sequenceWork(args.Index(0).Int(), args.Index(2).Int(), args.Index(1).Int())
	}
	return 0
}

// expressionSize counts a regular expression with its repeats, such as {1000}, written out.
func expressionSize(expression string) float64 {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return 0
	}
	return repeatedSize(parsed)
}

func repeatedSize(expression *syntax.Regexp) float64 {
	size := 1.0
	if expression.Op == syntax.OpLiteral {
		size = float64(len(expression.Rune))
	}
	for _, part := range expression.Sub {
		size += repeatedSize(part)
	}
	return size * float64(max(expression.Min, expression.Max, 1))
}

var (
	formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*`)
	digits     = regexp.MustCompile(`\d+`)
)

// formatWork allows for widths, which pad each item of a list, and for verbs that print an argument again.
func formatWork(format string, argumentSize float64) float64 {
	const widest = 1e6 // fmt refuses a greater width.
	work := 0.0
	for _, verb := range formatVerb.FindAllString(format, -1) {
		width := float64(strings.Count(verb, "*")) * widest
		for _, written := range digits.FindAllString(verb, -1) {
			number, _ := strconv.ParseFloat(written, 64)
			width += min(number, widest)
		}
		work += width * argumentSize / valueCost
		if strings.Contains(verb, "[") {
			work += argumentSize
		}
	}
	return work
}
