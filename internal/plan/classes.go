package plan

import (
	"cmp"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const hopLimitField = "spec.metadataOptions.httpPutResponseHopLimit"

// checkClass covers a pool whose class is missing on either side, or differs from the live one by its default.
func (d *diff) checkClass(pool *Pool, before, after *manifest.Object) {
	class := classOf(after)
	switch {
	case d.checkAutoModeClass(pool, after):
	case d.end[class] == nil && d.start.written[class] != nil:
		reason := fmt.Sprintf("%s is removed while the NodePool still refers to it, so no node can be launched.", class)
		if d.to.AtLeast(release.BetaRemoved) && !d.planner.isIncomplete() {
			// Karpenter then finds no instance type for the NodePool, which is drift.
			pool.note(Replaced, reason+" Karpenter marks the nodes as drifted, and removes those whose pods fit elsewhere.")
			pool.byLabels = false
		} else {
			pool.doubt(reason)
		}
		d.planner.findings.Add(after.Finding(finding.ClassRemoved, karpenter.ReferencePath(after),
			fmt.Sprintf("The NodePool refers to %s, which the change removes.", class),
			"Keep the EC2NodeClass until no NodePool and no node uses it."))
	case d.end[class] == nil && class.kind != "" && d.planner.isIncomplete():
		pool.doubt(fmt.Sprintf("%s may be among the manifests that could not be read, so changes to it are not seen.", class))
	case d.end[class] == nil && class.name != "":
		pool.note(Kept, fmt.Sprintf("%s/%s is not in these manifests, so changes to it are not checked.",
			cmp.Or(class.kind, "NodeClass"), class.name))
	case d.end[class] != nil && d.start.objects[classOf(before)] == nil:
		pool.doubt(fmt.Sprintf("%s was not in the manifests before, so there is nothing to compare it with.", class))
	}
	for _, c := range pool.Changes {
		if live := d.planner.live.objects[classOf(before)]; c.Field == hopLimitField && live != nil {
			d.planner.findings.Add(live.Finding(finding.LiveHopLimit, c.Field,
				fmt.Sprintf("The live hop limit is %s, and the manifests give %s.", c.Before, c.After),
				fmt.Sprintf("To keep the nodes, write httpPutResponseHopLimit: %s in the EC2NodeClass.", c.Before)))
		}
	}
}

// checkHopLimit gives a finding of its own to the one change of a class that breaks pods without a word from Karpenter.
func (d *diff) checkHopLimit(class *manifest.Object, changes []Change) {
	for _, c := range changes {
		if cutsOffPods(c) {
			d.planner.findings.Add(class.Finding(finding.HopLimitLowered, c.Field,
				fmt.Sprintf("httpPutResponseHopLimit falls from %s to 1. On the new nodes, pods without host networking lose the instance "+
					"metadata service, and with it the node role's credentials and the region.", c.Before),
				fmt.Sprintf("Write httpPutResponseHopLimit: %s in metadataOptions, unless every such pod uses IRSA or Pod Identity.", c.Before)))
		}
	}
}

// checkUnusedClasses covers the classes that no known pool uses, since pools are often kept in another app.
func (d *diff) checkUnusedClasses(all objectSet) {
	used := map[id]bool{}
	for _, pools := range []objectSet{d.start.objects, d.end} {
		for _, o := range pools {
			if karpenter.IsNodePool(o) {
				used[classOf(o)] = true
			}
		}
	}
	for i, o := range all {
		switch before, after := d.start.objects[i], d.end[i]; {
		case !karpenter.IsNodeClass(o) || used[i] || before == nil || d.start.unknown[i]:
		case after != nil:
			d.reportClassChange(before, after)
		case d.start.written[i] != nil && !karpenter.IsAlpha(o):
			d.planner.findings.Add(before.Finding(finding.ClassRemoved, "",
				"The change removes the EC2NodeClass, which a NodePool in other manifests may refer to.",
				"Keep the EC2NodeClass until no NodePool and no node uses it."))
		}
	}
}

func (d *diff) reportClassChange(before, after *manifest.Object) {
	changes := compare(idOf(after), nil, d.classView(before), d.classView(after))
	changes = append(changes, d.classKubeletChanges(before, after)...)
	d.fleetOf(nil, before).decide(changes)
	d.settleImages(nil, before, after, changes)
	changes = append(changes, d.kubernetesChanges(nil, after)...)
	d.checkUpdate(after, changes)
	d.checkHopLimit(after, changes)
	for _, c := range changes {
		d.reportForOtherPools(after, c)
	}
}

// reportForOtherPools reports a change to a class whose NodePools are not known, unless it keeps their nodes.
func (d *diff) reportForOtherPools(class *manifest.Object, c Change) {
	o, reason := d.outcomeOf(c)
	if o == Kept || c.Effect == Immutable {
		return
	}
	f := class.Finding(finding.ClassDrifts, c.Field,
		reason+" That holds for every NodePool that uses it, and none is in these manifests.",
		"Give --live an export of the NodePools, or name their manifests too.")
	if o == Uncertain {
		f.Impact = finding.None
	}
	d.planner.findings.Add(f)
}
