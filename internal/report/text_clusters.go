package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// What a report without --all shows before it only counts.
const (
	shownGroups  = 12
	shownNames   = 5
	shownObjects = 5
)

// A checked is one cluster of a check, with the errors and warnings that reach it.
type checked struct {
	check.Cluster
	findings finding.List
}

// result is the cluster's line, after its name.
func (c checked) result() string {
	version := "no version set"
	if c.AutoMode {
		version = "EKS Auto Mode"
	} else if !c.Version.IsZero() {
		version = "Karpenter " + c.Version.String()
	}
	pools := 0
	for _, o := range c.Objects {
		if o.Kind == karpenter.NodePool || o.Kind == karpenter.Provisioner {
			pools++
		}
	}
	return strings.TrimSuffix(version+", "+count(pools, "NodePool")+", "+tallyOf(c.findings), ", ")
}

// affected gives each object with a finding, and its codes.
func (c checked) affected() []string {
	var lines []string
	for _, same := range groupBy(c.findings, func(f finding.Finding) string { return f.Resource.String() }) {
		var codes []string
		for _, f := range same {
			if !slices.Contains(codes, string(f.Code)) {
				codes = append(codes, string(f.Code))
			}
		}
		if same[0].Resource.Name != "" {
			lines = append(lines, same[0].Resource.String()+": "+strings.Join(codes, ", "))
		}
	}
	return lines
}

// clusters gives a line to the clusters that have the same result, those with errors first.
func (p *page) clusters(r check.Report) {
	byName := map[string]finding.List{}
	for _, f := range r.Findings {
		for _, name := range f.Clusters.All() {
			if f.Severity != finding.Info {
				byName[name] = append(byName[name], f)
			}
		}
	}
	var all []checked
	for _, c := range r.Clusters {
		all = append(all, checked{c, byName[c.Name]})
	}
	groups := groupBy(all, func(c checked) string { return c.result() + strings.Join(c.affected(), "\n") })
	slices.SortStableFunc(groups, func(a, b []checked) int {
		return cmp.Or(b[0].findings.Count(finding.Error)-a[0].findings.Count(finding.Error), len(b[0].findings)-len(a[0].findings))
	})
	if len(groups) > 0 {
		p.line()
	}
	for i, group := range groups {
		if i == shownGroups && !p.All {
			p.line(p.paint(fmt.Sprintf("and %s. --all shows them.", count(len(slices.Concat(groups[i:]...)), "more cluster")), color.Faint))
			break
		}
		var names []string
		for _, c := range group {
			names = append(names, c.Name)
		}
		p.clusterLine(names, group[0].result())
		for _, line := range p.some(group[0].affected(), shownObjects) {
			p.prose("  - ", line)
		}
	}
}

// clusterLine starts with a word of ours, since CI systems take some starts of a line for commands.
func (p *page) clusterLine(names []string, result string) {
	noun := "Clusters"
	if len(names) == 1 {
		noun = "Cluster"
	}
	p.line(noun, p.paint(strings.Join(p.some(names, shownNames), ", "), color.Bold)+":", result)
}

// some is first, unless all are to be shown.
func (p *page) some(texts []string, n int) []string {
	if p.All {
		return texts
	}
	return first(texts, n)
}
