package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// textWidth is where prose wraps. Commands never do, so that they can be copied.
const textWidth = 100

type terminal struct {
	strings.Builder
	coloured bool
}

// Text is the plan for a person at a terminal.
func (p Plan) Text(coloured bool) string {
	t := &terminal{coloured: coloured}
	t.WriteString(t.paint(p.title(), color.Bold) + "\n")
	for _, line := range p.summary() {
		t.prose("", line)
	}
	for i, stop := range p.Route {
		t.heading(stop.title(i+1, len(p.Route)))
		t.stop(stop)
	}
	if p.Alternative != "" {
		t.heading("Or rebuild")
		t.prose("  ", p.Alternative)
	}
	t.entries("Pools", p.poolEntries())
	t.entries("Nodes", p.nodeEntries())
	if findings := p.shownFindings(); len(findings) > 0 {
		t.heading("Findings")
		// Each lost setting is a different one, so those are not folded.
		isLost := func(f finding.Finding) bool { return f.Code == finding.SettingLost }
		slices.DeleteFunc(slices.Clone(findings), isLost).PrintFolded(t, coloured)
		for _, f := range findings {
			if isLost(f) {
				finding.List{f}.PrintFolded(t, coloured)
			}
		}
	}
	return t.String()
}

func (t *terminal) paint(text string, attributes ...color.Attribute) string {
	if !t.coloured {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (t *terminal) heading(text string) {
	t.WriteString("\n" + t.paint(text, color.Bold, color.Underline) + "\n")
}

// wrap starts no line with "::", which GitHub Actions would run as a workflow command.
func wrap(text string, width int) string {
	return strings.ReplaceAll(wordwrap.WrapString(finding.Printable(text), uint(width)), "\n::", " ::")
}

// prose wraps text after a marker, with later lines under its first word.
func (t *terminal) prose(marker, text string) {
	wrapped := wrap(text, textWidth-len(marker))
	t.WriteString(marker + strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", len(marker))) + "\n")
}

func (t *terminal) stop(stop Stop) {
	if stop.Why != "" {
		t.prose("  ", stop.Why)
	}
	t.list("Hazards", stop.Hazards)
	t.list("IAM changes", stop.IAM)
	for i, step := range stop.Steps {
		if i == 0 || step.Phase != stop.Steps[i-1].Phase {
			t.WriteString("\n  " + t.paint(stop.heading(step.Phase), color.Bold) + "\n")
		}
		t.prose(fmt.Sprintf("  %2d. ", i+1), step.Text)
		for _, line := range step.optionLines() {
			t.WriteString("        " + t.paint(finding.Printable(line), color.FgGreen) + "\n")
		}
		if step.Options != nil {
			t.WriteString("      To preview it:\n")
		}
		for line := range strings.Lines(step.Command) {
			t.WriteString("        " + t.paint(finding.Printable(strings.TrimSuffix(line, "\n")), color.FgCyan) + "\n")
		}
	}
}

func (t *terminal) list(title string, items []string) {
	if len(items) > 0 {
		t.WriteString("\n  " + t.paint(title, color.Bold) + "\n")
	}
	for _, item := range items {
		t.prose("    - ", item)
	}
}

func (t *terminal) entries(title string, entries []entry) {
	const keptNames = 12
	if len(entries) > 0 {
		t.heading(title)
	}
	hues := [...]color.Attribute{deleted: color.FgRed, replaced: color.FgMagenta, uncertain: color.FgYellow, kept: color.FgGreen}
	for _, e := range entries {
		names := e.names
		if e.outcome() == kept {
			names = first(names, keptNames)
		}
		wrapped := wrap(e.outcome().String()+": "+strings.Join(names, ", "), textWidth-4)
		verdict, rest, _ := strings.Cut(wrapped, ":")
		t.WriteString("  " + t.paint(verdict, hues[e.outcome()], color.Bold) + ":" + strings.ReplaceAll(rest, "\n", "\n    ") + "\n")
		for _, reason := range e.Reasons {
			t.prose("    - ", reason)
		}
	}
}
