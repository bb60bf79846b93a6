package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// chartValues finds values that the chart does not read. It has no schema, so Helm ignores them.
// Package scan reports those that were removed.
func chartValues() Rule {
	return Rule{
		Name: "chart_values", Code: finding.DeadValue, Grade: Likely,
		Source: "aws:charts/karpenter/values.yaml and templates, at each tag",
		Run:    checkChartValues,
	}
}

func checkChartValues(p *Pass) {
	if len(p.Setup.Installations) == 0 {
		return
	}
	chart := ChartOf(p.Release)
	for _, in := range p.Setup.Installations {
		var templates strings.Builder
		for _, n := range in.Values.Walk() {
			if strings.Contains(n.Value, ".Values.") {
				templates.WriteString(n.Value)
			}
		}
		for keys, n := range in.Values.Walk() {
			name := strings.Join(keys, ".")
			problem, found := chart.Ignores(name, n)
			// An umbrella chart's own templates may read what it keeps under its dependency's name.
			if found && (problem.Instead != "" || len(keys) > 1 || in.Values.Key != "karpenter") &&
				!p.hidesText(name) && !strings.Contains(templates.String(), ".Values."+name) {
				p.ReportAt(Likely, cmp.Or(n.Position, in.Position), name, problem.Message, problem.Fix)
			}
		}
	}
}

// A Chart knows which values one release's chart reads.
type Chart struct {
	release release.Release
	values  []string
	// parents are the maps above the values.
	parents map[string]bool
}

// ChartOf returns a release's chart. If its values are not known, it ignores none.
func ChartOf(r release.Release) Chart {
	c := Chart{release: r, values: r.ChartValues(), parents: map[string]bool{}}
	for _, value := range c.values {
		for value != "" {
			value, _ = splitName(value)
			c.parents[value] = true
		}
	}
	return c
}

// An IgnoredValue says what is wrong with a value.
type IgnoredValue struct {
	Message, Fix string
	// Instead is the name that was probably meant, or "".
	Instead string
}

// Reads reports whether a dotted name is one of the chart's values, or a map above them.
func (c Chart) Reads(name string) bool {
	return c.parents[name] || slices.Contains(c.values, name)
}

// Ignores reports whether the chart reads nothing at a dotted name. It is false below such a name, so that a map is reported once.
func (c Chart) Ignores(name string, value *manifest.Node) (IgnoredValue, bool) {
	parent, key := splitName(name)
	// Helm itself reads global and a dependency's condition, and the prefixes mark holders of YAML anchors.
	isConvention := parent == "" && (key == "global" || key == "enabled" || strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "_"))
	_, wasRemoved := c.release.Removed(release.ChartValue, "", name)
	if !c.parents[parent] || c.Reads(name) || isConvention || wasRemoved || strings.HasPrefix(name, ".") || value != nil && value.Empty() {
		return IgnoredValue{}, false
	}
	problem := IgnoredValue{
		Message: fmt.Sprintf("The chart of Karpenter %s does not read %s. Helm ignores it, so the default applies.", c.release, name),
		Fix:     "Remove it, or check its spelling and indentation.",
	}
	if first, ok := c.release.FirstReading(name); ok {
		problem.Instead, problem.Fix = name, fmt.Sprintf("It needs Karpenter %s or later. Upgrade, or remove it.", first)
	} else if old, ok := c.release.Removed(release.ChartValue, "", "settings.aws."+key); ok {
		problem.Instead, problem.Fix = cmp.Or(old.New, name), old.Fix()
	} else if problem.Instead = c.nearest(parent, key); problem.Instead != "" {
		problem.Fix = "Did you mean " + problem.Instead + "?"
	}
	return problem, true
}

// nearest prefers the same key in another map to a similar key in the same one.
func (c Chart) nearest(parent, key string) string {
	var siblings, elsewhere []string
	for _, name := range slices.Concat(c.values, slices.Sorted(maps.Keys(c.parents))) {
		switch itsParent, itsKey := splitName(name); {
		case name == "":
		case itsParent == parent:
			siblings = append(siblings, itsKey)
		case strings.EqualFold(itsKey, key):
			elsewhere = append(elsewhere, name)
		}
	}
	if len(elsewhere) == 1 {
		return elsewhere[0]
	}
	if sibling := similar(strings.Replace(key, "replicaCount", "replicas", 1), siblings); sibling != "" {
		return strings.TrimPrefix(parent+"."+sibling, ".")
	}
	return ""
}

func splitName(name string) (parent, key string) {
	cut := strings.LastIndexByte(name, '.')
	return name[:max(cut, 0)], name[cut+1:]
}
