package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// markdownBudget is in bytes, and leaves room under GitHub's 65,536 characters for the headings
// and for a workflow's own words.
const markdownBudget = 62000

// The most that one block shows, so that one pool cannot crowd out the rest.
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

// A block is Markdown that stands for a number of pools, nodes, findings or stops.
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

// Markdown is the plan as a pull-request comment. What does not fit is left out, and counted.
func (p Plan) Markdown() string {
	sections := []section{
		{"Pools", "pools", entryBlocks(p.poolEntries())},
		{"Nodes", "nodes", entryBlocks(p.nodeEntries())},
		{"Findings", "findings", findingBlocks(p.shownFindings())},
		{"Route", "parts of the route", p.routeBlocks()},
	}
	// Small sections go first and hand on what they do not need.
	texts := map[string]string{}
	left := markdownBudget
	bySize := slices.SortedStableFunc(slices.Values(sections), func(a, b section) int { return cmp.Compare(a.size(), b.size()) })
	for i, s := range bySize {
		texts[s.title] = s.within(left / (len(bySize) - i))
		left -= len(texts[s.title])
	}
	text := "## " + p.title() + "\n\n" + strings.Join(p.summary(), "\n\n") + "\n"
	for _, s := range sections {
		text += texts[s.title]
	}
	return text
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
		text := fmt.Sprintf("- **%s**: %s%s\n", e.outcome(), strings.Join(first(names, mostNames), ", "), when(len(names) > mostNames, " (left out)"))
		for _, reason := range first(e.Reasons, mostReasons) {
			text += "  - " + inline(reason) + "\n"
		}
		blocks = append(blocks, block{text, len(e.names)})
	}
	return blocks
}

func findingBlocks(findings finding.List) []block {
	var blocks []block
	for _, f := range findings {
		where := strings.TrimSpace(f.Place() + " " + f.Resource.String())
		text := fmt.Sprintf("- **%s** `%s`%s: %s Fix: %s\n", f.Severity, f.Code, when(where != "", " at "+codeSpan(clip(where, longestProse))), inline(f.Message), inline(f.Fix))
		blocks = append(blocks, block{text, 1})
	}
	return blocks
}

func (p Plan) routeBlocks() []block {
	var blocks []block
	for i, stop := range p.Route {
		text := "#### " + stop.title(i+1, len(p.Route)) + "\n\n" + when(stop.Why != "", stop.Why+"\n\n") +
			bullets("Hazards", stop.Hazards) + bullets("IAM changes", stop.IAM)
		for n, step := range stop.Steps {
			if n == 0 || step.Phase != stop.Steps[n-1].Phase {
				text += "**" + stop.heading(step.Phase) + "**\n\n"
			}
			text += fmt.Sprintf("%d. %s\n\n", n+1, inline(step.Text)) + fence("yaml", strings.Join(step.optionLines(), "\n")) + fence("sh", step.Command)
		}
		blocks = append(blocks, block{text, 1})
	}
	if p.Alternative != "" {
		blocks = append(blocks, block{"#### Or rebuild\n\n" + p.Alternative + "\n", 1})
	}
	return blocks
}

func bullets(title string, items []string) string {
	text := ""
	for _, item := range items {
		text += "- " + inline(item) + "\n"
	}
	return when(text != "", "**"+title+"**\n\n"+text+"\n")
}

// plainWord matches what Markdown and GitHub make nothing of: a word, a number or a version, and its punctuation.
var plainWord = regexp.MustCompile(`^\(?([A-Za-z0-9]+(['-][A-Za-z]+)*|\d+(\.\d+)*%?)\)?[,.:;]?$`)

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
	ticks, pad := ticksAround(text, "`"), when(strings.Contains(text, "`"), " ")
	return ticks + pad + text + pad + ticks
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
