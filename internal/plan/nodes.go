package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// nodes judges each node of the export, gravest first. It follows pools, whose verdicts it starts from.
func (j *judge) nodes() []Node {
	nodes := []Node{}
	for _, m := range j.live.machines {
		node := Node{Name: m.name(), Pool: m.pool().name, Reowned: m.adoption() != ""}
		j.inherit(&node, m)
		j.checkAdopted(&node, m)
		j.checkAge(&node, m)
		if len(node.Reasons) == 0 {
			node.note(Kept, "Its pool keeps it.")
		}
		nodes = append(nodes, node)
	}
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(a.Outcome(), b.Outcome()) })
	return nodes
}

// inherit gives a node its pool's verdict, which its labels settle where only requirements are in doubt.
func (j *judge) inherit(node *Node, m machine) {
	owner := m.pool()
	pool := j.verdicts[owner]
	if pool != nil && pool.eachNode != nil {
		pool = pool.eachNode
	}
	switch {
	case owner.kind == karpenter.Provisioner && j.from.AtLeast("0.33"):
		node.note(Kept, "It is left over from a Provisioner, and no release from 0.33 manages it or removes its finalizer.")
	case pool == nil && j.to.Storage(owner.kind) == "":
		node.note(Deleted, fmt.Sprintf("%s has no place in %s, and takes its nodes with it.", owner, j.to))
	case pool == nil:
		node.note(Kept, fmt.Sprintf("%s is not in these manifests.", owner))
	case pool.Outcome() == Uncertain && j.to.AtLeast("0.33") && j.start.fleet[owner] != nil && j.end[owner] != nil:
		j.checkLabels(node, m, pool)
	case pool.Outcome() != Kept:
		node.note(pool.Outcome(), pool.Reasons[0])
	}
}

func (j *judge) checkLabels(node *Node, m machine, pool *Pool) {
	const path = "template.spec.requirements"
	for _, r := range tightened(j.spec(j.start.fleet[m.pool()]).At(path), j.spec(j.end[m.pool()]).At(path)) {
		switch label := m.label(r.key); {
		case label != nil && !r.admits(label.Text()):
			node.note(Replaced, fmt.Sprintf("Its label %s=%s no longer meets the pool's requirements.", r.key, label.Text()))
		case label == nil && r.operator != "NotIn" && r.operator != "DoesNotExist":
			node.note(Uncertain, fmt.Sprintf("The export shows no label %s, which the pool now requires.", r.key))
		}
	}
	for _, doubt := range pool.doubts {
		node.note(Uncertain, doubt)
	}
}

func (j *judge) checkAdopted(node *Node, m machine) {
	switch {
	case !node.Reowned:
	case node.Outcome() > Replaced:
		node.note(Kept, m.adoption())
	default:
		reason := m.adoption() + " It is terminated with the Provisioner, and no NodePool can adopt it."
		node.Reasons = nil
		node.note(Deleted, reason)
		j.findings.Add(m.object().Finding(finding.LiveReowned, "", reason,
			"Move its pods before the Provisioner is drained. If Karpenter's own controller runs there, move that first."))
	}
}

// checkAge finds the nodes that 1.0 deletes at once. Each NodeClaim takes its expireAfter from the stored pool.
func (j *judge) checkAge(node *Node, m machine) {
	pool := j.start.fleet[m.pool()]
	if j.from.AtLeast("1.0") || j.to.Before("1.0") || pool == nil || karpenter.IsAlpha(pool) {
		return
	}
	// Late beta patches serve v1 too, and the webhook has then filled in the NodeClaim's own.
	record := cmp.Or(m.claim, m.node)
	expiry := cmp.Or(record.Root.At("spec.expireAfter"), j.spec(pool).At("template.spec.expireAfter"))
	life, err := time.ParseDuration(expiry.Text())
	if err != nil {
		return // Never
	}
	born, err := time.Parse(time.RFC3339, record.Root.At("metadata.creationTimestamp").Text())
	if err != nil {
		node.note(Kept, "The export has no readable creationTimestamp for it, so its age is not judged.")
		return
	}
	if born.Add(life).After(j.Now) {
		return
	}
	reason := fmt.Sprintf("It was created on %s and expires after %s, so it drains as soon as 1.0 starts, with no budget and no replacement first.",
		born.Format(time.DateOnly), shortDuration(life))
	node.note(Deleted, reason)
	j.findings.Add(m.object().Finding(finding.LiveExpired, "", reason, "Replace it before the upgrade, or set the pool's expireAfter to Never while the old controller runs."))
}
