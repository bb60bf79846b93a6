// Package report prints findings and the results of check and plan: as text, Markdown, JSON, SARIF
// and GitHub annotations. Users' text stays text in each of them.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Screen says how the text is shown.
type Screen struct {
	// Width is where prose wraps. Zero is a log: nothing wraps or folds, and a finding is one line.
	Width    int
	Coloured bool
	// All shows every cluster, version, finding and upgrade step, even past one screen.
	All bool
}

// A page is text being laid out for a screen.
type page struct {
	Screen
	strings.Builder
	// hasClusters says that there are several, so that each finding names its own.
	hasClusters bool
}

func (p *page) folds() bool { return p.Width > 0 && !p.All }

// paint also keeps users' text from starting a new line or a terminal escape.
func (p *page) paint(text string, attributes ...color.Attribute) string {
	text = finding.Printable(text)
	if !p.Coloured || len(attributes) == 0 || text == "" {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (p *page) line(parts ...string) {
	p.WriteString(strings.TrimRight(strings.Join(parts, " "), " ") + "\n")
}

func (p *page) heading(title, remark string) {
	if remark != "" {
		title += ":"
	}
	p.line("\n"+p.paint(title, color.Bold), remark)
}

// wrap breaks text to fit beside a margin. It starts no line with "::", which GitHub Actions would run as a workflow command.
func (p *page) wrap(text string, margin int) string {
	text = finding.Printable(text)
	if p.Width == 0 {
		return text
	}
	return strings.ReplaceAll(wordwrap.WrapString(text, uint(max(p.Width-margin, 20))), "\n::", " ::")
}

// prose writes wrapped text after a marker, with later lines under its first word.
func (p *page) prose(marker, text string) {
	for line := range strings.SplitSeq(p.wrap(text, len(marker)), "\n") {
		p.line(marker + line)
		marker = strings.Repeat(" ", len(marker))
	}
}

// indented is prose that stays out of a terminal's last column.
func (p *page) indented(indent int, text string, attributes ...color.Attribute) {
	for line := range strings.SplitSeq(p.wrap(text, indent+1), "\n") {
		p.line(strings.Repeat(" ", indent) + p.paint(line, attributes...))
	}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}

// count gives a number with its noun, as in "1 error" and "2 errors".
func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// groupBy gathers the items that share a key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		i, seen := index[key(item)]
		if !seen {
			i, index[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
