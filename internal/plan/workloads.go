package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkWorkloads names the workloads that fit no NodePool once the change is applied.
func (p *planner) checkWorkloads(start *state, end objectSet) {
	if p.pair.head.Unread.Failed() || len(p.pair.unbuilt) > 0 {
		return // a NodePool that seems to be gone may only be broken
	}
	placeholders := manifest.Placeholders{Extra: p.options.Placeholders}
	before := fit.Side{Release: p.from, Pools: fit.Pools(start.objects.sorted(), placeholders), Workloads: p.pair.base.Workloads}
	after := fit.Side{
		Release: p.to, Pools: fit.Pools(p.remaining(start, end).sorted(), placeholders), Workloads: p.pair.head.Workloads,
		IsPartial: p.mayLackNodePools,
	}
	switch m := p.request.Manifests; {
	case p.base == nil:
		before.Workloads = after.Workloads
	case len(m.Clusters) == 0:
		// The change removes the last of Karpenter's objects, and with them the cluster that these would belong to.
		after.Workloads = slices.DeleteFunc(slices.Clone(m.workloads), func(w fit.Workload) bool {
			return !slices.ContainsFunc(before.Workloads, func(old fit.Workload) bool { return old.App == w.App })
		})
	}
	live := p.livePods(placeholders, slices.Concat(before.Workloads, after.Workloads))
	before.Workloads, after.Workloads = slices.Concat(before.Workloads, live), slices.Concat(after.Workloads, live)
	for _, s := range fit.Strands(&before, after) {
		switch {
		case s.IsOld && s.Severity == finding.Info:
			continue
		case s.IsOld && p.options.Strict && p.base != nil:
			s.Severity = finding.Info
		}
		p.findings.Add(s.Finding)
	}
}

// remaining adds the objects that the change does not delete: live ones that no manifest held, and those of an app that leaves them behind.
func (p *planner) remaining(start *state, end objectSet) objectSet {
	all := objectSet{}
	for i, o := range start.objects {
		if start.written[i] == nil {
			all[i] = o
		}
	}
	for _, app := range p.pair.base.Apps {
		if app.KeepsObjects && !slices.Contains(appNames(p.pair.head), app.Key()) {
			maps.Copy(all, objectSetOf(app.Objects))
		}
	}
	maps.Copy(all, end)
	return all
}

// livePods returns one pod of each workload in the export. It leaves out those on nodes that are known not to be Karpenter's,
// and those that the manifests describe, since the change may edit them too.
func (p *planner) livePods(placeholders manifest.Placeholders, written []fit.Workload) []fit.Workload {
	if p.request.Live == nil {
		return nil
	}
	isOtherNode := map[string]bool{}
	for _, o := range p.request.Live.Objects {
		if text, _ := o.YAML(); o.Root == nil && (strings.Contains(text, "kind: Node") || strings.Contains(text, `"Node"`)) {
			o = new(*o).Parsed()
		}
		for _, root := range append(slices.Clip(o.Root.Get("items").Items()), o.Root) {
			if node := manifest.New(root); node.Kind() == "Node" {
				isOtherNode[node.Name()] = machine{node: node}.pool().name == ""
			}
		}
	}
	var pods []fit.Workload
	seen := map[finding.Resource]bool{}
	for _, w := range fit.WorkloadsOf(p.request.Live.Objects, placeholders) {
		owner := ownerOf(w.Object)
		isWritten := func(other fit.Workload) bool {
			if fit.IsValues(other.Object) {
				return other.SelectsAs(w.Pod)
			}
			// A CronJob or an operator adds to the name.
			isNamed := owner.Name == other.Object.Name() || owner.Kind != other.Object.Kind() && strings.Contains(owner.Name, other.Object.Name())
			return isNamed && (other.Object.Namespace() == "" || other.Object.Namespace() == owner.Namespace)
		}
		if node := w.Object.Root.At("spec.nodeName").Text(); seen[owner] || isOtherNode[node] || strings.HasPrefix(node, "fargate-") {
			continue
		}
		if seen[owner] = true; !slices.ContainsFunc(written, isWritten) {
			w.App, w.Owner = p.request.Live.Path, owner
			pods = append(pods, w)
		}
	}
	return pods
}

// ownerOf returns the workload that made a pod, or else the object itself.
func ownerOf(o *manifest.Object) finding.Resource {
	reference := o.Root.At("metadata.ownerReferences.0")
	if o.Kind() != "Pod" || reference == nil {
		return o.Resource()
	}
	owner := finding.Resource{
		APIVersion: reference.Get("apiVersion").Text(), Kind: reference.Get("kind").Text(), Name: reference.Get("name").Text(),
		Namespace: o.Namespace(),
	}
	hash := o.Root.Get("metadata", "labels", "pod-template-hash").Text()
	if name, ok := strings.CutSuffix(owner.Name, "-"+hash); ok && owner.Kind == "ReplicaSet" {
		owner.Kind, owner.Name = "Deployment", name
	}
	return owner
}
