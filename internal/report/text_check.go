package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// What a folded report shows before it only counts.
const (
	shownSteps    = 3
	shownPins     = 6
	shownMessages = 3
	// findingLines is the room for findings. Past it, each code is shown by its first finding.
	findingLines = 20
	shownCodes   = 6
	// shownFixes is how many codes can be shown in that way before only errors keep their fix.
	shownFixes = 3
)

// CheckText writes the result of a check for a person.
func CheckText(w io.Writer, r check.Report, screen Screen) error {
	p := &page{Screen: screen, hasClusters: len(r.Clusters) > 1}
	versions, why := checkedVersions(r), ""
	switch {
	case r.Asked == "" && !slices.Equal(versions, []string{r.Version.String()}):
		why = "(the newest release that this build knows is " + r.Version.String() + ")"
	case r.Asked == "" && slices.ContainsFunc(r.Clusters, func(c check.Cluster) bool { return !c.Version.IsZero() && c.Version != r.Version }):
		why = "(the newest release), and each cluster's own version"
	case r.Asked == "":
		why = "(the newest release; --version picks another)"
	case strings.TrimPrefix(r.Asked, "v") != r.Version.String():
		why = "(the newest that matches " + r.Asked + ")"
	}
	p.line(p.paint(checkHeadline(r), color.Bold))
	subject := "Karpenter " + strings.Join(versions, ", ")
	if r.Asked == "" && len(r.Clusters) > 0 && !slices.ContainsFunc(r.Clusters, func(c check.Cluster) bool { return !c.AutoMode }) {
		subject, why = "EKS Auto Mode", "(AWS runs the controller, so it needs no version)"
	}
	p.line("Checked against "+subject, p.paint(why, color.Faint))
	if len(r.Pins)+len(r.Objects)+len(r.Findings)+r.Ignored+r.InBase == 0 {
		p.line("\nThere is no Karpenter object, version or removed name here. Files that git ignores were not read.")
	} else {
		p.clusters(r)
		p.findings(r.Findings, LeftOut(r))
		p.pins(r)
		p.objects(r)
	}
	if len(r.Next) > 0 {
		p.heading("Next", "")
	}
	for i, s := range r.Next {
		if i == shownSteps && len(r.Next) > shownSteps+1 && !p.All {
			p.indented(2, fmt.Sprintf("# --all shows %d more.", len(r.Next)-i), color.Faint)
			break
		}
		p.indented(2, "# "+s.Why, color.Faint)
		p.line(" ", p.paint(s.Command, color.FgCyan))
	}
	return p.writeTo(w)
}

// LeftOut counts the findings that a report does not show. It is empty if there is nothing to say.
func LeftOut(r check.Report) string {
	var parts []string
	if r.Ignored > 0 {
		parts = append(parts, fmt.Sprintf("%d ignored", r.Ignored))
	}
	if r.Base != "" {
		parts = append(parts, fmt.Sprintf("%d left out as already in %s", r.InBase, r.Base))
	}
	return strings.Join(parts, "; ")
}

// checkedVersions are the report's, and those of the clusters that are past it and so were checked at their own.
func checkedVersions(r check.Report) []string {
	var releases []release.Release
	for _, c := range r.Clusters {
		if r.Asked == "" && !c.Version.IsZero() && c.Version.Compare(r.Version) > 0 {
			releases = append(releases, c.Version)
		}
	}
	if len(releases) == 0 || len(releases) < len(r.Clusters) {
		releases = append(releases, r.Version)
	}
	slices.SortFunc(releases, release.Release.Compare)
	var versions []string
	for _, one := range slices.Compact(releases) {
		versions = append(versions, one.String())
	}
	return versions
}

func (p *page) pins(r check.Report) {
	_, agreed := cluster.Agreed(r.Pins)
	switch {
	case len(r.Pins) == 0:
		p.heading("Versions", p.paint("none found", color.Faint))
	case slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Code == finding.PinsDisagree }):
		p.heading("Versions", p.paint("they disagree", color.FgYellow))
	case len(r.Pins) > 1 && agreed:
		p.heading("Versions", p.paint("they agree", color.FgGreen))
	default:
		p.heading("Versions", "")
	}
	// Too many pins for the screen fold into a line for each version.
	rows := groupBy(r.Pins, func(pin cluster.Pin) cluster.Pin {
		if !p.All && len(r.Pins) > shownPins {
			return cluster.Pin{Version: pin.Version}
		}
		return pin
	})
	var versionWidth, sourceWidth int
	for _, row := range rows {
		versionWidth, sourceWidth = max(versionWidth, len(row[0].Version)), max(sourceWidth, len(row[0].Source))
	}
	for _, row := range rows {
		p.line(" ", p.paint(fmt.Sprintf("%-*s  %-*s ", versionWidth, row[0].Version, sourceWidth, row[0].Source)),
			p.paint(row[0].Place()+andMore(len(row)-1), color.Faint))
	}
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

func (p *page) objects(r check.Report) {
	if len(r.Objects) == 0 {
		p.heading("Objects", p.paint("none found", color.Faint))
		return
	}
	p.heading("Objects", "")
	rows := groupBy(r.Objects, func(o check.Object) [2]string { return [2]string{o.APIVersion, o.Kind} })
	slices.SortFunc(rows, func(a, b []check.Object) int {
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
