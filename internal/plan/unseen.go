package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// changedInputs returns one input for each file or field that differs between the sides.
func changedInputs(before, after []discover.Input) []discover.Input {
	first, texts := map[string]discover.Input{}, [2]map[string]string{{}, {}}
	for side, inputs := range [][]discover.Input{after, before} {
		for _, input := range inputs {
			key := input.File + " " + input.Field
			if input.Field != "" {
				texts[side][key] = "" // each overlay lists the same value
			}
			texts[side][key] += input.Text
			if _, seen := first[key]; !seen {
				first[key] = input
			}
		}
	}
	var changed []discover.Input
	for _, key := range slices.Sorted(maps.Keys(first)) {
		now, isInHead := texts[0][key]
		old, isInBase := texts[1][key]
		if now != old && (first[key].Field == "" || isInHead && isInBase) {
			changed = append(changed, first[key])
		}
	}
	return changed
}

// checkInputs keeps a NodePool from being called kept when something that is not evaluated has changed.
func (p *planner) checkInputs(start *state) {
	for _, input := range p.request.Manifests.changed {
		holds := func(c cluster.Cluster) bool { return slices.Contains(appNames(c), input.App) }
		if input.App != "" && (!holds(p.pair.head) || !holds(p.pair.base)) {
			continue
		}
		f := finding.NotRead.New(input.Message, input.Fix).At(input.Position)
		p.pair.head.Unread = append(slices.Clip(p.pair.head.Unread), f)
		p.findings.Add(f)
		if input.Field == "" && !p.options.Allows(finding.NotRead) {
			start.unseen = fmt.Sprintf("A change in %s is not evaluated.", input.File)
		}
	}
}

// checkConflicts refuses a change that gives a folder two different objects of one name. It would look like a new cluster.
func (p *planner) checkConflicts() {
	if p.pair.added {
		return // the cluster that it conflicts with reports it
	}
	for _, f := range p.pair.head.Conflicts {
		isOld := slices.ContainsFunc(p.pair.base.Conflicts, func(old finding.Finding) bool { return old.Resource == f.Resource })
		if p.base != nil && !isOld && !p.options.Allows(f.Code) {
			f.Code, f.Severity = finding.SeveralClusters, finding.Error
			f.Fix += " If they are for different clusters, add " + string(finding.DuplicateObject) + " to the option allow."
		}
		p.findings.Add(f)
	}
}

// movedPools says, by name, which NodePools leave a build that is still there for another app.
func movedPools(base, head cluster.Cluster) map[string]string {
	homes := map[string][]string{}
	for _, app := range head.Sources() {
		for _, o := range app.Objects {
			if karpenter.IsNodePool(o) {
				homes[o.Name()] = append(homes[o.Name()], app.File)
			}
		}
	}
	moved := map[string]string{}
	for _, app := range base.Sources() {
		if app.Kind == cluster.Files || !slices.Contains(appNames(head), app.File) {
			continue
		}
		for _, o := range app.Objects {
			if home := homes[o.Name()]; karpenter.IsNodePool(o) && len(home) > 0 && !slices.Contains(home, app.File) {
				moved[o.Name()] = fmt.Sprintf("It leaves the build of %s for %s. Its nodes are deleted if the first prunes it before "+
					"the second has taken it over.", app.File, home[0])
			}
		}
	}
	return moved
}
