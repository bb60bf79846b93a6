package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// isAutoMode reports whether AWS runs the cluster's only controller, and nothing names a Karpenter version.
func (p *planner) isAutoMode() bool {
	return p.own.Options.Version == "" && len(p.pair.head.Pins) == 0 && karpenter.OnlyAutoMode(slices.Concat(p.objects, p.pair.base.Objects()))
}

// withoutRelease takes out of a plan the release that only stood in for Auto Mode's, or for one that is not known.
func (p *planner) withoutRelease(planned *Cluster) {
	p.findings = slices.DeleteFunc(p.findings, func(f finding.Finding) bool {
		return p.isAssumed && f.Code == finding.KubernetesRange || p.onAutoMode && f.Code == finding.BadRelease
	})
	if p.onAutoMode {
		planned.From, planned.Version, planned.AutoMode = release.Release{}, release.Release{}, true
		p.to = release.Release{}
		for i := range p.findings {
			p.findings[i].Release = ""
		}
	}
}

// validateAutoMode reports the faults that the base does not have.
func (p *planner) validateAutoMode() error {
	placeholders := manifest.Placeholders{Extra: p.options.Placeholders}
	now, err := p.request.validators.AutoModeFaults(p.objects, placeholders)
	if len(now) == 0 {
		return err
	}
	old, err := p.request.validators.AutoModeFaults(p.pair.base.Objects(), placeholders)
	for _, f := range now {
		if !slices.ContainsFunc(old, func(o finding.Finding) bool { return o.Resource == f.Resource && o.Field == f.Field }) {
			p.findings.Add(f)
		}
	}
	return err
}

// writtenSpec gives a NodePool of Auto Mode that controller's default, before Karpenter's CRD adds its own.
func writtenSpec(o *manifest.Object) *manifest.Node {
	spec := o.Root.Get("spec")
	if karpenter.IsAutoModePool(o) {
		spec = spec.Clone()
		spec.Default("template.spec.expireAfter", manifest.NewString(karpenter.AutoModeExpiry))
	}
	return spec
}

// autoModeChanges doubts what only Auto Mode's own code could decide, and adds the changes to the NodePool's NodeClass.
func (d *diff) autoModeChanges(before, after *manifest.Object, changes []Change) []Change {
	if !karpenter.IsAutoModePool(before) || !karpenter.IsAutoModePool(after) {
		return changes
	}
	for i, c := range changes {
		if c.Field == "spec.template.spec.terminationGracePeriod" && c.before.Text()+c.after.Text() == karpenter.AutoModeGracePeriod {
			changes[i].Effect, changes[i].why = Depends, "That is the default of EKS Auto Mode, which may count writing it as a change."
		}
	}
	d.planner.eachPlane(func(old, now cluster.ControlPlane) {
		if old.HasAutoMode && !now.HasAutoMode {
			changes = append(changes, Change{Object: "EKS", Field: "Auto Mode at " + now.Place(), Before: "enabled", Effect: Depends,
				why: "If that disables it, AWS deletes all of its nodes."})
		}
	})
	name := classOf(after).name
	old, now := d.autoModeClasses(name)
	switch object := "NodeClass/" + name; {
	case name != classOf(before).name || old == nil:
	case now == nil && d.planner.base != nil && autoModeClass(d.planner.pair.base.Objects(), name) != nil:
		changes = append(changes, Change{Object: object, Field: "spec", Effect: Depends, Before: withheld,
			why: "The NodePool still refers to this NodeClass, so no node can be launched."})
	case now != nil:
		changes = append(changes, d.autoModeClassChanges(name, old, now)...)
	}
	return changes
}

func (d *diff) autoModeClassChanges(name string, old, now *manifest.Node) []Change {
	var changes []Change
	spec := func(class *manifest.Node) *manifest.Node { return canonical(nodeOf(class.Get("spec").Data())) }
	for _, c := range compare(id{"NodeClass", name}, nil, spec(old), spec(now)) {
		// A live object has defaults that its manifest lacks.
		if c.after != nil || autoModeClass(d.planner.live.autoModeClasses, name) == nil {
			c.Effect, c.why = Depends, "EKS Auto Mode does not publish which changes to a NodeClass replace nodes."
			changes = append(changes, c)
		}
	}
	return changes
}

// checkUnusedAutoModeClasses covers the NodeClasses whose NodePools are built in, or kept elsewhere.
func (d *diff) checkUnusedAutoModeClasses() {
	used := map[string]bool{}
	for _, pool := range manifest.Filter(slices.Concat(d.start.objects.sorted(), d.end.sorted()), karpenter.IsAutoModePool) {
		used[classOf(pool).name] = true
	}
	for _, class := range manifest.Filter(d.planner.objects, karpenter.IsAutoModeClass) {
		old, now := d.autoModeClasses(class.Name())
		if used[class.Name()] || old == nil {
			continue
		}
		for _, c := range d.autoModeClassChanges(class.Name(), old, now) {
			d.reportForOtherPools(class, c)
		}
	}
}

// autoModeClasses returns a NodeClass as it was and as it is to be. Either is nil if that side lacks it.
func (d *diff) autoModeClasses(name string) (old, now *manifest.Node) {
	p := d.planner
	if old = autoModeClass(p.live.autoModeClasses, name); old == nil {
		old = autoModeClass(p.startSide().Objects(), name)
	}
	return old, autoModeClass(p.objects, name)
}

func autoModeClass(objects []*manifest.Object, name string) *manifest.Node {
	var found *manifest.Node
	for _, o := range objects {
		if karpenter.IsAutoModeClass(o) && o.Name() == name {
			found = o.Root
		}
	}
	return found
}

// checkAutoModeClass reports whether the manifests have a NodePool's NodeClass, on either side.
func (d *diff) checkAutoModeClass(pool *Pool, after *manifest.Object) bool {
	name := classOf(after).name
	old, now := d.autoModeClasses(name)
	switch {
	case !karpenter.IsAutoModePool(after):
		return false
	case old == nil && now != nil:
		pool.doubt(fmt.Sprintf("NodeClass/%s was not in the manifests before, so there is nothing to compare it with.", name))
	}
	return now != nil || autoModeClass(d.planner.pair.base.Objects(), name) != nil
}

// refusedByAutoMode gives the verdict on a NodePool that is past Auto Mode's limits, and reports whether it is.
func (d *diff) refusedByAutoMode(pool *Pool) bool {
	for _, f := range d.planner.findings {
		if f.Code == finding.AutoModeLimit && f.Resource.Name == pool.Name && d.planner.refuses(f) {
			pool.note(Refused, f.Message)
		}
	}
	return pool.Refused
}

// isAutoModeLabel reports whether Auto Mode sets a label on its nodes itself.
func (f fleet) isAutoModeLabel(key string) bool {
	return f.isAutoMode && strings.HasPrefix(key, karpenter.AutoModeGroup+"/")
}
