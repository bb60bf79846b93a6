package eval

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A call is a function with its evaluated arguments.
type call struct {
	scope
	name string
	args []*Value
	at   finding.Position
}

func (c call) unknownResult() *Value { return c.derived(c.name, c.at, c.args...) }

func (c call) isOpen() bool {
	return slices.ContainsFunc(c.args, func(v *Value) bool { return v.isOpen })
}

// refuse is for arguments that the function does not take. With an unknown among them that is not certain.
func (c call) refuse(why string) *Value {
	if c.isOpen() {
		return c.unknownResult()
	}
	return c.fail(c.at, c.name+" fails: "+why, c.args...)
}

func (c call) boolean(b bool) *Value { return scalar(cty.BoolVal(b), c.at) }

func (s scope) call(x *hclsyntax.FunctionCallExpr, at finding.Position) *Value {
	c := call{scope: s, name: strings.TrimPrefix(x.Name, "core::"), at: at}
	if (c.name == "try" || c.name == "can") && !x.ExpandFinal {
		return c.try(x.Args)
	}
	for _, arg := range x.Args {
		c.args = append(c.args, s.eval(arg).expanded())
	}
	if last := len(c.args) - 1; x.ExpandFinal && last >= 0 {
		if !c.args[last].IsList() {
			return c.refuse("only a list can be expanded")
		}
		c.args = append(c.args[:last], c.args[last].items...)
	}
	if s.exceeded != nil {
		return c.unknownResult()
	}
	if c.name == "contains" && len(c.args) == 2 {
		s.noteWorkspaces(c.args[1], c.args[0].items...)
	}
	if s.builtin != nil {
		if v := s.builtin(c); v != nil {
			return v
		}
	}
	if own, ok := s.loader.own[c.name]; ok {
		if len(c.args) < own.least || len(c.args) > own.most {
			return c.fail(at, c.name+" is given the wrong number of arguments", c.args...)
		}
		return c.carryWorkspace(own.call(c))
	}
	if f, ok := s.loader.library[c.name]; ok {
		return c.carryWorkspace(c.library(f))
	}
	return c.unknownResult()
}

// try keeps a result that is partly unknown, where Terraform would make all of it unknown.
func (c call) try(args []hclsyntax.Expression) *Value {
	for i, arg := range args {
		v, ok := c.attempt(arg)
		switch {
		case c.name == "can" && ok && v.isOpen:
			return c.derived("can", c.at, v)
		case c.name == "can":
			return c.boolean(ok)
		case ok && v.gap != nil && v.get == nil && v.gap.secret == nil:
			operands := []*Value{v}
			for _, rest := range args[i+1:] {
				if fallback, ok := c.attempt(rest); ok {
					operands = append(operands, fallback)
				}
			}
			return c.derivedAs(Gap{Name: v.gap.Name, At: c.at, reference: v.gap.reference}, "try", operands)
		case ok:
			return v
		}
		c.args = append(c.args, v)
	}
	return c.fail(c.at, "No argument of try can be evaluated", c.args...)
}

var (
	// wholeVerbs is a format that neither cuts nor pads its arguments.
	wholeVerbs = regexp.MustCompile(`^(?:[^%]|%%|%(?:\[\d+\])?[sv])*$`)
	longWidth  = regexp.MustCompile(`%[^a-zA-Z%]*\d{6}`)
)

// takesTokens reports whether the function only moves its unknown arguments around, so that it can be given their tokens.
func (c call) takesTokens() bool {
	isWhole := slices.ContainsFunc(c.args, (*Value).IsUnknown)
	switch c.name {
	case "concat", "values", "keys", "zipmap", "slice", "reverse", "chunklist", "setproduct", "coalescelist", "jsonencode", "yamlencode",
		"jsondecode", "yamldecode", "indent", "trimspace", "chomp", "join":
		return !isWhole
	case "format":
		return !c.args[0].isOpen && wholeVerbs.MatchString(c.args[0].Text())
	case "replace", "trimprefix", "trimsuffix", "trim":
		return strings.Contains(c.args[0].Text(), "\n") && !List(c.args[1:], c.at).isOpen
	case "split":
		return len(c.args) == 2 && !c.args[0].isOpen && strings.Contains(c.args[1].Text(), "\n") && strings.Contains(c.args[0].Text(), "---")
	}
	return false
}

// library calls a function that works on go-cty's values, and finds out where the parts of its result are written.
func (c call) library(f function.Function) *Value {
	all := List(c.args, c.at)
	if all.isOpen && !c.takesTokens() || !c.spend(all.size*stepsPerValue+c.growth(), c.at) {
		return c.unknownResult()
	}
	result, err := c.apply(f, c.args)
	if err != nil {
		why, _, _ := strings.Cut(err.Error(), "\n")
		return c.refuse(why)
	}
	v := c.lift(result, nil, c.at)
	cutsToken := c.name == "replace" && len(c.Gaps(v)) < len(c.GapsIn(c.args[0].Text()))
	if !c.spend(v.size*stepsPerValue, c.at) || !c.fits(len(v.Text()), c.at) || cutsToken {
		return c.unknownResult()
	}
	if v.items != nil {
		v = adopt(v, c.args)
	} else if i := slices.IndexFunc(c.args, func(arg *Value) bool { return arg.At != c.at }); i >= 0 && v.isText() {
		v.At = c.args[i].At // a version may be trimmed on its way from a .tfvars file
	}
	if c.name != "yamlencode" {
		var finder lineFinder
		finder.add(all)
		v = finder.place(v)
	}
	return v.guessing(all.guesses)
}

// growth estimates the steps of a function whose result can be far larger than its arguments, before it is made.
func (c call) growth() int {
	length := func(i int) int { return len(c.args[i].Text()) }
	bytes := 0
	switch {
	case len(c.args) < 1:
	case c.name == "format", c.name == "formatlist":
		bytes = strings.Count(c.args[0].Text(), "%") * List(c.args[1:], c.at).size * bytesPerStep / len(c.args)
		if longWidth.MatchString(c.args[0].Text()) {
			bytes = maxText + 1
		}
		c.fits(bytes, c.at)
		return length(0) * List(c.args[1:], c.at).size / bytesPerStep
	case c.name == "distinct", c.name == "concat", c.name == "zipmap":
		return costToConvert(List(c.args, c.at))
	case len(c.args) < 2:
	case c.name == "setproduct":
		product := 1
		for _, arg := range c.args {
			product = min(product*len(arg.items), maxSteps)
		}
		return product * len(c.args) * 10
	case c.name == "indent":
		spaces, _ := strconv.Atoi(c.args[0].Text())
		bytes = min(spaces, maxText+1) * (1 + strings.Count(c.args[1].Text(), "\n"))
	case c.name == "join":
		bytes = length(0) * len(c.args[1].items)
	case c.name == "replace" && len(c.args) == 3:
		bytes = countMatches(c.args[0].Text(), c.args[1].Text())*length(2) + strings.Count(c.args[2].Text(), "$")*length(0)
	}
	c.fits(bytes, c.at)
	return 0
}

func countMatches(text, search string) int {
	if pattern, err := regexp.Compile(strings.Trim(search, "/")); err == nil && isPattern(search) {
		return len(pattern.FindAllStringIndex(text, -1))
	}
	return strings.Count(text, search)
}
