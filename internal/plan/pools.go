package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// pools judges every pool of the start and of the end, gravest first.
func (j *judge) pools() []Pool {
	all := maps.Clone(j.start.fleet)
	maps.Copy(all, j.end)
	byName := map[string]*Pool{}
	for _, o := range all.sorted() {
		if !karpenter.IsNodePool(o) {
			continue
		}
		pool := j.pool(o)
		j.verdicts[idOf(o)] = pool
		byName[o.Name()] = merged(byName[o.Name()], pool)
	}
	j.checkUnusedClasses(all)
	pools := []Pool{}
	for _, pool := range byName {
		pools = append(pools, *pool)
		j.report(pool)
	}
	slices.SortFunc(pools, func(a, b Pool) int {
		return cmp.Or(cmp.Compare(a.Outcome(), b.Outcome()), strings.Compare(a.Name, b.Name))
	})
	return pools
}

// merged joins a NodePool and a Provisioner of one name. One that has no nodes yet adds nothing.
func merged(a, b *Pool) *Pool {
	switch {
	case a == nil || a.added && !b.added:
		return b
	case b.added:
		return a
	case b.Outcome() < a.Outcome():
		a, b = b, a
	}
	both := *a
	both.Changes = append(slices.Clone(a.Changes), b.Changes...)
	if b.Outcome() != Kept {
		both.Reasons = slices.Concat(a.Reasons, b.Reasons)
	}
	return &both
}

func (j *judge) pool(o *manifest.Object) *Pool {
	i := idOf(o)
	pool := &Pool{Name: i.name, Changes: []Change{}, resource: o.Resource(), position: o.Position}
	switch before, after := j.start.fleet[i], j.end[i]; {
	case after == nil:
		j.judgeRemoved(pool, before)
	case before == nil:
		j.judgeAdded(pool, after)
	case j.start.unknown[i] || j.start.unknown[classOf(before)]:
		pool.doubt("What the cluster holds now cannot be worked out, so there is nothing to compare with.")
	default:
		j.judgeChanged(pool, before, after)
	}
	return pool
}

// twin names the pool of the other kind with the same name.
func twin(i id) id {
	if i.kind == karpenter.Provisioner {
		return id{karpenter.NodePool, i.name}
	}
	return id{karpenter.Provisioner, i.name}
}

func (j *judge) judgeAdded(pool *Pool, o *manifest.Object) {
	switch i := idOf(o); {
	case j.start.partial:
		pool.doubt("Part of the base cannot be read, so there is nothing to compare with.")
	case i.kind == karpenter.NodePool && j.from.Before("0.32") && !j.start.fleet.has(karpenter.IsNodePool):
		pool.note(Replaced, "No NodePool adopts a Provisioner's nodes, so every node that runs now is replaced.")
	case j.start.maybeMoved:
		pool.doubt(fmt.Sprintf("%s is not in the base. If its file was only moved, it has nodes, and changes to it are not seen.", i))
	case j.start.unseen != "":
		pool.doubt(j.start.unseen)
	default:
		pool.added = true
		pool.note(Kept, fmt.Sprintf("%s is new, and has no nodes yet.", i))
	}
}

func (j *judge) judgeRemoved(pool *Pool, o *manifest.Object) {
	i := idOf(o)
	served := j.to.Storage(i.kind) != ""
	switch {
	case served && j.start.written[i] == nil:
		if j.end[classOf(o)] != nil {
			j.judgeChanged(pool, o, o)
		}
		pool.note(Kept, fmt.Sprintf("%s is not in these manifests, so its own changes are not judged.", i))
	case j.end[twin(i)] != nil && j.Base == nil && j.from != j.to:
		pool.note(Replaced, fmt.Sprintf("%s cannot adopt the nodes of %s. The route drains them, and new ones are launched.", twin(i), i))
	case j.end[twin(i)] != nil:
		pool.note(Deleted, fmt.Sprintf("%s leaves the render, and any nodes that it still has are deleted at once. %s does not adopt them.", i, twin(i)))
	default:
		pool.note(Deleted, fmt.Sprintf("%s is removed, and all of its nodes are deleted at once.", i))
		for _, other := range j.end.sorted() {
			if other.Kind() == i.kind && j.start.fleet[idOf(other)] == nil && j.spec(other).Equal(j.spec(o)) {
				pool.note(Deleted, fmt.Sprintf("It seems to be renamed to %s, but nodes do not follow a new name.", other.Name()))
				break
			}
		}
	}
}

func (j *judge) judgeChanged(pool *Pool, before, after *manifest.Object) {
	pool.Changes = append(pool.Changes, j.changes(before, after)...)
	for _, reason := range j.start.drifts[pool.Name] {
		pool.note(Replaced, reason)
	}
	for _, effect := range []Effect{Hashed, Unknown, Depends, Expires, Harmless} {
		for _, c := range pool.Changes {
			switch o, reason := j.weigh(c); {
			case c.Effect != effect:
			case o == Uncertain && !c.isRequirements():
				pool.doubt(reason)
			default:
				pool.note(o, reason)
			}
		}
	}
	j.checkClass(pool, before, after)
	j.checkLost(after, j.spec(before), j.spec(after))
	if j.start.unseen != "" && j.start.written[idOf(before)] != nil {
		pool.doubt(j.start.unseen)
	}
	scales := slices.IndexFunc(pool.Changes, func(c Change) bool { return c.Effect == Scales })
	if len(pool.Reasons) == 0 && scales < 0 {
		pool.note(Kept, "Nothing that is hashed or selected changes.")
	}
	if pool.Outcome() == Replaced && driftIsFrozen(j.spec(after)) {
		pool.note(Kept, "A budget of zero holds the replacement back until it is lifted.")
	}
	if scales >= 0 {
		pool.scaleDown(pool.Changes[scales])
	}
}

// weigh says what one change does.
func (j *judge) weigh(c Change) (Outcome, string) {
	switch {
	case c.Effect == Harmless:
		return Kept, c.String() + ", which drifts no node."
	case c.Effect == Unknown && c.Field == "spec.replicas":
		return Uncertain, c.String() + ". A lower number deletes nodes. So does recreating the NodePool, the only way to add or remove replicas."
	case c.Effect == Unknown:
		return Uncertain, c.String() + ". karpenter-render does not know what that does to nodes."
	case c.Effect == Expires:
		return Uncertain, c.String() + ". Karpenter replaces the nodes that are older than that."
	case c.drains:
		return Replaced, c.Object + " is tainted, so that its nodes can be drained onto the NodePool."
	case j.to.Before("0.33"):
		return Uncertain, c.String() + ". Below 0.33 that can replace nodes only if the drift feature gate is on."
	case c.Effect == Hashed:
		return Replaced, c.String() + ", which is hashed."
	case c.isRequirements():
		return Uncertain, c.String() + ". Nodes whose labels no longer fit are replaced."
	}
	return Uncertain, c.String() + ". Nodes are replaced if that changes what is selected for them."
}

func driftIsFrozen(spec *manifest.Node) bool {
	return slices.ContainsFunc(spec.At("disruption.budgets").Items(), convert.StopsDrift)
}

// report gives a verdict as a finding too, so that strict can fail a pull request on it.
func (j *judge) report(pool *Pool) {
	var f finding.Finding
	switch pool.Outcome() {
	case Deleted:
		fix := "Move its pods to another pool first, and remove it once it has no nodes."
		if pool.scaledDown {
			fix = "If that is meant, check that the pods fit on the nodes that remain."
		}
		f = finding.PoolDeleted.New(pool.Reasons[0], fix)
	case Replaced:
		f = finding.PoolReplaced.New(pool.Reasons[0], "If that is meant, check that budgets and PodDisruptionBudgets pace it.")
	case Uncertain:
		f = finding.PoolMayDrift.New(pool.Reasons[0], "Compare with the running nodes before applying.")
	case Kept:
		return
	}
	f.Resource = pool.resource
	j.findings.Add(f.At(pool.position))
}
