package plan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// A diff compares the start with the end, as the API server stores both.
type diff struct {
	planner  *planner
	from, to release.Release
	start    *state
	end      objectSet
	// defaulters are by the apiVersion that their release stores.
	defaulters map[string]*validate.Validator
	specs      map[*manifest.Object]*manifest.Node
	verdicts   map[id]*Pool
	terraform  terraformChange
	recreated  map[id][]string
	// settings are the changes to the controller that concern every NodePool.
	settings []Change
	err      error
}

func (p *planner) newDiff(start *state, end objectSet) *diff {
	return &diff{
		planner: p, from: p.from, to: p.to, start: p.bridged(start), end: end, settings: p.settingChanges(),
		terraform: terraformChangeOf(p.pair), recreated: p.pair.recreated(),
		defaulters: map[string]*validate.Validator{}, specs: map[*manifest.Object]*manifest.Node{}, verdicts: map[id]*Pool{},
	}
}

// spec returns an object's spec, defaulted and canonical. It is nil for no object.
func (d *diff) spec(o *manifest.Object) *manifest.Node {
	if o == nil {
		return nil
	}
	if d.specs[o] == nil {
		fields := map[string]any{"apiVersion": o.APIVersion(), "kind": o.Kind(), "spec": writtenSpec(o).Data()}
		if defaulter := d.defaulter(o); defaulter != nil {
			d.err = errors.Join(d.err, defaulter.Default(fields))
		}
		spec := cmp.Or(nodeOf(fields["spec"]), manifest.NewMap())
		restorePruned(spec, nodeOf(o.Root.Get("spec").Data()))
		d.specs[o] = canonical(spec)
	}
	return d.specs[o]
}

// changes lists what differs for a pool's nodes: in the pool, in its class, and in the kubelet in force.
func (d *diff) changes(before, after *manifest.Object) []Change {
	changes := compare(idOf(after), nil, d.spec(before), d.spec(after))
	if d.from.AtLeast(release.V1API) && d.to.Before(release.V1API) {
		// 1.0 fills these in before it hashes, and the older controller then starts from what it finds.
		changes = slices.DeleteFunc(changes, func(c Change) bool {
			return c.Field == "spec.template.spec.nodeClassRef.kind" || c.Field == "spec.template.spec.nodeClassRef.apiVersion"
		})
	}
	oldClass, newClass := d.start.objects[classOf(before)], d.end[classOf(after)]
	if oldClass == nil || newClass == nil {
		// The class is kept elsewhere, so it is the same on both sides.
		oldClass = cmp.Or(oldClass, newClass)
		newClass = oldClass
	}
	if oldClass != newClass {
		changes = append(changes, compare(idOf(newClass), nil, d.classView(oldClass), d.classView(newClass))...)
	}
	changes = append(changes, d.emptyTermChanges(newClass)...)
	if after.Version() == "v1" {
		changes = append(changes, d.kubeletChanges(before, after, oldClass, newClass)...)
	}
	if len(changes) > 0 {
		d.fleetOf(before, oldClass).decide(changes)
		d.settleImages(before, oldClass, newClass, changes)
		d.checkUpdate(after, changes)
		if newClass != nil && classOf(before) == classOf(after) {
			d.checkUpdate(newClass, changes)
		}
		d.checkHopLimit(newClass, changes)
	}
	if !karpenter.IsForeign(after) {
		changes = append(changes, d.settings...)
	}
	return append(d.autoModeChanges(before, after, changes), d.kubernetesChanges(after, newClass)...)
}

// classView is a class's spec with the AMI family that is hashed, and without the kubelet, which a pool can override.
func (d *diff) classView(class *manifest.Object) *manifest.Node {
	spec := d.spec(class)
	if class.Version() != "v1" {
		return spec
	}
	var entries []*manifest.Node
	for _, entry := range spec.Entries() {
		if entry.Key != "kubelet" && entry.Key != "amiFamily" {
			entries = append(entries, entry)
		}
	}
	return manifest.NewMap(append(entries, manifest.NewString(effectiveFamily(spec)).Named("amiFamily"))...)
}

func (d *diff) kubeletChanges(before, after, oldClass, newClass *manifest.Object) []Change {
	oldOwn, newOwn := annotatedKubelet(before), annotatedKubelet(after)
	// A live NodePool can still have the annotation, which only 1.0 reads.
	if d.from.AtLeast(release.BetaRemoved) && d.to.AtLeast(release.BetaRemoved) {
		oldOwn, newOwn = nil, nil
	}
	owner := classOf(after)
	if newOwn != nil {
		owner = idOf(after)
	}
	old := cmp.Or(oldOwn, d.spec(oldClass).Get("kubelet"))
	now := cmp.Or(newOwn, d.spec(newClass).Get("kubelet"))
	// 1.0 hashes the kubelet by itself, where none and an empty one are the same.
	if d.from.Before(release.BetaRemoved) && old.Empty() && now.Empty() {
		return nil
	}
	if oldOwn == nil && newOwn == nil && oldClass != nil && oldClass.Version() == "v1" {
		return d.classKubeletChanges(oldClass, newClass)
	}
	return compare(owner, []string{"kubelet"}, old, now)
}

// classKubeletChanges compares the kubelet blocks of two EC2NodeClasses. From 1.15 the block is hashed
// as JSON text, so the order of a list and the spelling of a duration count too.
func (d *diff) classKubeletChanges(before, after *manifest.Object) []Change {
	changes := compare(idOf(after), []string{"kubelet"}, d.spec(before).Get("kubelet"), d.spec(after).Get("kubelet"))
	drifts := slices.ContainsFunc(changes, func(c Change) bool { return c.Effect == Hashed })
	// Either controller may be the one that sees the edit.
	asText := d.from.AtLeast(release.OpenKubelet) || d.to.AtLeast(release.OpenKubelet)
	if drifts || !asText || d.to.Before(release.BetaRemoved) || d.from.Before(release.BetaRemoved) {
		return changes
	}
	old, now := compact(nodeOf(before.Root.At("spec.kubelet").Data())), compact(nodeOf(after.Root.At("spec.kubelet").Data()))
	if old == now {
		return nil
	}
	return []Change{{
		Object: idOf(after).String(), Field: "spec.kubelet", Effect: Hashed, Before: old, After: now,
		before: before.Root.At("spec.kubelet"), after: after.Root.At("spec.kubelet"),
	}}
}
