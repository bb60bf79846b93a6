package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// What a plan's text and Markdown both say is worded here.

const hazardsTitle = "Breaking changes and known bugs"

func planTitle(p plan.Plan) string {
	title := fmt.Sprintf("Karpenter in %d clusters", len(p.Clusters))
	if len(p.Clusters) == 1 {
		title = releasesTitle(p.Clusters[0])
	}
	if p.Incomplete {
		title += ": the plan is incomplete"
	}
	return title
}

func releasesTitle(c plan.Cluster) string {
	switch {
	case c.Version.IsZero():
		return "Karpenter"
	case c.From == c.Version || c.From.IsZero():
		return "Karpenter " + c.Version.String()
	}
	return fmt.Sprintf("Karpenter %s to %s", c.From, c.Version)
}

// planSummary is the answer in a few lines.
func planSummary(p plan.Plan) []string {
	var lines []string
	if len(p.Clusters) == 1 {
		lines = clusterSummary(p.Clusters[0])
	} else {
		lines = totals(p.Pools, p.Nodes)
		var failed []string
		for _, c := range p.Clusters {
			if c.Failed {
				failed = append(failed, c.Name)
			}
		}
		if len(failed) > 0 {
			lines = append(lines, "Not compared, because of the errors below: "+strings.Join(first(failed, mostNames), ", "))
		}
	}
	if p.Incomplete {
		lines = append(lines, "Some manifests could not be read, so this covers only part of the nodes. The findings name those manifests.")
	}
	if p.Ignored > 0 {
		lines = append(lines, fmt.Sprintf("%s ignored, as %s says.", count(p.Ignored, "finding"), config.ClustersFile))
	}
	// The findings may not all fit, and this one must be seen.
	if slices.ContainsFunc(p.Findings, func(f finding.Finding) bool { return f.Code == finding.IgnoreAdded }) {
		lines = append(lines, "This change itself adds to what is ignored.")
	}
	if p.Base != "" {
		lines = append(lines, "Compared with "+p.Base)
	}
	return lines
}

func clusterSummary(c plan.Cluster) []string {
	var lines []string
	if len(c.Route) > 1 {
		names := []string{c.From.String()}
		for _, stop := range c.Route {
			names = append(names, stopName(stop))
		}
		lines = append(lines, "Upgrade path: "+strings.Join(names, " → "))
	}
	lines = append(lines, totals(c.Pools, c.Nodes)...)
	if c.Note != "" {
		lines = append(lines, c.Note)
	}
	return lines
}

func totals(pools []plan.Pool, nodes []plan.Node) []string {
	var lines []string
	if len(pools) > 0 {
		lines = append(lines, "NodePools, by what happens to their nodes: "+tally(poolEntries(pools)))
	}
	if len(nodes) > 0 {
		lines = append(lines, "Nodes: "+tally(nodeEntries(nodes)))
	}
	return lines
}

func tally(entries []entry) string {
	var counts [plan.Kept + 1]int
	for _, e := range entries {
		counts[e.Outcome()] += len(e.names)
	}
	var parts []string
	for o, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, plan.Outcome(o)))
		}
	}
	return strings.Join(parts, ", ")
}

// An entry is NodePools or nodes that share a verdict and its reasons, so that many read as a few lines.
type entry struct {
	plan.Verdict
	names []string
}

func foldEntries(entries []entry) []entry {
	var folded []entry
	for _, group := range groupBy(entries, func(e entry) string { return e.Outcome().String() + strings.Join(e.Reasons, "\n") }) {
		e := entry{Verdict: group[0].Verdict}
		for _, member := range group {
			e.names = append(e.names, member.names...)
		}
		folded = append(folded, e)
	}
	return folded
}

func poolEntries(pools []plan.Pool) []entry {
	var entries []entry
	for _, pool := range pools {
		verdict := pool.Verdict
		if pool.Pace.Text != "" {
			// Second, so that a long list of reasons does not cut it off.
			verdict.Reasons = slices.Insert(slices.Clone(verdict.Reasons), 1, "Pace: "+pool.Pace.Text+".")
		}
		entries = append(entries, entry{verdict, []string{pool.Name}})
	}
	return foldEntries(entries)
}

func nodeEntries(nodes []plan.Node) []entry {
	var entries []entry
	for _, node := range nodes {
		entries = append(entries, entry{node.Verdict, []string{node.Name}})
	}
	return foldEntries(entries)
}

// shownFindings leaves out the notices, and the warnings that the verdicts already give.
func shownFindings(all finding.List) finding.List {
	repeats := []finding.Code{finding.PoolReplaced, finding.PoolDeleted, finding.PoolMayDrift, finding.AlphaDrained, finding.AlphaDropped}
	var shown finding.List
	for _, f := range all {
		if f.Severity == finding.Error || f.Severity == finding.Warning && !slices.Contains(repeats, f.Code) {
			shown.Add(f)
		}
	}
	return shown
}

func stopName(stop plan.Stop) string {
	if stop.Optional {
		return stop.Version.String() + " (optional)"
	}
	return stop.Version.String()
}

func stopTitle(route []plan.Stop, i int) string {
	return fmt.Sprintf("Step %d of %d: %s", i+1, len(route), stopName(route[i]))
}

func phaseTitle(stop plan.Stop, phase plan.Phase) string {
	switch phase {
	case plan.Before:
		return fmt.Sprintf("While %s still runs", stop.From)
	case plan.Move:
		return fmt.Sprintf("Move to %s", stop.Version)
	default:
		return fmt.Sprintf("Once %s runs", stop.Version)
	}
}

// optionLines are a commit's options as they go in a KarpenterRender.
func optionLines(s plan.Step) []string {
	if s.Options == nil {
		return nil
	}
	lines := []string{"spec:"}
	for _, row := range config.Table() {
		switch value, set := s.Options[row.Name]; {
		case !set:
		case row.Type == config.Bool || row.Name == "imdsHopLimit" || row.Name == "webhookPort":
			lines = append(lines, "  "+row.Name+": "+value)
		default:
			lines = append(lines, "  "+row.Name+": "+strconv.Quote(value))
		}
	}
	return lines
}

// first returns at most n of the texts, and then says how many more there are.
func first(texts []string, n int) []string {
	if len(texts) <= n {
		return texts
	}
	return append(slices.Clip(texts[:n]), fmt.Sprintf("and %d more", len(texts)-n))
}
