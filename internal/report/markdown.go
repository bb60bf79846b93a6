package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/plan"
)

// markdownBudget is in bytes, and leaves room under GitHub's 65,536 characters for the headings
// and for a workflow's own words.
const markdownBudget = 62000

// The most that one block shows, so that one NodePool cannot crowd out the rest.
const (
	mostNames    = 40
	mostReasons  = 10
	mostEntries  = 10
	mostPlaces   = 3
	longestName  = 253
	longestProse = 600
)

// A section is a heading and its blocks, most important first.
type section struct {
	title, noun string
	blocks      []block
	// isFolded hides it behind its title until it is clicked.
	isFolded bool
}

// A block is Markdown that stands for a number of NodePools, nodes, findings or stops.
type block struct {
	text  string
	count int
}

func (s section) size() int {
	size := 0
	for _, b := range s.blocks {
		size += len(b.text)
	}
	return size
}

// PlanMarkdown writes a plan as a pull-request comment. What does not fit is left out, and counted.
func PlanMarkdown(w io.Writer, p plan.Plan) error {
	sections := []section{
		{title: "NodePools", noun: "NodePools", blocks: entryBlocks(poolEntries(p.Pools), "")},
		{title: "Nodes", noun: "nodes", blocks: entryBlocks(nodeEntries(p.Nodes), "")},
		{title: "Findings", noun: "findings", blocks: findingBlocks(shownFindings(p.Findings), len(p.Clusters) > 1)},
		{title: "Breaking changes, IAM changes and upgrade steps", noun: "parts of the upgrade steps", blocks: routeBlocks(p), isFolded: true},
	}
	if len(p.Clusters) > 1 {
		sections[0] = section{title: "Clusters", noun: "clusters", blocks: clusterBlocks(p.Clusters)}
	}
	text := "## " + planHeadline(p) + "\n" + paragraphs(planRemarks(p))
	if isQuiet(p) {
		text += unchangedMark
	}
	// Small sections go first and hand on what they do not need.
	texts := map[string]string{}
	left := markdownBudget - len(text)
	bySize := slices.SortedStableFunc(slices.Values(sections), func(a, b section) int { return cmp.Compare(a.size(), b.size()) })
	for i, s := range bySize {
		texts[s.title] = s.within(left / (len(bySize) - i))
		left -= len(texts[s.title])
	}
	for _, s := range sections {
		text += texts[s.title]
	}
	_, err := io.WriteString(w, text)
	return err
}

func paragraphs(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n" + inline(line) + "\n")
	}
	return text.String()
}

// unchangedMark lets a workflow leave a pull request without a comment if it has nothing to do with Karpenter.
const unchangedMark = "\n<!-- karpenter-render: no change -->\n"

func isQuiet(p plan.Plan) bool {
	isTouched := func(c plan.Cluster) bool { return !c.IsUntouched() }
	isNew := func(f finding.Finding) bool {
		return f.Severity == finding.Error || f.Code == finding.IgnoreAdded || f.Code.IsOnlyPlans()
	}
	return p.Base != "" && !p.Incomplete && !slices.ContainsFunc(p.Clusters, isTouched) &&
		!slices.ContainsFunc(shownFindings(p.Findings), isNew)
}

// clusterBlocks has the most severe verdicts first, since the last may not fit.
func clusterBlocks(clusters []plan.Cluster) []block {
	var blocks []block
	for _, g := range groupClusters(clusters, false) {
		text := "- " + codeSpans(g.names) + ": " + g.status(false) + "\n"
		if !g.IsUntouched() {
			for _, line := range g.remarks() {
				text += "  - " + inline(line) + "\n"
			}
			entries := entryBlocks(poolEntries(g.Pools), "  ")
			for _, b := range entries[:min(len(entries), mostEntries)] {
				text += b.text
			}
			if len(entries) > mostEntries {
				text += fmt.Sprintf("  - _%d more verdicts, none more severe, are left out._\n", len(entries)-mostEntries)
			}
		}
		blocks = append(blocks, block{text, len(g.names)})
	}
	return blocks
}

func codeSpans(names []string) string {
	var spans []string
	for _, name := range names {
		spans = append(spans, codeSpan(clip(name, longestName)))
	}
	if len(spans) > mostNames {
		return strings.Join(first(spans, mostNames), ", ") + " (left out)"
	}
	return strings.Join(spans, ", ")
}

func routeBlocks(p plan.Plan) []block {
	var blocks []block
	for _, shared := range p.SharedRoutes() {
		if len(p.Clusters) > 1 {
			blocks = append(blocks, block{text: "**For " + codeSpan(clip(shared.Name, longestProse)) + ": " + releasesTitle(shared) + "**\n\n"})
		}
		blocks = append(blocks, stopBlocks(shared)...)
	}
	return blocks
}

func (s section) within(budget int) string {
	if len(s.blocks) == 0 {
		return ""
	}
	var b strings.Builder
	opening, closing := "\n### "+s.title+"\n\n", ""
	if s.isFolded {
		opening, closing = "\n<details>\n<summary>"+s.title+"</summary>\n\n", "\n</details>\n"
	}
	b.WriteString(opening)
	omitted := 0
	for _, block := range s.blocks {
		if omitted > 0 || b.Len()+len(block.text) > budget {
			omitted += block.count
		} else {
			b.WriteString(block.text)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "\n_%d more %s are left out to fit a comment. `--format json` has them all._\n", omitted, s.noun)
	}
	return b.String() + closing
}

func entryBlocks(entries []entry, indent string) []block {
	var blocks []block
	for _, e := range entries {
		e.pace = inline(e.pace)
		text := fmt.Sprintf("%s- **%s**: %s\n", indent, e.Outcome(), e.title(codeSpans(e.names)))
		for _, reason := range first(e.reasons(), mostReasons) {
			text += indent + "  - " + inline(reason) + "\n"
		}
		blocks = append(blocks, block{text, len(e.names)})
	}
	return blocks
}

// findingBlocks gives one item to the findings that say the same.
func findingBlocks(findings finding.List, hasClusters bool) []block {
	var blocks []block
	for _, same := range groupBy(findings, func(f finding.Finding) string { return string(f.Severity) + string(f.Code) + f.Message }) {
		f := same[0]
		text := fmt.Sprintf("- **%s** `%s`", f.Severity, f.Code)
		var places []string
		for _, place := range groupBy(same, subject) {
			if where := subject(place[0]); where != "" {
				places = append(places, codeSpan(clip(where, longestProse)))
			}
		}
		if len(places) > 0 {
			text += " at " + strings.Join(first(places, mostPlaces), ", ")
		}
		if clusters := finding.List(same).Clusters(); hasClusters && clusters != "" {
			text += " in " + codeSpan(clip(clusters.String(), longestProse))
		}
		blocks = append(blocks, block{fmt.Sprintf("%s: %s Fix: %s\n", text, inline(f.Message), inline(f.Fix)), len(same)})
	}
	return blocks
}

func stopBlocks(c plan.Cluster) []block {
	var blocks []block
	for i, stop := range c.Route {
		text := "#### " + stopTitle(c.Route, i) + "\n\n"
		if stop.Why != "" {
			text += stop.Why + "\n\n"
		}
		text += bullets(hazardsTitle, stop.Hazards) + bullets("IAM changes", stop.IAM)
		for n, step := range stop.Steps {
			if n == 0 || step.Phase != stop.Steps[n-1].Phase {
				text += "**" + phaseTitle(stop, step.Phase) + "**\n\n"
			}
			text += fmt.Sprintf("%d. %s\n\n", n+1, inline(step.Text))
			text += fence("yaml", strings.Join(optionLines(step), "\n")) + fence("sh", step.Command)
		}
		blocks = append(blocks, block{text, 1})
	}
	if c.Alternative != "" {
		blocks = append(blocks, block{"#### Or rebuild\n\n" + c.Alternative + "\n\n", 1})
	}
	return blocks
}

func bullets(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	text := "**" + title + "**\n\n"
	for _, item := range items {
		text += "- " + inline(item) + "\n"
	}
	return text + "\n"
}
