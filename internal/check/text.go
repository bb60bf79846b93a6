package check

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/install"
)

// What a folded report shows before it only counts.
const (
	shownPins     = 6
	shownMessages = 3
	// findingLines is the room for findings. Past it, only errors are shown in full.
	findingLines = 20
)

// WriteText writes the report for a person.
func (r Report) WriteText(w io.Writer, screen Screen) error {
	p := &page{Screen: screen}
	why := ""
	switch {
	case r.asked == "":
		why = "(the newest known release; --version picks another)"
	case strings.TrimPrefix(r.asked, "v") != r.Version.String():
		why = "(the newest that matches " + r.asked + ")"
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
	rows := groupBy(r.Pins, func(pin install.Pin) install.Pin {
		if p.folds() && len(r.Pins) > shownPins {
			return install.Pin{Version: pin.Version}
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

func (p *page) findings(all finding.List) {
	var counts []string
	for _, s := range []struct {
		finding.Severity
		noun string
	}{{finding.Error, "error"}, {finding.Warning, "warning"}, {finding.Info, "notice"}} {
		if n := all.Count(s.Severity); n > 0 {
			counts = append(counts, p.paint(count(n, s.noun), hue(s.Severity)))
		}
	}
	p.heading("Findings", cmp.Or(strings.Join(counts, ", "), p.paint("none", color.FgGreen)))
	if p.Width == 0 {
		p.WriteString(all.String())
		return
	}
	groups := groupBy(all, func(f finding.Finding) string { return string(f.Severity) + " " + string(f.Code) })
	trial := &page{Screen: p.Screen}
	for _, group := range groups {
		trial.details(group)
	}
	crowded, shown := p.folds() && strings.Count(trial.String(), "\n") > findingLines, 0
	for _, group := range groups {
		switch severity := group[0].Severity; {
		case crowded && severity == finding.Info:
		case crowded && severity == finding.Warning:
			p.summary(group)
		default:
			shown += p.details(group)
		}
	}
	if shown < len(all) {
		p.prose(2, "--all shows every finding with its place and its fix.", color.Faint)
	}
}

func hue(s finding.Severity) color.Attribute {
	return map[finding.Severity]color.Attribute{finding.Error: color.FgRed, finding.Warning: color.FgYellow, finding.Info: color.FgCyan}[s]
}

// title names a group of one code, with the gravest of its impacts.
func (p *page) title(group []finding.Finding, remark string) {
	parts := []string{" ", p.paint(string(group[0].Severity), hue(group[0].Severity), color.Bold), p.paint(string(group[0].Code), color.Bold)}
	for _, impact := range []finding.Impact{finding.DeletesNodes, finding.ReplacesNodes, finding.RestartsPods} {
		if slices.ContainsFunc(group, func(f finding.Finding) bool { return f.Impact == impact }) {
			parts = append(parts, p.paint("["+string(impact)+"]", color.FgMagenta))
			break
		}
	}
	p.line(append(parts, p.paint(remark, color.Faint))...)
}

func (p *page) summary(group []finding.Finding) {
	p.title(group, group[0].Place()+andMore(len(group)-1))
	p.prose(4, group[0].Message)
}

// details writes each different message of a group once, and returns how many findings it has placed.
func (p *page) details(group []finding.Finding) (shown int) {
	messages := groupBy(group, func(f finding.Finding) string { return f.Message + f.Fix })
	p.title(group, "")
	for i, same := range messages {
		if p.folds() && i == shownMessages && len(messages) > shownMessages+1 {
			p.prose(4, strings.TrimSpace(andMore(len(slices.Concat(messages[i:]...)))), color.Faint)
			break
		}
		placed := same
		if p.folds() {
			placed = same[:1]
		}
		for _, f := range placed {
			p.prose(4, strings.TrimSpace(f.Place()+" "+f.Resource.String())+andMore(len(same)-len(placed)), color.Faint)
		}
		p.prose(6, same[0].Message)
		if name, isRename := strings.CutPrefix(same[0].Fix, "Use "); !isRename || !strings.HasSuffix(same[0].Message, " "+name) {
			p.prose(6, "Fix: "+same[0].Fix, color.FgGreen)
		}
		shown += len(placed)
	}
	return shown
}
