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

func releasesTitle(c plan.Cluster) string {
	if c.FromKubeVersion != "" {
		return fmt.Sprintf("%s, Kubernetes %s to %s", controllerTitle(c), c.FromKubeVersion, c.KubeVersion)
	}
	return controllerTitle(c)
}

func controllerTitle(c plan.Cluster) string {
	switch {
	case c.AutoMode:
		return "EKS Auto Mode"
	case c.Version.IsZero(), c.Assumed && len(c.Pools) == 0:
		return "Karpenter"
	case c.Assumed:
		return "Karpenter " + c.Version.String() + " (assumed)"
	case c.From == c.Version || c.From.IsZero():
		return "Karpenter " + c.Version.String()
	}
	return fmt.Sprintf("Karpenter %s to %s", c.From, c.Version)
}

// planRemarks follow the headline.
func planRemarks(p plan.Plan) []string {
	var lines []string
	if len(p.Clusters) == 1 {
		lines = clusterRemarks(p.Clusters[0])
	}
	if p.Incomplete {
		lines = append(lines, "Some manifests could not be read, so some nodes are not covered. The findings name them.")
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

func clusterRemarks(c plan.Cluster) []string {
	var lines []string
	if len(c.Route) > 1 {
		names := []string{c.From.String()}
		for _, stop := range c.Route {
			names = append(names, stopName(stop))
		}
		lines = append(lines, "Upgrade path: "+strings.Join(names, " → "))
	}
	if len(c.Nodes) > 0 {
		lines = append(lines, "Nodes: "+tally(nodeEntries(c.Nodes)))
	}
	if c.Note != "" {
		lines = append(lines, c.Note)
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
	pace  string
}

// title puts the pace of the roll after the names.
func (e entry) title(names string) string {
	if e.pace == "" {
		return names
	}
	return names + " (" + e.pace + ")"
}

// reasons leaves out the one that says no more than the verdict.
func (e entry) reasons() []string {
	if e.IsUntouched() {
		return nil
	}
	return e.Reasons
}

func foldEntries(entries []entry) []entry {
	var folded []entry
	for _, group := range groupBy(entries, func(e entry) string { return e.Outcome().String() + e.pace + strings.Join(e.Reasons, "\n") }) {
		e := entry{Verdict: group[0].Verdict, pace: group[0].pace}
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
		entries = append(entries, entry{pool.Verdict, []string{pool.Name}, pool.Pace.Text})
	}
	return foldEntries(entries)
}

func nodeEntries(nodes []plan.Node) []entry {
	var entries []entry
	for _, node := range nodes {
		entries = append(entries, entry{Verdict: node.Verdict, names: []string{node.Name}})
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
