package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/budget"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	doNotDisrupt = "karpenter.sh/do-not-disrupt"
	budgetsField = "spec.disruption.budgets"
)

// A Pace is how fast Karpenter replaces a NodePool's drifted nodes.
type Pace struct {
	// Text is such as "10% at a time, and none 09:00-17:00 UTC on weekdays".
	Text string `json:"text"`
	// Blocked says that no node is ever replaced, and Unlimited that at some time all can be at once.
	Blocked   bool `json:"blocked"`
	Unlimited bool `json:"unlimited"`
}

// checkPace gives the pace of a NodePool whose nodes drift, or may because of a change.
func (d *diff) checkPace(pool *Pool, before, after *manifest.Object) {
	mayDrift := pool.Outcome() == Uncertain && slices.ContainsFunc(pool.Changes, func(c Change) bool { return c.Effect == Depends })
	if pool.Outcome() != Replaced && !mayDrift || karpenter.IsAlpha(after) || d.to.Before(release.Budgets) {
		return
	}
	nodes := "The change drifts the NodePool's nodes"
	if mayDrift {
		nodes = "The change may drift the NodePool's nodes"
	}
	expires := d.spec(before).At("template.spec.expireAfter").Text() != "Never"
	block := func(field, text, fix string) {
		pool.Pace = Pace{Text: text, Blocked: true}
		f := after.Finding(finding.RollBlocked, field,
			fmt.Sprintf("%s, but Karpenter replaces %s. They keep their old settings%s.", nodes, text, when(expires, " until they expire")), fix)
		if field == budgetsField && d.planner.options.FreezeDrift {
			f = f.As(finding.Info)
		}
		d.planner.findings.Add(f)
	}
	budgets := budget.Read(after.Root.At(budgetsField), d.placeholders())
	pace := budgets.Pace(budget.Drifted)
	room, isLimited := spareNodes(after)
	replicas, _ := after.Root.At("spec.replicas").Int()
	switch _, broken := budgets.Broken(); {
	case broken:
		block(budgetsField, pace.Words, "Correct the schedule.")
	case pace.Blocked:
		block(budgetsField, pace.Words+", because of a budget of zero", "Lift the budget when the nodes are to be replaced.")
	case before.Root.Get("spec", "template", "metadata", "annotations", doNotDisrupt).Text() == "true":
		block("spec.template.metadata.annotations", "none at any time, because the nodes have the annotation "+doNotDisrupt,
			"Remove the annotation from each running node when it is to be replaced.")
	case isLimited && room <= 0:
		block("spec.limits.nodes", "none at any time, because limits.nodes leaves no room for a replacement",
			"Set limits.nodes higher than replicas.")
	case isLimited && (room < replicas || !pace.Unlimited):
		pool.Pace.Text = fmt.Sprintf("%s, but never more than the %d that limits.nodes leaves room for", pace.Words, room)
	case pace.Unlimited:
		pool.Pace = Pace{Text: pace.Words, Unlimited: true}
		d.planner.findings.Add(after.Finding(finding.RollUnlimited, budgetsField,
			fmt.Sprintf("%s, and no budget limits how many are replaced at once%s. Only PodDisruptionBudgets hold Karpenter back.",
				nodes, when(pace.Example != "", " at some times, such as "+pace.Example)),
			"Add a budget without a schedule that applies to Drifted, such as nodes: 10%. A list of budgets replaces that default."))
	default:
		pool.Pace.Text = pace.Words
	}
	if !pool.Pace.Blocked && slices.Contains(d.planner.unlaunchable(), pool.Name) {
		pool.Pace.Text += ", but only nodes whose pods fit elsewhere, since the NodePool can launch no replacement"
	}
}

// checkReleased says when a change lets go of nodes that drifted earlier, which the manifests cannot show.
func (d *diff) checkReleased(pool *Pool, before, after *manifest.Object) {
	if pool.Outcome() != Kept || !slices.ContainsFunc(pool.Changes, func(c Change) bool { return c.Field == budgetsField }) {
		return
	}
	paceOf := func(o *manifest.Object) budget.Pace {
		return budget.Read(o.Root.At(budgetsField), d.placeholders()).Pace(budget.Drifted)
	}
	if now := paceOf(after); !now.Blocked && paceOf(before).Blocked {
		pool.note(Kept, "The budgets no longer hold drift back, so any nodes that have drifted already are now replaced: "+now.Words+".")
	}
}

// spareNodes is how many nodes a static NodePool may have beyond its replicas. It launches a replacement before it drains a node.
func spareNodes(pool *manifest.Object) (room int64, isLimited bool) {
	replicas, isStatic := pool.Root.At("spec.replicas").Int()
	limit, err := strconv.ParseInt(pool.Root.At("spec.limits.nodes").Text(), 10, 64)
	return limit - replicas, isStatic && err == nil
}
