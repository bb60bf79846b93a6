package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// planHeadline is the answer in one line: the releases, what happens to nodes, and whether that is all.
func planHeadline(p plan.Plan) string {
	headline := fmt.Sprintf("Karpenter in %d clusters", len(p.Clusters))
	if len(p.Clusters) == 1 {
		headline = releasesTitle(p.Clusters[0])
	}
	var parts []string
	if n := p.Findings.Count(finding.Error); n > 0 {
		parts = append(parts, count(n, "error"))
	}
	if len(p.Pools) > 0 {
		parts = append(parts, fate(p.Pools))
	}
	if p.Incomplete {
		parts = append(parts, "the plan is incomplete")
	}
	switch {
	case len(parts) == 0 && p.Base != "" && (len(p.Clusters) != 1 || p.Clusters[0].Assumed):
		return headline + ": no NodePool was found"
	case len(parts) == 0:
		return headline
	}
	return headline + ": " + strings.Join(parts, "; ")
}

// fate reads as in "nodes are replaced in 2 NodePools, and kept in 4".
func fate(pools []plan.Pool) string {
	var counts [plan.Kept + 1]int
	for _, pool := range pools {
		counts[pool.Outcome()]++
	}
	verbs := [...]string{
		plan.Deleted: "nodes are deleted", plan.Replaced: "nodes are replaced", plan.Refused: "the update is refused",
		plan.Uncertain: "nodes may be replaced", plan.Kept: "nodes are kept",
	}
	var parts []string
	for o, n := range counts {
		switch {
		case n == 0:
		case len(parts) == 0:
			parts = append(parts, verbs[o]+" in "+count(n, "NodePool"))
		case plan.Outcome(o) == plan.Refused || counts[plan.Refused] > 0 && plan.Outcome(o) > plan.Refused:
			parts = append(parts, fmt.Sprintf("%s in %d", verbs[o], n))
		default:
			parts = append(parts, fmt.Sprintf("%s in %d", plan.Outcome(o), n))
		}
	}
	return finding.Series(parts, "and")
}

// tallyOf counts findings by severity, as in "1 error and 2 notices". It is empty for none.
func tallyOf(findings finding.List) string {
	var counts []string
	for i, severity := range []finding.Severity{finding.Error, finding.Warning, finding.Info} {
		if n := findings.Count(severity); n > 0 {
			counts = append(counts, count(n, []string{"error", "warning", "notice"}[i]))
		}
	}
	return finding.Series(counts, "and")
}

// checkHeadline is the answer in one line. A place that was not read is in it, since no result is clean with one.
func checkHeadline(r check.Report) string {
	headline := tallyOf(r.Findings)
	switch {
	case headline == "" && r.Base != "":
		headline = "No new findings"
	case headline == "":
		headline = "No findings"
	case r.Base != "":
		headline = "New: " + headline
	}
	if len(r.Clusters) > 0 {
		headline += " in " + count(len(r.Clusters), "cluster")
	}
	if slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Code == finding.NotRead && f.Severity != finding.Info }) {
		headline += "; not everything could be read"
	}
	return headline
}
