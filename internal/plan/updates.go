package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// breaksRule returns the CRD's transition rule that a change breaks, or nothing. The CRDs are applied before the objects.
func (d *diff) breaksRule(c Change) string {
	addedOrRemoved := c.before == nil || c.after == nil
	switch c.Field {
	case replicasField:
		return when(addedOrRemoved && d.to.StaticIsImmutable(), "replicas cannot be added to or removed from a NodePool")
	case "spec.template.spec.nodeClassRef.group", "spec.template.spec.nodeClassRef.kind":
		return when(!addedOrRemoved && c.Effect == Hashed && d.to.ReferenceIsImmutable(), "the group and kind of nodeClassRef are immutable")
	case "spec.role":
		if addedOrRemoved {
			return when(d.to.RoleOrProfileIsImmutable(), "an EC2NodeClass cannot switch between role and instanceProfile")
		}
		return when(c.Effect == Hashed && d.to.RoleIsImmutable(), "role is immutable")
	}
	return ""
}

// checkUpdate marks and reports the changes to one stored object that the API server refuses.
func (d *diff) checkUpdate(o *manifest.Object, changes []Change) {
	for i, c := range changes {
		rule := d.breaksRule(c)
		if rule == "" || c.Object != idOf(o).String() {
			continue
		}
		changes[i].Effect = Immutable
		changes[i].why = fmt.Sprintf("The API server refuses the update, because on Karpenter %s %s.", d.to, rule)
		fix := "Add an EC2NodeClass of another name and refer to that, which replaces the nodes."
		if o.Kind() == karpenter.NodePool {
			fix = "Add a NodePool of another name, move the pods over, and then remove this one. Recreating it deletes all its nodes at once."
		}
		d.planner.findings.Add(o.Finding(finding.UpdateRefused, c.Field, c.String()+". "+changes[i].why, fix))
	}
}

// noteRefusals returns the changes that take effect. A refused update changes no field of its object.
func (d *diff) noteRefusals(pool *Pool) []Change {
	applied := slices.Clone(pool.Changes)
	for _, c := range pool.Changes {
		switch {
		case c.Effect != Immutable:
		case !d.planner.options.Allows(finding.UpdateRefused):
			pool.note(Refused, c.String()+". "+c.why)
			applied = slices.DeleteFunc(applied, func(other Change) bool { return other.Object == c.Object })
		case c.Object == id{karpenter.NodePool, pool.Name}.String():
			pool.note(Deleted, c.String()+". That needs the NodePool to be recreated, which deletes all of its nodes at once.")
		default:
			pool.note(Replaced, c.String()+". That needs the EC2NodeClass to be recreated, which waits until its nodes are gone.")
		}
	}
	return applied
}
