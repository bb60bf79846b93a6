package scan

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/lint"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// unknownValues finds the values that the chart does not read, and that no release removed. Many maps are named karpenter and are
// not the chart's, so it reports only those that also have one of the chart's settings, and at the top only a name that is nearly right.
func unknownValues(all []discover.Value, target release.Release) finding.List {
	if len(all) == 0 {
		return nil
	}
	chart, isCharts := lint.ChartOf(target), map[*manifest.Node]bool{}
	for _, v := range all {
		isCharts[v.Scope] = isCharts[v.Scope] || strings.HasPrefix(v.Name, "settings.") && (chart.Reads(v.Name) || v.Scope.Key != "karpenter")
	}
	var findings finding.List
	for _, v := range all {
		if v.Guessed || !isCharts[v.Scope] || strings.ContainsAny(v.Name, "${") {
			continue
		}
		name, problem, found := ignoredPart(chart, v)
		if found && (problem.Instead != "" || strings.Contains(name, ".")) {
			f := finding.DeadValue.New(problem.Message, problem.Fix).At(v.Node.Position).About(name)
			f.Field = name
			findings.Add(f)
		}
	}
	return findings
}

// ignoredPart returns the start of a value's name at which the chart stops reading. In a map, each key above it is a value of its own.
func ignoredPart(chart lint.Chart, v discover.Value) (name string, problem lint.IgnoredValue, found bool) {
	if !v.IsParameter() {
		problem, found = chart.Ignores(v.Name, v.Node)
		return v.Name, problem, found
	}
	whole, _, _ := strings.Cut(v.Name, "[")
	for key := range strings.SplitSeq(whole, ".") {
		name = strings.TrimPrefix(name+"."+key, ".")
		if problem, found = chart.Ignores(name, nil); found {
			break
		}
	}
	return name, problem, found
}
