package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// What the text and Markdown forms both say is worded here.

func (p Plan) title() string {
	switch {
	case p.Version.IsZero():
		return "Karpenter"
	case p.From == p.Version || p.From.IsZero():
		return "Karpenter " + p.Version.String()
	}
	return fmt.Sprintf("Karpenter %s to %s", p.From, p.Version)
}

// summary is the answer in a line or two.
func (p Plan) summary() []string {
	var lines []string
	if len(p.Route) > 1 {
		names := []string{p.From.String()}
		for _, stop := range p.Route {
			names = append(names, stop.Version.String()+when(stop.Optional, " (optional)"))
		}
		lines = append(lines, "Route: "+strings.Join(names, " → "))
	}
	if len(p.Pools) > 0 {
		lines = append(lines, "Pools, by what happens to their nodes: "+tally(p.Pools))
	}
	if len(p.Nodes) > 0 {
		lines = append(lines, "Nodes: "+tally(p.Nodes))
	}
	if p.unjudged != "" {
		lines = append(lines, p.unjudged)
	}
	return lines
}

func tally[T interface{ outcome() outcome }](judged []T) string {
	var counts [kept + 1]int
	for _, item := range judged {
		counts[item.outcome()]++
	}
	var parts []string
	for o, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, outcome(o)))
		}
	}
	return strings.Join(parts, ", ")
}

// An entry is pools or nodes that share a verdict and its reasons, so that a fleet reads as a few lines.
type entry struct {
	Verdict
	names []string
}

func fold(entries []entry) []entry {
	var folded []entry
	index := map[string]int{}
	for _, e := range entries {
		key := e.outcome().String() + strings.Join(e.Reasons, "\n")
		if i, seen := index[key]; seen {
			folded[i].names = append(folded[i].names, e.names...)
		} else {
			index[key], folded = len(folded), append(folded, e)
		}
	}
	return folded
}

func (p Plan) poolEntries() []entry {
	var entries []entry
	for _, pool := range p.Pools {
		entries = append(entries, entry{pool.Verdict, []string{pool.Name}})
	}
	return fold(entries)
}

func (p Plan) nodeEntries() []entry {
	var entries []entry
	for _, node := range p.Nodes {
		entries = append(entries, entry{node.Verdict, []string{node.Name}})
	}
	return fold(entries)
}

// shownFindings leaves out the notices, and the warnings that the pools and nodes already say.
func (p Plan) shownFindings() finding.List {
	return slices.DeleteFunc(slices.Clone(p.Findings), func(f finding.Finding) bool {
		repeats := []finding.Code{
			finding.PoolReplaced, finding.PoolDeleted, finding.PoolMayDrift, finding.AlphaDrained, finding.AlphaDropped,
		}
		return f.Severity == finding.Info || f.Severity == finding.Warning && slices.Contains(repeats, f.Code)
	})
}

func (s Stop) title(number, of int) string {
	return fmt.Sprintf("Stop %d of %d: %s%s", number, of, s.Version, when(s.Optional, " (optional)"))
}

func (s Stop) heading(phase Phase) string {
	switch phase {
	case Before:
		return fmt.Sprintf("While %s still runs", s.from)
	case Move:
		return fmt.Sprintf("Move to %s", s.Version)
	default:
		return fmt.Sprintf("Once %s runs", s.Version)
	}
}

// optionLines are a commit's options as they go in a KarpenterRender.
func (s Step) optionLines() []string {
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
