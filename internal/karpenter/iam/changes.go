package iam

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// anyCluster stands for the user's where only the releases are known.
func anyCluster() Cluster {
	return Cluster{Name: "CLUSTER", Region: "REGION", Account: "ACCOUNT", Partition: "aws"}.withDefaults()
}

// NeedsUpdate reports whether the controller of to needs a permission that the policy of from lacks.
func NeedsUpdate(from, to release.Release) bool {
	return len(uncovered(statements(to, anyCluster()), statements(from, anyCluster()))) > 0
}

// NeedsBoth reports whether neither release's policy covers the other's, so that both must be
// attached during the move. Policies then adds a transition policy.
func NeedsBoth(from, to release.Release) bool { return NeedsUpdate(from, to) && NeedsUpdate(to, from) }

// Changes says in sentences how the policy of to differs from that of from. It is empty if they are the same.
func Changes(from, to release.Release) []string {
	before, after := statements(from, anyCluster()), statements(to, anyCluster())
	var changes []string
	if from.AtLeast(scopedAt) && to.AtLeast(scopedAt) {
		changes = statementChanges(before, after)
	} else {
		if from.AtLeast(scopedAt) != to.AtLeast(scopedAt) {
			changes = append(changes, "Every statement changes: from "+scopedAt+" they are scoped by resource and tag.")
		}
		if diff := difference("", allActions(before), allActions(after)); len(diff) > 0 {
			changes = append(changes, "The policy "+strings.Join(diff, "; ")+".")
		}
	}
	if from.AtLeast(splitAt) != to.AtLeast(splitAt) {
		changes = append(changes, "From "+splitAt+" the statements are split over several policies, with new names.")
	}
	return changes
}

func statementChanges(before, after []Statement) []string {
	var changes []string
	for _, s := range after {
		i := slices.IndexFunc(before, s.sameRow)
		if i < 0 {
			changes = append(changes, fmt.Sprintf("%s is added, for %s.", s.Sid, strings.Join(s.Action, ", ")))
			continue
		}
		diff := slices.Concat(
			when(before[i].Sid != s.Sid, "was "+before[i].Sid),
			difference("", before[i].Action, s.Action),
			difference("resource ", resourceNames(before[i]), resourceNames(s)),
			difference("condition ", conditionNames(before[i]), conditionNames(s)))
		if len(diff) > 0 {
			changes = append(changes, s.Sid+" "+strings.Join(diff, "; ")+".")
		}
	}
	for _, s := range before {
		if !slices.ContainsFunc(after, s.sameRow) {
			changes = append(changes, s.Sid+" is removed.")
		}
	}
	return changes
}

func (s Statement) sameRow(other Statement) bool {
	renamed := []string{instanceAccess, instanceAccessBefore}
	return s.Sid == other.Sid || (slices.Contains(renamed, s.Sid) && slices.Contains(renamed, other.Sid))
}

func difference(noun string, before, after []string) []string {
	gained, lost := without(after, before), without(before, after)
	return slices.Concat(
		when(len(gained) > 0, "gains "+noun+strings.Join(gained, ", ")),
		when(len(lost) > 0, "loses "+noun+strings.Join(lost, ", ")))
}

func without(all, some []string) []string {
	var rest []string
	for _, s := range all {
		if !slices.Contains(some, s) {
			rest = append(rest, s)
		}
	}
	return rest
}

func allActions(statements []Statement) []string {
	var all []string
	for _, s := range statements {
		all = append(all, s.Action...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// resourceNames returns the last part of each ARN, such as launch-template/*.
func resourceNames(s Statement) []string {
	var names []string
	for _, arn := range s.Resource {
		names = append(names, arn[strings.LastIndex(arn, ":")+1:])
	}
	return names
}

func conditionNames(s Statement) []string {
	var names []string
	for _, keys := range s.Condition {
		for key, values := range keys {
			for _, value := range values {
				names = append(names, key+"="+value)
			}
		}
	}
	return slices.Sorted(slices.Values(names))
}

// uncovered returns the statements that allow some request which no statement of granted does.
func uncovered(wanted, granted []Statement) []Statement {
	var rest []Statement
	for _, s := range wanted {
		if !isCovered(s, granted) {
			rest = append(rest, s)
		}
	}
	return rest
}

func isCovered(s Statement, granted []Statement) bool {
	for _, action := range s.Action {
		for _, resource := range s.Resource {
			if !slices.ContainsFunc(granted, func(g Statement) bool { return g.allows(action, resource, s.Condition) }) {
				return false
			}
		}
	}
	return true
}

// allows reports whether s allows an action on a resource whenever the given condition holds.
func (s Statement) allows(action, resource string, given Condition) bool {
	for operator, keys := range s.Condition {
		for key, values := range keys {
			if narrowed := given[operator][key]; narrowed == nil || len(without(narrowed, values)) > 0 {
				return false
			}
		}
	}
	return slices.Contains(s.Action, action) && (slices.Contains(s.Resource, resource) || slices.Contains(s.Resource, "*"))
}
