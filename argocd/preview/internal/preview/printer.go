package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"
)

// A printer collects the whole preview, so that a failure prints none of it.
type printer struct {
	strings.Builder
	colored, showCRDs bool
}

func newPrinter(when string, showCRDs bool) (*printer, error) {
	colored, known := map[string]bool{"auto": !color.NoColor, "always": true, "never": false}[when]
	if !known {
		return nil, fmt.Errorf("--color is %q: use auto, always or never", when)
	}
	return &printer{colored: colored, showCRDs: showCRDs}, nil
}

// line replaces control characters, which in a repository's text could redraw the terminal.
func (p *printer) line(style color.Attribute, text string) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	if p.colored && style != color.Reset {
		pen := color.New(style)
		pen.EnableColor()
		text = pen.Sprint(text)
	}
	p.WriteString(text + "\n")
}

func (p *printer) application(name string, before, after objects) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	ids := slices.SortedFunc(maps.Keys(all), func(a, b identity) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.group, b.group))
	})

	if p.Len() > 0 {
		p.WriteString("\n")
	}
	count := map[string]int{}
	for _, id := range ids {
		change := describe(before[id].yaml, after[id].yaml)
		count[change]++
		switch {
		case change == "unchanged":
		case id.kind == "CustomResourceDefinition" && !p.showCRDs:
			p.line(color.FgCyan, fmt.Sprintf("# %s %s (--show-crds prints it)", id, change))
		default:
			p.diff(id, before[id].yaml, after[id].yaml)
		}
	}
	if count["unchanged"] < len(ids) {
		p.WriteString("\n")
	}
	for _, id := range ids {
		for _, warning := range after[id].warnings {
			p.line(color.FgYellow, fmt.Sprintf("warning: %s: %s", id, warning))
		}
		if after[id].yaml == "" {
			p.line(color.FgYellow,
				fmt.Sprintf("warning: %s leaves the app, so a sync with pruning deletes it unless the live object is protected", id))
		}
	}
	p.line(color.Bold, fmt.Sprintf("%s: %d changed, %d added, %d removed, %d unchanged",
		name, count["changed"], count["added"], count["removed"], count["unchanged"]))
}

func describe(before, after string) string {
	switch {
	case before == after:
		return "unchanged"
	case before == "":
		return "added"
	case after == "":
		return "removed"
	default:
		return "changed"
	}
}

func (p *printer) diff(id identity, before, after string) {
	styles := map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.FgCyan}
	unified := udiff.Unified("current/"+id.String(), "plugin/"+id.String(), before, after)
	for i, line := range strings.Split(strings.TrimSuffix(unified, "\n"), "\n") {
		if i < 2 {
			p.line(color.Bold, line)
		} else {
			p.line(styles[line[0]], line)
		}
	}
}
