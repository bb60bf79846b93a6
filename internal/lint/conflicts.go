package lint

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// conflicts finds the keys for which no value is left. Karpenter reads those as DoesNotExist, which only some labels can meet.
func conflicts() Rule {
	return Rule{
		Name: "conflicts", Code: finding.RequirementsConflict, Grade: Certain,
		Source: "core:pkg/scheduling/requirements.go, pkg/controllers/nodeclaim/disruption/drift.go",
		Run:    checkConflicts,
	}
}

func checkConflicts(p *Pass) {
	for _, pool := range p.Pools {
		if pool.isDead {
			continue
		}
		for _, key := range pool.Requirements.Keys() {
			p.checkConflict(pool, pool.Requirements[key])
		}
		p.checkZonesInRegion(pool)
	}
}

func (p *Pass) checkConflict(pool *Pool, r requirement.Requirement) {
	isOnEveryNode := slices.Contains([]string{
		requirement.Arch, requirement.OS, requirement.InstanceType, requirement.Zone, requirement.ZoneID, requirement.Region,
		requirement.CapacityType, requirement.Tenancy, requirement.Category, requirement.Family, requirement.Generation, requirement.Size,
		requirement.CPU, requirement.Memory,
	}, r.Key)
	// Karpenter draws a custom label's value at random from 0 up to the bound.
	if _, most, _ := r.Bounds(); most < 0 && !requirement.IsWellKnown(r.Key) {
		p.Report(pool.Object, pool.termsOn(r.Key)[0].Path,
			fmt.Sprintf("No label value meets %s. The controller will panic when it launches a node for this NodePool.", r), "Raise the bound.")
		return
	}
	fixed := p.valuesOf(r.Key)
	excludesAll := r.Operator() == requirement.DoesNotExist ||
		fixed != nil && !slices.ContainsFunc(fixed, r.Has) && !karpenter.IsForeign(pool.Object)
	if !r.IsContradictory() && (!isOnEveryNode || !excludesAll) {
		return
	}
	terms := pool.termsOn(r.Key)
	var written []string
	for _, term := range terms {
		written = append(written, term.written())
	}
	last := terms[len(terms)-1]
	problem := "No node can meet " + finding.Series(written[:min(len(written), 4)], "and") + "."
	const fix = "Change or remove one of them. A node must meet every requirement, so list alternatives in one."
	switch {
	case isOnEveryNode && len(terms) == 1:
		p.Report(pool.Object, last.Path, problem+" "+launchesNothing, "Allow at least one value that the label can have.")
		pool.isDead = true
	case isOnEveryNode:
		p.Report(pool.Object, last.Path, problem+" "+launchesNothing, fix)
		pool.isDead = true
	case last.IsLabel:
		p.Report(pool.Object, last.Path, problem+" Each new node will be drifted at once, and replaced again and again.", fix)
	default:
		p.ReportAs(Likely, pool.Object, last.Path, problem+" Karpenter will launch only nodes that lack the label.", fix)
	}
}

func (p *Pass) checkZonesInRegion(pool *Pool) {
	region, hasRegion := pool.Requirements[requirement.Region]
	names, _ := pool.Requirements[requirement.Zone].Values()
	mayBeInRegion := func(zone string) bool {
		parts := zoneName.FindStringSubmatch(zone)
		return parts == nil || region.Has(parts[1])
	}
	if !pool.isDead && hasRegion && len(names) > 0 && !slices.ContainsFunc(names, mayBeInRegion) {
		p.Report(pool.Object, pool.termsOn(requirement.Zone)[0].Path,
			fmt.Sprintf("None of the zones %s meets %s. %s", inBrief(names), region, launchesNothing), "Name zones of that region.")
		pool.isDead = true
	}
}
