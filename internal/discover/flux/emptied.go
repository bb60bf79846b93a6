package flux

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

var (
	userDataKey = regexp.MustCompile(`(?i)user_?data`)
	// expression has a variable's name, and the operator that gives it a default.
	expression = regexp.MustCompile(`\$\{#?(\w+)(:?[=?+]|:-)?`)
	// shellAssignment has a name and the first word of its value, or the name that a loop or read sets.
	shellAssignment = regexp.MustCompile(`(?m)(?:^|[\s;(])(\w+)=(\S*)|\b(?:for|read(?: -\w+)*) +(\w+)`)
)

// withoutEmptied reports the variables in userData that Flux takes from the script. It leaves the other unset ones in Unset.
func withoutEmptied(s *step, v variables, written *manifest.Object, o source.Substituted) source.Substituted {
	text := textOf(written)
	isOurs := karpenter.IsAnyProvider(written) || suggestsKarpenter(s.app.Name+text)
	if !isOurs || !strings.Contains(text, "${") || !userDataKey.MatchString(text) || source.IsExemptFromFlux(written) {
		return o
	}
	rest := written.ParsedCopy().Root.Clone()
	reported := map[string]bool{}
	for keys, n := range rest.Walk() {
		unset, own := v.takenFrom(scriptIn(keys, n))
		report := func(names []string, message string) {
			if len(names) == 0 {
				return
			}
			fix := fmt.Sprintf("Double the dollar sign of a shell variable, as in $${%s}. Otherwise set the variable in postBuild.", names[0])
			message = fmt.Sprintf(message, deliver.Subject(s.app), strings.Join(names, "}, ${"))
			s.app.Unread.Add(written.ParsedCopy().FindingAt(finding.VariableEmptied, slices.Clone(keys), message, fix).
				About(strings.Join(names, " ")))
			for _, name := range names {
				reported[name], n.Value = true, ""
			}
		}
		report(unset, "%s sets no value for ${%s} in userData. Flux puts empty text there before a node runs it. "+
			"In strict mode, and from kustomize-controller 1.9, the build fails.")
		report(own, "%s substitutes ${%s} in userData, which the script sets itself. Flux puts empty text, a default or a value of "+
			"its own there before a node runs it.")
	}
	for _, n := range rest.Walk() {
		for _, match := range expressionsIn(n.Key + " " + n.Value) {
			delete(reported, match[1])
		}
	}
	o.Unset = slices.DeleteFunc(slices.Clone(o.Unset), func(name string) bool { return reported[name] })
	return o
}

// scriptIn returns the user data in a field of an EC2NodeClass or of a chart's values. A patch or a values file may be one text.
func scriptIn(keys []string, n *manifest.Node) string {
	if slices.ContainsFunc(keys, userDataKey.MatchString) {
		return n.Value
	}
	if !strings.Contains(n.Value, "\n") || !userDataKey.MatchString(n.Value) {
		return ""
	}
	var script strings.Builder
	for _, o := range manifest.ParseText(n.Value, n.Position).Objects {
		for inner, field := range o.Parsed().Root.Walk() {
			if slices.ContainsFunc(inner, userDataKey.MatchString) {
				script.WriteString(field.Value + "\n")
			}
		}
	}
	return script.String()
}

// takenFrom returns a script's variables that are known to have no value and no default, and then the others that it sets itself.
func (v variables) takenFrom(script string) (unset, own []string) {
	isSet := map[string]bool{}
	for _, match := range shellAssignment.FindAllStringSubmatch(script, -1) {
		// NAME=${NAME} takes Flux's value on purpose.
		if name := match[1] + match[3]; !strings.Contains(match[2], "${"+name) {
			isSet[name] = true
		}
	}
	for _, match := range expressionsIn(script) {
		name, hasDefault := match[1], match[2] != ""
		_, isGiven := v.Values[name]
		switch isArgument := !variableName.MatchString(name); {
		case isGiven, v.Hidden[name]:
		case !hasDefault && (!v.IsPartial || isArgument):
			unset = append(unset, name)
		case isSet[name], isArgument:
			own = append(own, name)
		}
	}
	slices.Sort(unset)
	slices.Sort(own)
	unset = slices.Compact(unset)
	return unset, slices.DeleteFunc(slices.Compact(own), func(name string) bool { return slices.Contains(unset, name) })
}

// expressionsIn leaves out those that a doubled dollar sign escapes.
func expressionsIn(text string) [][]string {
	return expression.FindAllStringSubmatch(strings.ReplaceAll(text, "$$", ""), -1)
}
