package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// planWidth is where a plan's prose wraps. Commands never do, so that they can be copied.
const planWidth = 100

// PlanText writes a plan for a person.
func PlanText(w io.Writer, result plan.Plan, coloured bool) error {
	p := &page{Screen: Screen{Width: planWidth, Coloured: coloured}, hasClusters: len(result.Clusters) > 1}
	p.line(p.paint(planTitle(result), color.Bold))
	for _, line := range planSummary(result) {
		p.prose("", line)
	}
	if len(result.Clusters) == 1 {
		p.route(result.Clusters[0])
		p.verdicts(result.Clusters[0])
	} else {
		p.clusterSections(result)
	}
	if findings := shownFindings(result.Findings); len(findings) > 0 {
		p.section("Findings")
		p.folded(findings)
	}
	return p.writeTo(w)
}

func (p *page) clusterSections(result plan.Plan) {
	for _, c := range result.Clusters {
		p.section("Cluster " + c.Name + ": " + releasesTitle(c))
		for _, line := range clusterSummary(c) {
			p.prose("", line)
		}
		p.verdicts(c)
	}
	for _, shared := range result.SharedRoutes() {
		p.section("Upgrade path of " + shared.Name + ": " + releasesTitle(shared))
		p.route(shared)
	}
}

func (p *page) section(title string) {
	p.line("\n" + p.paint(title, color.Bold, color.Underline))
}

func (p *page) route(c plan.Cluster) {
	for i, stop := range c.Route {
		p.section(stopTitle(c.Route, i))
		p.stop(stop)
	}
	if c.Alternative != "" {
		p.section("Or rebuild")
		p.prose("  ", c.Alternative)
	}
}

func (p *page) stop(stop plan.Stop) {
	if stop.Why != "" {
		p.prose("  ", stop.Why)
	}
	p.list(hazardsTitle, stop.Hazards)
	p.list("IAM changes", stop.IAM)
	for i, step := range stop.Steps {
		if i == 0 || step.Phase != stop.Steps[i-1].Phase {
			p.line("\n ", p.paint(phaseTitle(stop, step.Phase), color.Bold))
		}
		p.prose(fmt.Sprintf("  %2d. ", i+1), step.Text)
		for _, line := range optionLines(step) {
			p.line("       ", p.paint(line, color.FgGreen))
		}
		if step.Options != nil && step.Command != "" {
			p.line("      To preview it:")
		}
		for line := range strings.Lines(step.Command) {
			p.line("       ", p.paint(strings.TrimSuffix(line, "\n"), color.FgCyan))
		}
	}
}

func (p *page) list(title string, items []string) {
	if len(items) > 0 {
		p.line("\n ", p.paint(title, color.Bold))
	}
	for _, item := range items {
		p.prose("    - ", item)
	}
}

func (p *page) verdicts(c plan.Cluster) {
	p.entries("NodePools", poolEntries(c.Pools))
	p.entries("Nodes", nodeEntries(c.Nodes))
}

func (p *page) entries(title string, entries []entry) {
	const keptNames = 12
	if len(entries) > 0 {
		p.section(title)
	}
	hues := [...]color.Attribute{
		plan.Deleted: color.FgRed, plan.Replaced: color.FgMagenta, plan.Refused: color.FgRed,
		plan.Uncertain: color.FgYellow, plan.Kept: color.FgGreen,
	}
	for _, e := range entries {
		names := e.names
		if e.Outcome() == plan.Kept {
			names = first(names, keptNames)
		}
		wrapped := p.wrap(e.Outcome().String()+": "+strings.Join(names, ", "), 4)
		verdict, rest, _ := strings.Cut(wrapped, ":")
		p.line(" ", p.paint(verdict, hues[e.Outcome()], color.Bold)+":"+strings.ReplaceAll(rest, "\n", "\n    "))
		for _, reason := range e.Reasons {
			p.prose("    - ", reason)
		}
	}
}
