package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func (p *page) findings(all finding.List, leftOut string) {
	if len(all) > 0 || leftOut != "" {
		p.heading("Findings", p.paint(leftOut, color.Faint))
	}
	if p.Width == 0 {
		for _, f := range all {
			p.line(f.String(), p.paint(p.clustersOf(finding.List{f})))
		}
		return
	}
	groups := groupBy(all, func(f finding.Finding) string { return string(f.Severity) + " " + string(f.Code) })
	trial := &page{Screen: p.Screen, hasClusters: p.hasClusters}
	for _, group := range groups {
		trial.details(group)
	}
	shown := 0
	if p.folds() && strings.Count(trial.String(), "\n") > findingLines {
		p.summaries(groups)
	} else {
		for _, group := range groups {
			shown += p.details(group)
		}
	}
	if shown < len(all) {
		p.indented(2, "--all shows every finding with its place and its fix.", color.Faint)
	}
}

// summaries gives the most severe codes a finding each, and names the rest. What costs nodes is never left out.
func (p *page) summaries(groups [][]finding.Finding) {
	var shown [][]finding.Finding
	var rest []string
	for i, group := range groups {
		if f := group[0]; impactOf(group) == finding.None && (i >= shownCodes || f.Severity == finding.Info) {
			rest = append(rest, fmt.Sprintf("%s (%d)", f.Code, len(group)))
		} else {
			shown = append(shown, group)
		}
	}
	for _, group := range shown {
		f := group[0]
		p.title(group, f.Place()+andMore(len(group)-1))
		p.indented(4, strings.TrimSpace(f.Says()+" "+p.clustersOf(group)))
		if f.Severity == finding.Error || len(shown) <= shownFixes {
			p.indented(4, "Fix: "+f.Fix, color.FgGreen)
		}
	}
	if len(rest) > 0 {
		p.indented(2, "Also: "+strings.Join(rest, ", ")+".")
	}
}

// impactOf returns the most severe impact in a group.
func impactOf(group []finding.Finding) finding.Impact {
	for _, impact := range []finding.Impact{finding.DeletesNodes, finding.ReplacesNodes, finding.RestartsPods} {
		if slices.ContainsFunc(group, func(f finding.Finding) bool { return f.Impact == impact }) {
			return impact
		}
	}
	return finding.None
}

func hue(s finding.Severity) color.Attribute {
	return map[finding.Severity]color.Attribute{
		finding.Error: color.FgRed, finding.Warning: color.FgYellow, finding.Info: color.FgCyan,
	}[s]
}

// title names a group of one code. A place that does not fit beside it goes below.
func (p *page) title(group []finding.Finding, place string) {
	severity, code, impact := string(group[0].Severity), string(group[0].Code), ""
	if worst := impactOf(group); worst != finding.None {
		impact = " [" + string(worst) + "]"
	}
	title := "  " + p.paint(severity, hue(group[0].Severity), color.Bold) + " " + p.paint(code, color.Bold) + p.paint(impact, color.FgMagenta)
	if len("    "+severity+code+impact+place) <= p.Width {
		p.line(title, p.paint(place, color.Faint))
		return
	}
	p.line(title)
	p.indented(4, place, color.Faint)
}

// otherPlaces lists the rest of the places of a notice that stands for several, if all are to be shown.
func (p *page) otherPlaces(f finding.Finding) {
	if f.Repeats == nil || !p.All {
		return
	}
	for _, other := range f.Places[1:] {
		p.indented(4, subject(finding.Finding{Resource: other.Resource, Position: other.Position}), color.Faint)
	}
}

// details writes each different message of a group once, and returns how many findings it has placed.
func (p *page) details(group []finding.Finding) (shown int) {
	messages := groupBy(group, func(f finding.Finding) string { return f.Message + f.Fix })
	p.title(group, "")
	for i, same := range messages {
		if p.folds() && i == shownMessages && len(messages) > shownMessages+1 {
			p.indented(4, strings.TrimSpace(andMore(len(slices.Concat(messages[i:]...)))), color.Faint)
			break
		}
		placed := same
		if p.folds() {
			placed = same[:1]
		}
		for _, f := range placed {
			if subject(f) != "" {
				p.indented(4, subject(f)+andMore(len(same)-len(placed)), color.Faint)
			}
			p.otherPlaces(f)
		}
		p.indented(6, strings.TrimSpace(same[0].Says()+" "+p.clustersOf(same)))
		p.indented(6, "Fix: "+same[0].Fix, color.FgGreen)
		shown += len(placed)
	}
	return shown
}
