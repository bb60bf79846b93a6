package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/plan"
)

const (
	// planWidth is where a plan's prose wraps. Commands never do, so that they can be copied.
	planWidth = 100
	// planLines is what the plan of a change keeps to, as far as its upgrade paths decide that.
	planLines    = 45
	shownReasons = 4
)

// PlanText writes a plan for a person: the answer, the clusters and NodePools, the findings, and then the upgrade paths.
// For a change, the steps of those are shown only with All.
func PlanText(w io.Writer, result plan.Plan, screen Screen) error {
	screen.Width = planWidth
	p := &page{Screen: screen, hasClusters: len(result.Clusters) > 1}
	p.line(p.paint(planHeadline(result), color.Bold))
	for _, line := range planRemarks(result) {
		p.prose("", line)
	}
	if len(result.Clusters) == 1 && len(result.Pools) > 0 {
		p.line()
		p.verdicts(result.Clusters[0])
	} else if len(result.Clusters) > 1 {
		p.clusterGroups(result.Clusters)
	}
	if findings := shownFindings(result.Findings); len(findings) > 0 {
		p.section("Findings")
		p.folded(findings)
	}
	if result.Base != "" && !p.All {
		p.upgradesInBrief(result.SharedRoutes())
	} else {
		p.upgrades(result.SharedRoutes())
	}
	return p.writeTo(w)
}

func (p *page) clusterGroups(clusters []plan.Cluster) {
	groups := groupClusters(clusters, p.All)
	p.line()
	omitted := 0
	for i, g := range groups {
		if i >= shownGroups && !p.All && !g.IsUntouched() {
			omitted += len(g.names)
			continue
		}
		p.clusterLine(g.names, g.status(p.All))
		if p.All || !g.IsUntouched() {
			for _, line := range g.remarks() {
				p.prose("  ", line)
			}
			p.verdicts(g.Cluster)
		}
	}
	if omitted > 0 {
		p.line(p.paint(count(omitted, "more cluster")+" change, none more severely. --all shows them.", color.Faint))
	}
}

func (p *page) section(title string) {
	p.line("\n" + p.paint(title, color.Bold, color.Underline))
}

func (p *page) verdicts(c plan.Cluster) {
	p.entries(poolEntries(c.Pools))
	if len(c.Nodes) > 0 {
		p.section("Nodes")
		p.entries(nodeEntries(c.Nodes))
	}
}

func (p *page) entries(entries []entry) {
	const keptNames = 12
	hues := [...]color.Attribute{
		plan.Deleted: color.FgRed, plan.Replaced: color.FgMagenta, plan.Refused: color.FgRed,
		plan.Uncertain: color.FgYellow, plan.Kept: color.FgGreen,
	}
	for _, e := range entries {
		names := e.names
		if e.Outcome() == plan.Kept {
			names = p.some(names, keptNames)
		}
		wrapped := p.wrap(e.Outcome().String()+": "+e.title(strings.Join(names, ", ")), 4)
		verdict, rest, _ := strings.Cut(wrapped, ":")
		p.line(" ", p.paint(verdict, hues[e.Outcome()], color.Bold)+":"+strings.ReplaceAll(rest, "\n", "\n    "))
		reasons := e.reasons()
		if len(reasons) > shownReasons+1 && !p.All {
			reasons = append(slices.Clip(reasons[:shownReasons]), fmt.Sprintf("and %d more, which --all shows.", len(reasons)-shownReasons))
		}
		for _, reason := range reasons {
			p.prose("    - ", reason)
		}
	}
}
