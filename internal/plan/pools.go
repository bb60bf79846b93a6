package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// pools gives a verdict for every NodePool of the start and of the end, most severe first.
func (d *diff) pools() []Pool {
	all := maps.Clone(d.start.objects)
	maps.Copy(all, d.end)
	byName := map[string]*Pool{}
	for _, o := range all.sorted() {
		if !karpenter.IsNodePool(o) {
			continue
		}
		pool := d.pool(o)
		d.verdicts[idOf(o)] = pool
		byName[o.Name()] = merged(byName[o.Name()], pool)
	}
	d.checkUnusedClasses(all)
	d.checkUnusedAutoModeClasses()
	pools := []Pool{}
	for _, pool := range byName {
		pools = append(pools, *pool)
		d.report(pool)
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

func (d *diff) pool(o *manifest.Object) *Pool {
	i := idOf(o)
	pool := &Pool{Name: i.name, Cluster: d.planner.pair.name, Changes: []Change{}, resource: o.Resource(), position: o.Position}
	switch before, after := d.start.objects[i], d.end[i]; {
	case after == nil:
		d.checkRemoved(pool, before)
	case before == nil:
		d.checkAdded(pool, after)
	case d.start.unknown[i] || d.start.unknown[classOf(before)]:
		pool.doubt("What the cluster holds now is not known, so there is nothing to compare with.")
	default:
		d.checkChanged(pool, before, after)
	}
	d.checkTerraform(pool, i)
	return pool
}

// counterpart names the pool of the other kind with the same name.
func counterpart(i id) id {
	if i.kind == karpenter.Provisioner {
		return id{karpenter.NodePool, i.name}
	}
	return id{karpenter.Provisioner, i.name}
}

func (d *diff) checkAdded(pool *Pool, o *manifest.Object) {
	switch i := idOf(o); {
	case d.start.partial:
		pool.doubt("Part of the base cannot be read, so there is nothing to compare with.")
	case i.kind == karpenter.NodePool && d.from.Before(release.BetaAPI) && !d.start.objects.has(karpenter.IsNodePool):
		pool.note(Replaced, "No NodePool adopts a Provisioner's nodes, so every node that runs now is replaced.")
	case d.start.maybeMoved:
		pool.doubt(fmt.Sprintf("%s is not in the base. If its file was only moved, it has nodes, and changes to it are not seen.", i))
	case d.start.unseen != "":
		pool.doubt(d.start.unseen)
	default:
		pool.added = true
		pool.note(Kept, fmt.Sprintf("%s is new, and has no nodes yet.", i))
	}
}

func (d *diff) checkRemoved(pool *Pool, o *manifest.Object) {
	i := idOf(o)
	served := d.to.Storage(i.kind) != ""
	switch {
	case d.planner.pair.unbuilt[i.name]:
		pool.doubt(fmt.Sprintf("The manifests that held %s can no longer be read, so there is nothing to compare.", i))
	case served && d.start.written[i] == nil:
		if d.end[classOf(o)] != nil {
			d.checkChanged(pool, o, o)
		}
		pool.note(Kept, fmt.Sprintf("%s is not in these manifests, so its own changes are not checked.", i))
	case served && d.terraform.leaves(i):
		if d.end[classOf(o)] == nil && !d.terraform.leaves(classOf(o)) {
			pool.doubt(fmt.Sprintf("Terraform leaves %s in the cluster, but %s is removed.", i, classOf(o)))
		} else if d.end[classOf(o)] != nil {
			d.checkChanged(pool, o, o)
		}
		pool.note(Kept, fmt.Sprintf("Terraform no longer manages %s, and leaves it in the cluster.", i))
	case d.terraform.mayBeRenamed(i):
		pool.doubt(fmt.Sprintf("The name of %s is now written in another way, and its value is not in the repository. "+
			"If the name changes, Terraform deletes the NodePool and all of its nodes.", i))
	case d.end[counterpart(i)] != nil && d.planner.base == nil && d.from != d.to:
		pool.note(Replaced, fmt.Sprintf("%s cannot adopt the nodes of %s. The upgrade drains them, and new ones are launched.",
			counterpart(i), i))
	case d.end[counterpart(i)] != nil:
		pool.note(Deleted, fmt.Sprintf("%s is removed from the output, and any nodes that it still has are deleted at once. "+
			"%s does not adopt them.", i, counterpart(i)))
	default:
		pool.note(Deleted, fmt.Sprintf("%s is removed, and all of its nodes are deleted at once.", i))
		for _, other := range d.end.sorted() {
			if other.Kind() == i.kind && d.start.objects[idOf(other)] == nil && d.spec(other).Equal(d.spec(o)) {
				pool.note(Deleted, fmt.Sprintf("It seems to be renamed to %s, but nodes do not follow a new name.", other.Name()))
				break
			}
		}
	}
}

func (d *diff) checkChanged(pool *Pool, before, after *manifest.Object) {
	pool.Changes = append(pool.Changes, d.changes(before, after)...)
	if d.refusedByAutoMode(pool) {
		return
	}
	for _, reason := range d.start.drifts[pool.Name] {
		pool.note(Replaced, reason)
	}
	d.noteChanges(pool, d.noteRefusals(pool))
	d.checkClass(pool, before, after)
	d.checkLost(after, d.spec(before), d.spec(after))
	if d.start.unseen != "" && d.start.written[idOf(before)] != nil {
		pool.doubt(d.start.unseen)
	}
	d.checkKnownReleases(pool)
	d.checkUninstalls(pool, before)
	for _, reason := range d.recreated[idOf(after)] {
		pool.doubt(reason)
	}
	d.checkIndirect(pool, after)
	if reason := d.planner.pair.moved[pool.Name]; reason != "" {
		pool.doubt(reason)
	}
	scales := slices.IndexFunc(pool.Changes, func(c Change) bool { return c.Effect == Scales })
	if len(pool.Reasons) == 0 && scales < 0 {
		pool.note(Kept, nothingDrifts)
	}
	d.checkPace(pool, before, after)
	d.checkReleased(pool, before, after)
	if scales >= 0 {
		pool.scaleDown(pool.Changes[scales])
	}
}

// noteChanges gives the reasons in the order of their weight.
func (d *diff) noteChanges(pool *Pool, changes []Change) {
	pool.byLabels = pool.Outcome() > Replaced
	for _, effect := range []Effect{Hashed, Drifts, Unknown, Depends, Expires, Harmless} {
		for _, c := range changes {
			if c.Effect != effect {
				continue
			}
			o, reason := d.outcomeOf(c)
			if o == Uncertain && !c.isRequirements() && c.images == nil {
				pool.doubt(reason)
			} else {
				pool.note(o, reason)
			}
			pool.byLabels = pool.byLabels && (o > Replaced || c.isRequirements())
		}
	}
}

// report gives a verdict as a finding too, so that strict can fail a pull request on it.
func (d *diff) report(pool *Pool) {
	var f finding.Finding
	switch pool.Outcome() {
	case Deleted:
		fix := "Move its pods to another NodePool first, and remove it once it has no nodes."
		if pool.scaledDown {
			fix = "If that is meant, check that the pods fit on the nodes that remain."
		}
		f = finding.PoolDeleted.New(pool.Reasons[0], fix)
	case Replaced:
		fix := "If that is meant, check that budgets and PodDisruptionBudgets pace it."
		if pool.Pace.Text != "" {
			fix = "If that is meant, check its pace: " + pool.Pace.Text + "."
		}
		f = finding.PoolReplaced.New(pool.Reasons[0], fix)
	case Uncertain:
		f = finding.PoolMayDrift.New(pool.Reasons[0], "Compare with the running nodes before applying.")
	case Refused, Kept:
		return
	}
	f.Resource = pool.resource
	d.planner.findings.Add(f.At(pool.position))
}
