package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// upgrades writes each upgrade path with all its steps.
func (p *page) upgrades(routes []plan.Cluster) {
	for _, route := range routes {
		if p.hasClusters {
			p.section(p.upgradeTitle(route))
		}
		p.route(route)
	}
}

// upgradesInBrief fills what is left of the screen. Upgrades to the same version share a list, since their notes overlap.
func (p *page) upgradesInBrief(routes []plan.Cluster) {
	groups := groupBy(routes, func(c plan.Cluster) string {
		if isRollback(c) {
			return releasesTitle(c)
		}
		return c.Version.String()
	})
	for i, group := range groups {
		slices.SortStableFunc(group, func(a, b plan.Cluster) int { return a.From.Compare(b.From) })
		p.section(p.upgradeTitle(group...))
		p.notes(upgradeNotes(group), (planLines-strings.Count(p.String(), "\n"))/(len(groups)-i))
	}
}

func isRollback(c plan.Cluster) bool { return c.From.Compare(c.Version) > 0 }

func (p *page) upgradeTitle(routes ...plan.Cluster) string {
	var versions, names []string
	for _, route := range routes {
		versions, names = append(versions, route.From.String()), append(names, strings.Split(route.Name, ", ")...)
	}
	title := "Upgrade"
	if isRollback(routes[0]) {
		title = "Rollback"
	}
	title += " from " + strings.Join(p.some(slices.Compact(versions), shownNames), ", ") + " to " + routes[0].Version.String()
	if p.hasClusters {
		title += ", for " + strings.Join(p.some(names, shownNames), ", ")
	}
	return title
}

// upgradeNotes are the breaking changes and known bugs of all the routes, and then the IAM changes of the first.
func upgradeNotes(routes []plan.Cluster) []string {
	var notes []string
	for _, route := range routes {
		for _, stop := range route.Route {
			for _, hazard := range stop.Hazards {
				if !slices.Contains(notes, hazard) {
					notes = append(notes, hazard)
				}
			}
		}
	}
	label := "IAM: "
	if routes[0].From != routes[len(routes)-1].From {
		label = "IAM, from " + routes[0].From.String() + ": "
	}
	for _, stop := range routes[0].Route {
		for _, change := range stop.IAM {
			notes = append(notes, label+change)
		}
	}
	return notes
}

// notes writes as many as fit in about so many lines.
func (p *page) notes(notes []string, room int) {
	rest := ""
	for i, note := range notes {
		if room -= strings.Count(p.wrap(note, 4), "\n") + 1; room < 1 {
			rest = fmt.Sprintf(", and %d more of the breaking changes, known bugs and IAM changes", len(notes)-i)
			break
		}
		p.prose("  - ", note)
	}
	p.line(" ", p.paint("--all shows the steps"+rest+".", color.Faint))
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
