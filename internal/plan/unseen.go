package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/source"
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
			if _, seen := first[key]; !seen || input.IsRead {
				first[key] = input
			}
		}
	}
	var changed []discover.Input
	for _, key := range slices.Sorted(maps.Keys(first)) {
		now, isInHead := texts[0][key]
		old, isInBase := texts[1][key]
		if input := first[key]; now != old && !input.IsRead && (input.Field == "" || input.IsBlock || isInHead && isInBase) {
			changed = append(changed, input)
		}
	}
	return changed
}

// checkInputs keeps a NodePool from being called kept when something that is not evaluated has changed.
func (p *planner) checkInputs(start *state) {
	if p.unseen != "" && !p.options.Allows(finding.NotRead) {
		start.unseen = p.unseen
	}
	for _, input := range p.request.Manifests.changed {
		holds := func(c cluster.Cluster) bool { return slices.Contains(appNames(c), input.App) }
		if input.Placeholder != "" || input.App != "" && (!holds(p.pair.head) || !holds(p.pair.base)) {
			continue
		}
		p.reportInput(input)
		if input.Field == "" && !p.options.Allows(finding.NotRead) {
			start.unseen = fmt.Sprintf("A change in %s is not evaluated.", input.File)
		}
	}
}

func (p *planner) reportInput(input discover.Input) {
	f := finding.NotRead.New(input.Message, input.Fix).At(input.Position)
	p.pair.head.Unread = append(slices.Clip(p.pair.head.Unread), f)
	p.findings.Add(f)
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

// movedPools says, by name, which NodePools leave one app for another, if the first then deletes them.
func movedPools(base, head cluster.Cluster) map[string]string {
	homes := map[string][]cluster.App{}
	for _, app := range head.Sources() {
		for _, o := range app.Objects {
			if karpenter.IsNodePool(o) {
				homes[o.Name()] = append(homes[o.Name()], app)
			}
		}
	}
	remaining := appNames(head)
	moved := map[string]string{}
	for _, app := range base.Sources() {
		remains := slices.Contains(remaining, app.Key())
		// What Terraform deletes is known.
		if app.Kind == cluster.Files || app.Kind == cluster.Terraform || !remains && (!app.IsDeclared() || app.KeepsObjects) {
			continue
		}
		for _, o := range app.Objects {
			home := homes[o.Name()]
			isSame := func(other cluster.App) bool { return other.Key() == app.Key() }
			if karpenter.IsNodePool(o) && len(home) > 0 && !slices.ContainsFunc(home, isSame) {
				moved[o.Name()] = fmt.Sprintf("It leaves %s for %s. Its nodes are deleted if the first prunes it before "+
					"the second has taken it over.", describe(app), describe(home[0]))
			}
		}
	}
	return moved
}

// doubtOtherBranches finds the apps that change to a branch with other commits, while the working files stand for both branches.
func (p *clusterPair) doubtOtherBranches() {
	before := map[string][]string{}
	for _, app := range p.base.Apps {
		before[app.Key()] = app.Tips
	}
	for _, app := range p.head.Apps {
		old := before[app.Key()]
		if len(old) == 0 || !slices.ContainsFunc(app.Tips, func(tip string) bool { return !slices.Contains(old, tip) }) {
			continue
		}
		for _, name := range poolNames(p.head) {
			p.moved[name] = fmt.Sprintf("The change points %s at another branch, and the two branches are not compared.", describe(app))
		}
	}
}

func describe(app cluster.App) string {
	switch {
	case app.IsDeclared():
		return "the " + app.Key()
	case app.Kind == cluster.Files:
		return app.File
	}
	return "the build of " + app.File
}

// keepChanged leaves out the places that were not read and that the change has not touched, unless it moves the
// cluster's Karpenter or Kubernetes version. Where only an input of some objects was not read, and it changes,
// their NodePools are in doubt.
func (p *planner) keepChanged() {
	if p.base == nil {
		return
	}
	basesOf := func(findings finding.List) map[string]bool {
		bases := map[string]bool{}
		for _, f := range findings {
			bases[f.Basis] = f.Code == finding.NotRead && f.Basis != ""
		}
		return bases
	}
	head, base := &p.pair.head, &p.pair.base
	before, after := basesOf(base.Unread), basesOf(head.Unread)
	isUpgrade := p.from != p.to || p.kubernetes.isChange() || p.kubernetes.doubt != nil
	isQuiet := func(other map[string]bool) func(finding.Finding) bool {
		return func(f finding.Finding) bool {
			return f.Code == finding.NotRead && (other[f.Basis] && !isUpgrade || f.Severity == finding.Info && (other[f.Basis] || f.Basis == ""))
		}
	}
	head.Unread = slices.DeleteFunc(slices.Clone(head.Unread), isQuiet(before))
	base.Unread = slices.DeleteFunc(slices.Clone(base.Unread), isQuiet(after))
	// The charts of a helmfile that is not read are only compared with their default values.
	hasChart := slices.ContainsFunc(head.Apps, func(app cluster.App) bool { return app.Kind == cluster.Chart })
	for _, f := range head.Unread {
		if hasChart && f.Code == finding.NotRead && source.IsHelmfile(f.File) && !before[f.Basis] {
			p.unseen = fmt.Sprintf("The change may touch what %s installs, which is not evaluated.", f.File)
		}
	}
	p.raiseNotices()
}

func isNotice(f finding.Finding) bool { return f.Code == finding.NotRead && f.Severity == finding.Info }

// raiseNotices makes a warning of each input that was not read, if the change edits it, or gives it to or takes it from an app.
func (p *planner) raiseNotices() {
	head, base := &p.pair.head, &p.pair.base
	raised := func(f finding.Finding) finding.Finding {
		f.Severity, f.Message = finding.Warning, f.Message+" The change touches this."
		p.unseen = fmt.Sprintf("A change at %s is not evaluated.", f.Place())
		return f
	}
	if !slices.ContainsFunc(head.Unread, isNotice) {
		for _, f := range base.Unread {
			if isNotice(f) && isOfLastingApp(f, *base, *head) {
				head.Unread = append(head.Unread, raised(f))
			}
		}
		return
	}
	for i, f := range head.Unread {
		if isNotice(f) && (slices.ContainsFunc(base.Unread, isNotice) || isOfLastingApp(f, *head, *base)) {
			head.Unread[i] = raised(f)
		}
	}
}

// isOfLastingApp reports whether a finding of one side is about an app that gives the cluster NodePools or EC2NodeClasses on both.
func isOfLastingApp(f finding.Finding, side, other cluster.Cluster) bool {
	return slices.ContainsFunc(side.Apps, func(app cluster.App) bool {
		isOwn := func(own finding.Finding) bool { return own.Basis == f.Basis && own.Position == f.Position }
		lasts := func(same cluster.App) bool {
			return same.Key() == app.Key() && slices.ContainsFunc(same.Objects, isPoolOrClass)
		}
		return slices.ContainsFunc(app.Unread, isOwn) && slices.ContainsFunc(other.Apps, lasts)
	})
}
