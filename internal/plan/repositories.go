package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
)

// checkRepositories finds the apps that move to another repository, while the files here stand for both because they have the path.
func (p *planner) checkRepositories() {
	byKey, byObject := map[string][]string{}, map[id][]string{}
	for _, app := range p.pair.base.Apps {
		byKey[app.Key()] = append(byKey[app.Key()], app.Repositories...)
		for i := range objectSetOf(app.Objects) {
			byObject[i] = app.Repositories
		}
	}
	for _, app := range p.pair.head.Apps {
		objects, before := objectSetOf(app.Objects), slices.Clone(byKey[app.Key()])
		for i := range objects {
			before = append(before, byObject[i]...)
		}
		presumed := presumedOnOneSide(before, app.Repositories)
		if len(presumed) == 0 || len(objects)+len(app.Pins) == 0 {
			continue
		}
		var flags []string
		for _, name := range presumed {
			flags = append(flags, "--repo", name+"=.")
		}
		p.unseen = fmt.Sprintf("The change points %s at another repository, and the two repositories are not compared.", describe(app))
		p.pair.head.Unread = append(slices.Clip(p.pair.head.Unread), finding.NotRead.New(
			p.unseen+" The files here are read for both.",
			"If both addresses mean this repository, pass "+shellword.Join(flags)+". Otherwise give --repo the folder of the other one.",
		).At(app.Position))
	}
}

// presumedOnOneSide is empty if either side has no repository, as for files that get their first app.
func presumedOnOneSide(before, after []string) []string {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after))))
	return slices.DeleteFunc(all, func(name string) bool {
		return name == cluster.KnownRepository || slices.Contains(before, name) && slices.Contains(after, name)
	})
}
