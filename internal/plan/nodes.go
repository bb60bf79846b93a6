package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// nodes gives a verdict for each node of the export, most severe first. It follows pools, whose verdicts it starts from.
func (d *diff) nodes() []Node {
	nodes := []Node{}
	for _, m := range d.planner.live.machines {
		node := Node{Name: m.name(), Cluster: d.planner.pair.name, Pool: m.pool().name, Reowned: m.adoption() != ""}
		d.inherit(&node, m)
		d.checkAdopted(&node, m)
		d.checkAge(&node, m)
		if len(node.Reasons) == 0 {
			node.note(Kept, "Its NodePool does not replace it.")
		}
		nodes = append(nodes, node)
	}
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(a.Outcome(), b.Outcome()) })
	return nodes
}

// inherit gives a node its pool's verdict, which its labels decide where only requirements are in doubt.
func (d *diff) inherit(node *Node, m machine) {
	owner := m.pool()
	pool := d.verdicts[owner]
	if pool != nil && pool.eachNode != nil {
		pool = pool.eachNode
	}
	switch {
	case owner.kind == karpenter.Provisioner && d.from.AtLeast(release.AlphaRemoved):
		node.note(Kept, "It is left over from a Provisioner, and no release from 0.33 manages it or removes its finalizer.")
	case pool == nil && d.to.Storage(owner.kind) == "":
		node.note(Deleted, fmt.Sprintf("%s has no place in %s, and takes its nodes with it.", owner, d.to))
	case pool == nil:
		node.note(Kept, fmt.Sprintf("%s is not in these manifests.", owner))
	case labelsDecide(pool) && d.to.AtLeast(release.AlphaRemoved) && d.start.objects[owner] != nil && d.end[owner] != nil:
		d.checkLabels(node, m, pool)
	case pool.Outcome() != Kept:
		node.note(pool.Outcome(), pool.Reasons[0])
	}
}

func labelsDecide(pool *Pool) bool {
	return pool.Outcome() == Uncertain || pool.Outcome() == Replaced && pool.byLabels
}

func (d *diff) checkLabels(node *Node, m machine, pool *Pool) {
	const path = "template.spec.requirements"
	set, hidden := wanted(d.placeholders(), d.spec(d.start.objects[m.pool()]).At(path), d.spec(d.end[m.pool()]).At(path))
	if hidden {
		node.note(Uncertain, "Whether it meets the NodePool's requirements depends on what is filled in for a placeholder.")
	}
	// Karpenter goes by the NodeClaim's labels, which are complete once it has an instance type.
	complete := m.claim != nil && m.claim.Root.Get("metadata", "labels", requirement.InstanceType) != nil
	for _, key := range set.Keys() {
		label := m.label(key)
		if complete {
			label = machine{claim: m.claim}.label(key)
		}
		switch {
		case label != nil && !set[key].Has(label.Text()):
			node.note(Replaced, fmt.Sprintf("Its label %s=%s no longer meets the NodePool's requirements.", key, label.Text()))
		case label != nil || set[key].AllowsAbsent():
		case complete:
			node.note(Replaced, fmt.Sprintf("It has no label %s, which the NodePool now requires.", key))
		case pool.Outcome() == Replaced:
			node.note(Replaced, pool.Reasons[0])
		default:
			node.note(Uncertain, fmt.Sprintf("The export shows no label %s, which the NodePool now requires.", key))
		}
	}
	checkImage(node, m, pool)
	for _, doubt := range pool.doubts {
		node.note(Uncertain, doubt)
	}
}

func (d *diff) checkAdopted(node *Node, m machine) {
	switch {
	case !node.Reowned:
	case node.Outcome() > Replaced:
		node.note(Kept, m.adoption())
	default:
		reason := m.adoption() + " It is terminated with the Provisioner, and no NodePool can adopt it."
		node.Reasons = nil
		node.note(Deleted, reason)
		d.planner.findings.Add(m.object().Finding(finding.LiveReowned, "", reason,
			"Move its pods before the Provisioner is drained. If Karpenter's own controller runs there, move that first."))
	}
}

// checkAge finds the nodes that 1.0 deletes at once. Each NodeClaim takes its expireAfter from the stored pool.
func (d *diff) checkAge(node *Node, m machine) {
	pool := d.start.objects[m.pool()]
	if d.from.AtLeast(release.V1API) || d.to.Before(release.V1API) || pool == nil || karpenter.IsAlpha(pool) {
		return
	}
	// Late beta patches serve v1 too, and the webhook has then filled in the NodeClaim's own.
	record := cmp.Or(m.claim, m.node)
	expiry := cmp.Or(record.Root.At("spec.expireAfter"), d.spec(pool).At("template.spec.expireAfter"))
	life, err := time.ParseDuration(expiry.Text())
	if err != nil {
		return // Never
	}
	born, err := time.Parse(time.RFC3339, record.Root.At("metadata.creationTimestamp").Text())
	if err != nil {
		node.note(Kept, "The export has no readable creationTimestamp for it, so its age is not checked.")
		return
	}
	if born.Add(life).After(d.planner.request.Now) {
		return
	}
	reason := fmt.Sprintf("It was created on %s and expires after %s, so it drains as soon as 1.0 starts, "+
		"with no budget and no replacement first.",
		born.Format(time.DateOnly), shortDuration(life))
	node.note(Deleted, reason)
	d.planner.findings.Add(m.object().Finding(finding.LiveExpired, "", reason,
		"Replace it before the upgrade, or set the NodePool's expireAfter to Never while the old controller runs."))
}
