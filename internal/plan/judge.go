package plan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// A judge compares the start with the end, as the API server stores both.
type judge struct {
	*planner
	start *state
	end   fleet
	// defaulters are by the apiVersion that their release stores.
	defaulters map[string]*validate.Validator
	specs      map[*manifest.Object]*manifest.Node
	verdicts   map[id]*Pool
	err        error
}

func (p *planner) newJudge(start *state, end fleet) *judge {
	return &judge{
		planner: p, start: p.bridged(start), end: end,
		defaulters: map[string]*validate.Validator{}, specs: map[*manifest.Object]*manifest.Node{}, verdicts: map[id]*Pool{},
	}
}

// spec returns an object's spec, defaulted and canonical. It is nil for no object.
func (j *judge) spec(o *manifest.Object) *manifest.Node {
	if o == nil {
		return nil
	}
	if j.specs[o] == nil {
		fields := map[string]any{"apiVersion": o.APIVersion(), "kind": o.Kind(), "spec": o.Root.Get("spec").Data()}
		if defaulter := j.defaulter(o); defaulter != nil {
			j.err = errors.Join(j.err, defaulter.Default(fields))
		}
		spec := cmp.Or(nodeOf(fields["spec"]), manifest.NewMap())
		restorePruned(spec, nodeOf(o.Root.Get("spec").Data()))
		j.specs[o] = canonical(spec)
	}
	return j.specs[o]
}

// changes lists what differs for a pool's nodes: in the pool, in its class, and in the kubelet in force.
func (j *judge) changes(before, after *manifest.Object) []Change {
	changes := compare(idOf(after), nil, j.spec(before), j.spec(after))
	if j.from.AtLeast("1.0") && j.to.Before("1.0") {
		// 1.0 fills these in before it hashes, and the older controller then starts from what it finds.
		changes = slices.DeleteFunc(changes, func(c Change) bool {
			return c.Field == "spec.template.spec.nodeClassRef.kind" || c.Field == "spec.template.spec.nodeClassRef.apiVersion"
		})
	}
	oldClass, newClass := j.start.fleet[classOf(before)], j.end[classOf(after)]
	if oldClass == nil || newClass == nil {
		// The class is kept elsewhere, so it is the same on both sides.
		oldClass = cmp.Or(oldClass, newClass)
		newClass = oldClass
	}
	if oldClass != newClass {
		changes = append(changes, compare(idOf(newClass), nil, j.classView(oldClass), j.classView(newClass))...)
	}
	if after.Version() == "v1" {
		changes = append(changes, j.kubeletChanges(before, after, oldClass, newClass)...)
	}
	return changes
}

// classView is a class's spec with the AMI family that is hashed, and without the kubelet, which a pool can override.
func (j *judge) classView(class *manifest.Object) *manifest.Node {
	spec := j.spec(class)
	if class.Version() != "v1" {
		return spec
	}
	entries := slices.DeleteFunc(slices.Clone(spec.Entries()), func(n *manifest.Node) bool { return n.Key == "kubelet" || n.Key == "amiFamily" })
	return manifest.NewMap(append(entries, manifest.NewString(effectiveFamily(spec)).Named("amiFamily"))...)
}

func (j *judge) kubeletChanges(before, after, oldClass, newClass *manifest.Object) []Change {
	owner := classOf(after)
	if annotatedKubelet(after) != nil {
		owner = idOf(after)
	}
	old := cmp.Or(annotatedKubelet(before), j.spec(oldClass).Get("kubelet"))
	now := cmp.Or(annotatedKubelet(after), j.spec(newClass).Get("kubelet"))
	// 1.0 hashes the kubelet by itself, where none and an empty one are the same.
	if j.from.Before("1.1") && old.Empty() && now.Empty() {
		return nil
	}
	if annotatedKubelet(before) == nil && annotatedKubelet(after) == nil && oldClass != nil && oldClass.Version() == "v1" {
		return j.classKubeletChanges(oldClass, newClass)
	}
	return compare(owner, []string{"kubelet"}, old, now)
}

// classKubeletChanges compares the kubelet blocks of two EC2NodeClasses. From 1.15 the block is hashed
// as JSON text, so the order of a list and the spelling of a duration count too.
func (j *judge) classKubeletChanges(before, after *manifest.Object) []Change {
	changes := compare(idOf(after), []string{"kubelet"}, j.spec(before).Get("kubelet"), j.spec(after).Get("kubelet"))
	if j.to.Before("1.15") || j.from.Before("1.1") || slices.ContainsFunc(changes, func(c Change) bool { return c.Effect == Hashed }) {
		return changes
	}
	old, now := compact(nodeOf(before.Root.At("spec.kubelet").Data())), compact(nodeOf(after.Root.At("spec.kubelet").Data()))
	if old == now {
		return nil
	}
	return []Change{{Object: idOf(after).String(), Field: "spec.kubelet", Effect: Hashed, Before: old, After: now}}
}
