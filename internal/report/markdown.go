package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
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
	longestName  = 253
	longestProse = 600
)

// A section is a heading and its blocks, most important first.
type section struct {
	title, noun string
	blocks      []block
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
	findings := section{"Findings", "findings", findingBlocks(shownFindings(p.Findings), len(p.Clusters) > 1)}
	var sections []section
	if len(p.Clusters) == 1 {
		sections = []section{
			{"NodePools", "NodePools", entryBlocks(poolEntries(p.Pools))},
			{"Nodes", "nodes", entryBlocks(nodeEntries(p.Nodes))},
			findings,
			{"Upgrade path", "parts of the upgrade path", routeBlocks(p.Clusters[0])},
		}
	} else {
		sections = []section{
			{"Clusters", "NodePools", clusterBlocks(p.Clusters)},
			findings,
			{"Upgrade paths", "parts of the upgrade paths", sharedRouteBlocks(p)},
		}
	}
	text := "## " + planTitle(p) + "\n\n" + paragraphs(planSummary(p))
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
	var escaped []string
	for _, line := range lines {
		escaped = append(escaped, inline(line))
	}
	return strings.Join(escaped, "\n\n") + "\n"
}

// clusterBlocks puts the clusters with the most severe verdicts first, since the last may not fit.
func clusterBlocks(clusters []plan.Cluster) []block {
	worst := func(c plan.Cluster) plan.Outcome {
		if len(c.Pools) == 0 {
			return plan.Kept
		}
		return c.Pools[0].Outcome()
	}
	var blocks []block
	for _, c := range slices.SortedStableFunc(slices.Values(clusters), func(a, b plan.Cluster) int { return int(worst(a) - worst(b)) }) {
		title := "\n#### " + codeSpan(clip(c.Name, longestName)) + ": " + releasesTitle(c)
		blocks = append(blocks, block{text: title + "\n\n" + paragraphs(clusterSummary(c)) + "\n"})
		blocks = append(blocks, entryBlocks(poolEntries(c.Pools))...)
	}
	return blocks
}

func sharedRouteBlocks(p plan.Plan) []block {
	var blocks []block
	for _, shared := range p.SharedRoutes() {
		blocks = append(blocks, block{text: "**For " + codeSpan(clip(shared.Name, longestProse)) + ": " + releasesTitle(shared) + "**\n\n"})
		blocks = append(blocks, routeBlocks(shared)...)
	}
	return blocks
}

func (s section) within(budget int) string {
	if len(s.blocks) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\n### " + s.title + "\n\n")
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
	return b.String()
}

func entryBlocks(entries []entry) []block {
	var blocks []block
	for _, e := range entries {
		var names []string
		for _, name := range e.names {
			names = append(names, codeSpan(clip(name, longestName)))
		}
		text := fmt.Sprintf("- **%s**: %s", e.Outcome(), strings.Join(first(names, mostNames), ", "))
		if len(names) > mostNames {
			text += " (left out)"
		}
		text += "\n"
		for _, reason := range first(e.Reasons, mostReasons) {
			text += "  - " + inline(reason) + "\n"
		}
		blocks = append(blocks, block{text, len(e.names)})
	}
	return blocks
}

func findingBlocks(findings finding.List, hasClusters bool) []block {
	var blocks []block
	for _, f := range findings {
		text := fmt.Sprintf("- **%s** `%s`", f.Severity, f.Code)
		if where := subject(f); where != "" {
			text += " at " + codeSpan(clip(where, longestProse))
		}
		if hasClusters && f.Clusters != "" {
			text += " in " + codeSpan(clip(f.Clusters.String(), longestProse))
		}
		blocks = append(blocks, block{fmt.Sprintf("%s: %s Fix: %s\n", text, inline(f.Message), inline(f.Fix)), 1})
	}
	return blocks
}

func routeBlocks(c plan.Cluster) []block {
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

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return text
}

// plainWord matches what Markdown and GitHub make nothing of: a word, a number or a version, and its punctuation.
var plainWord = regexp.MustCompile(`^\(?([A-Za-z0-9]+(['-][A-Za-z]+)*|\d+(\.\d+)*%?|→)\)?[,.:;]?$`)

// inline puts every other word in a code span. Escaping is not enough, since GitHub finds mentions,
// issue numbers and links in the text that escapes leave.
func inline(text string) string {
	words := strings.Fields(finding.Printable(clip(text, longestProse)))
	for i, word := range words {
		if plainWord.MatchString(word) {
			continue
		}
		core := cmp.Or(strings.TrimRight(word, ",.:;"), word)
		words[i] = codeSpan(core) + word[len(core):]
	}
	return strings.Join(words, " ")
}

func codeSpan(text string) string {
	text = cmp.Or(finding.Printable(text), " ")
	ticks := ticksAround(text, "`")
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fence is a code block inside a numbered item.
func fence(language, text string) string {
	if text == "" {
		return ""
	}
	const indent = "    "
	ticks := ticksAround(text, "```")
	fenced := indent + ticks + language + "\n"
	for line := range strings.SplitSeq(text, "\n") {
		fenced += indent + finding.Printable(line) + "\n"
	}
	return fenced + indent + ticks + "\n\n"
}

// ticksAround returns a run of backticks that the text does not hold.
func ticksAround(text, ticks string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
