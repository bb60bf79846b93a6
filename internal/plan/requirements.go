package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A share is how many of the nodes that a NodePool can have are drifted by a change.
type share int

const (
	noNodes share = iota
	someNodes
	allNodes
)

// shareOf takes whether some possible node is drifted, and whether some is not.
func shareOf(drifted, kept bool) share {
	switch {
	case !drifted:
		return noNodes
	case kept:
		return someNodes
	}
	return allNodes
}

func (s share) effect() Effect {
	return [...]Effect{Harmless, Depends, Drifts}[s]
}

// hasPlaceholder reports whether another tool fills in part of a value.
func hasPlaceholder(placeholders manifest.Placeholders, value *manifest.Node) bool {
	for _, n := range value.Walk() {
		if placeholders.In(n.Key) || placeholders.In(n.Text()) {
			return true
		}
	}
	return false
}

// newRequirements returns the items of a list that no old item implies by its text alone.
// That holds for placeholders too, since the same text stands for the same value.
func newRequirements(before, after *manifest.Node) []*manifest.Node {
	return slices.DeleteFunc(slices.Clone(after.Items()), func(item *manifest.Node) bool {
		return slices.ContainsFunc(before.Items(), func(old *manifest.Node) bool {
			operator, values, oldValues := item.Get("operator").Text(), item.Get("values"), old.Get("values")
			if requirement.Normalize(old.Get("key").Text()) != requirement.Normalize(item.Get("key").Text()) ||
				old.Get("operator").Text() != operator {
				return false
			}
			return values.Equal(oldValues) || operator == requirement.In && covers(values, oldValues) ||
				operator == requirement.NotIn && covers(oldValues, values)
		})
	})
}

// wanted returns the new requirements on the keys where an edit can drift a node, and whether a placeholder hides more.
// Karpenter intersects the requirements on a key first, so the unchanged ones take part.
func wanted(placeholders manifest.Placeholders, before, after *manifest.Node) (set requirement.Set, hidden bool) {
	edited := map[string]bool{}
	for _, item := range newRequirements(before, after) {
		edited[requirement.Read(item).Key] = true
		hidden = hidden || hasPlaceholder(placeholders, item)
	}
	// Requirements that contradict each other ask for no label, so removing one of them can ask for more.
	for _, item := range before.Items() {
		if !hasPlaceholder(placeholders, item) && !slices.ContainsFunc(after.Items(), item.Equal) {
			edited[requirement.Read(item).Key] = true
		}
	}
	set = requirement.Set{}
	for _, item := range after.Items() {
		if r := requirement.Read(item); edited[r.Key] && !hasPlaceholder(placeholders, item) {
			set.Add(r)
		}
	}
	return set, hidden
}

// checkRequirements says which of the running nodes break an edited list of requirements, and why.
func (f fleet) checkRequirements(before, after *manifest.Node) (share, string) {
	set, hidden := wanted(f.placeholders, before, after)
	worst, why := noNodes, "Every node that the NodePool could launch before meets the new requirements."
	if hidden {
		worst, why = someNodes, "Whether the nodes still meet the requirements depends on what is filled in for the placeholder."
	}
	if f.isEmpty() {
		return min(worst, someNodes), when(hidden, why) + when(!hidden, "No node could meet the old requirements, so none is lost.")
	}
	byType := requirement.Set{}
	for _, key := range set.Keys() {
		s, reason := f.checkLabel(set[key])
		if instance.Describes(key) && !f.predates(key) && s != noNodes {
			byType[key] = set[key]
			s, reason = f.checkRecentLabel(set[key])
		}
		if s > worst {
			worst, why = s, reason
		}
	}
	if s, reason := f.checkTypes(byType); s > worst || s == worst && s != noNodes {
		worst, why = s, reason
	}
	return worst, why
}

// checkLabel tests one requirement against the values that its label can have on a running node.
func (f fleet) checkLabel(r requirement.Requirement) (share, string) {
	have := f.label(r.Key)
	s := have.breaking(r)
	switch first, _ := release.FirstWithLabel(r.Key); {
	case s == allNodes && f.predates(r.Key):
		return s, fmt.Sprintf("Nodes launched before Karpenter %s lack the label %s, so every one of them is replaced.", first, r.Key)
	case s == allNodes && have.values.Operator() == requirement.DoesNotExist:
		return s, fmt.Sprintf("No running node has the label %s, so Karpenter will replace them all.", r.Key)
	case s == allNodes:
		return s, fmt.Sprintf("No running node meets %s, so Karpenter will replace them all.", r)
	}
	if values, listed := have.values.Values(); listed && s == someNodes && (!have.mayLack || r.AllowsAbsent()) {
		return s, fmt.Sprintf("Nodes whose %s is %s are replaced, and the others are kept.", r.Key, some(slices.DeleteFunc(values, r.Has), "or"))
	}
	return s, fmt.Sprintf("Nodes that do not meet %s are replaced, and the others are kept.", r)
}

// checkRecentLabel covers a label that came with the minor version that runs now, so that older nodes are likely to remain.
func (f fleet) checkRecentLabel(r requirement.Requirement) (share, string) {
	if first, _ := release.FirstWithLabel(r.Key); first == f.release.Line() && !r.AllowsAbsent() {
		return someNodes, fmt.Sprintf("Nodes launched before Karpenter %s lack the label %s, and are replaced.", first, r.Key)
	}
	return noNodes, ""
}

// some lists the first few of many names.
func some(names []string, conjunction string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s %s %d more", strings.Join(names[:most-1], ", "), conjunction, len(names)-most+1)
	}
	return finding.Series(names, conjunction)
}
