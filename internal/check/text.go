package check

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
)

// What a folded report shows before it only counts.
const (
	shownPins     = 6
	shownMessages = 3
	// findingLines is the room for findings. Past it, each code is shown by its first finding.
	findingLines = 20
	shownCodes   = 6
)

// WriteText writes the report for a person.
func (r Report) WriteText(w io.Writer, screen Screen) error {
	p := &page{Screen: screen}
	why := ""
	switch {
	case r.Asked == "":
		why = "(the newest release; --version picks another)"
	case strings.TrimPrefix(r.Asked, "v") != r.Version.String():
		why = "(the newest that matches " + r.Asked + ")"
	}
	p.line("Judged against", p.paint("Karpenter "+r.Version.String(), color.Bold), p.paint(why, color.Faint))
	if len(r.Pins)+len(r.Objects)+len(r.Findings) == 0 {
		p.line("\nThere is no Karpenter object, pin or old name here. Files that git ignores were not read.")
	} else {
		p.pins(r)
		p.objects(r)
		p.findings(r.Findings)
	}
	if len(r.Next) > 0 {
		p.heading("Next", "")
	}
	for _, s := range r.Next {
		p.prose(2, "# "+s.Why, color.Faint)
		p.line(" ", p.paint(s.Command, color.FgCyan))
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) pins(r Report) {
	switch {
	case len(r.Pins) == 0:
		p.heading("Pins", p.paint("none found", color.Faint))
	case len(disagreement(r.Pins)) > 0:
		p.heading("Pins", p.paint("they disagree", color.FgYellow))
	case len(r.Pins) > 1:
		p.heading("Pins", p.paint("they agree", color.FgGreen))
	default:
		p.heading("Pins", "")
	}
	// Too many pins for the screen fold into a line for each version.
	rows := groupBy(r.Pins, func(pin cluster.Pin) cluster.Pin {
		if p.folds() && len(r.Pins) > shownPins {
			return cluster.Pin{Version: pin.Version}
		}
		return pin
	})
	var versionWidth, sourceWidth int
	for _, row := range rows {
		versionWidth, sourceWidth = max(versionWidth, len(row[0].Version)), max(sourceWidth, len(row[0].Source))
	}
	for _, row := range rows {
		p.line(" ", p.paint(fmt.Sprintf("%-*s ", versionWidth, row[0].Version)), p.paint(fmt.Sprintf("%-*s ", sourceWidth, row[0].Source)),
			p.paint(row[0].Place()+andMore(len(row)-1), color.Faint))
	}
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

func (p *page) objects(r Report) {
	if len(r.Objects) == 0 {
		p.heading("Objects", p.paint("none found", color.Faint))
		return
	}
	p.heading("Objects", "")
	rows := groupBy(r.Objects, func(o Object) [2]string { return [2]string{o.APIVersion, o.Kind} })
	slices.SortFunc(rows, func(a, b []Object) int {
		return cmp.Or(cmp.Compare(a[0].APIVersion, b[0].APIVersion), cmp.Compare(a[0].Kind, b[0].Kind))
	})
	var versionWidth, countWidth int
	for _, row := range rows {
		versionWidth, countWidth = max(versionWidth, len(row[0].APIVersion)), max(countWidth, len(count(len(row), row[0].Kind)))
	}
	for _, row := range rows {
		state := p.paint("current", color.FgGreen)
		if o := row[0]; !r.Version.Serves(o.APIVersion, o.Kind) {
			state = p.paint("not served by "+r.Version.String(), color.FgYellow)
		} else if stored := r.Version.Storage(o.Kind); stored != o.APIVersion {
			state = p.paint("served, and stored as "+stored, color.FgYellow)
		}
		p.line(" ", p.paint(fmt.Sprintf("%-*s  %-*s ", versionWidth, row[0].APIVersion, countWidth, count(len(row), row[0].Kind))), state)
	}
}
