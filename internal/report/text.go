package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// Findings writes findings for a person to read, with repeats folded into one entry.
func Findings(w io.Writer, findings finding.List, coloured bool) error {
	p := &page{Screen: Screen{Coloured: coloured}}
	p.folded(findings)
	return p.writeTo(w)
}

// folded gives one entry to the findings of a code and severity. Errors fold only when they say the
// same, since each has to be fixed, and so do findings on an option, and any under All.
// Lost settings, unread sources and entries of ignore never do: each is a different one.
func (p *page) folded(findings finding.List) {
	type kind struct {
		code     finding.Code
		severity finding.Severity
		message  string
		position finding.Position
	}
	groups := groupBy(findings, func(f finding.Finding) kind {
		k := kind{code: f.Code, severity: f.Severity}
		switch {
		case slices.Contains([]finding.Code{finding.SettingLost, finding.NotRead, finding.IgnoreAdded, finding.IgnoreUnused}, f.Code):
			k.message, k.position = f.Resource.String()+f.Message, f.Position
		case p.All || f.Severity == finding.Error || f.Resource.Kind == "" && f.Field != "":
			k.message = f.Message
		}
		return k
	})
	for _, group := range groups {
		f := group[0]
		title := []string{p.paint(string(f.Severity), hue(f.Severity), color.Bold), p.paint(string(f.Code), color.Bold)}
		if f.Impact != finding.None {
			title = append(title, p.paint("["+string(f.Impact)+"]", color.FgMagenta))
		}
		where := strings.Join(strings.Fields(subject(f)+" "+f.Field), " ")
		p.line(append(title, p.paint(where+others(group), color.Faint))...)
		p.line(" ", p.paint(f.Says()))
		if clusters := p.clustersOf(group); clusters != "" {
			p.line(" ", p.paint(clusters, color.Faint))
		}
		p.line(" ", p.paint("fix:", color.FgGreen), p.paint(f.Fix))
	}
}

// clustersOf names the clusters of some findings, where the report has several.
func (p *page) clustersOf(findings finding.List) string {
	if names := findings.Clusters(); p.hasClusters && names != "" {
		return "Clusters: " + names.String() + "."
	}
	return ""
}

// subject is a finding's place and object.
func subject(f finding.Finding) string {
	return strings.TrimSpace(f.Place() + " " + f.Resource.String())
}

// others names a few of the findings after the first.
func others(group []finding.Finding) string {
	const named = 3
	if len(group) == 1 {
		return ""
	}
	var names []string
	for _, f := range group[1:min(len(group), named+1)] {
		if name := subject(f); name != "" && name != subject(group[0]) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return fmt.Sprintf(", and %d more", len(group)-1)
	}
	if len(group) > named+1 {
		names = append(names, "...")
	}
	return fmt.Sprintf(", and %d more (%s)", len(group)-1, strings.Join(names, ", "))
}
