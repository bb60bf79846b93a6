package plan

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const hopLimitField = "spec.metadataOptions.httpPutResponseHopLimit"

// checkClass covers a pool whose class is missing on either side, or differs from the live one by its default.
func (j *judge) checkClass(pool *Pool, before, after *manifest.Object) {
	class := classOf(after)
	switch {
	case j.end[class] == nil && j.start.written[class] != nil:
		pool.doubt(fmt.Sprintf("%s is removed while the pool still refers to it, so no node can be launched.", class))
		j.findings.Add(after.Finding(finding.ClassRemoved, karpenter.ReferencePath(after), fmt.Sprintf("The pool refers to %s, which the change removes.", class),
			"Keep the class until no pool and no node uses it."))
	case j.end[class] == nil && class.name != "":
		pool.note(Kept, fmt.Sprintf("Its class %s is not in these manifests, so changes to that are not judged.", class.name))
	case j.end[class] != nil && j.start.fleet[classOf(before)] == nil:
		pool.doubt(fmt.Sprintf("%s was not in the manifests before, so there is nothing to compare it with.", class))
	}
	for _, c := range pool.Changes {
		if live := j.live.fleet[classOf(before)]; c.Field == hopLimitField && live != nil {
			j.findings.Add(live.Finding(finding.LiveHopLimit, c.Field, fmt.Sprintf("The live hop limit is %s, and the render's is %s.", c.Before, c.After),
				fmt.Sprintf("To keep the nodes, write httpPutResponseHopLimit: %s in the class.", c.Before)))
		}
	}
}

// checkUnusedClasses covers the classes that no known pool uses, since pools are often kept in another app.
func (j *judge) checkUnusedClasses(all fleet) {
	used := map[id]bool{}
	for _, pools := range []fleet{j.start.fleet, j.end} {
		for _, o := range pools {
			if karpenter.IsNodePool(o) {
				used[classOf(o)] = true
			}
		}
	}
	for i, o := range all {
		switch before, after := j.start.fleet[i], j.end[i]; {
		case !karpenter.IsNodeClass(o) || used[i] || before == nil || j.start.unknown[i]:
		case after != nil:
			j.reportClassChange(before, after)
		case j.start.written[i] != nil && !karpenter.IsAlpha(o):
			j.findings.Add(before.Finding(finding.ClassRemoved, "", "The change removes the class, which a pool in other manifests may refer to.",
				"Keep the class until no pool and no node uses it."))
		}
	}
}

func (j *judge) reportClassChange(before, after *manifest.Object) {
	changes := compare(idOf(after), nil, j.classView(before), j.classView(after))
	changes = append(changes, j.classKubeletChanges(before, after)...)
	for _, c := range changes {
		o, reason := j.weigh(c)
		if o == Kept {
			continue
		}
		f := after.Finding(finding.ClassDrifts, c.Field, reason+" That holds for every pool that uses the class, and none is in these manifests.",
			"Give --live an export of the pools, or name their manifests too.")
		if o == Uncertain {
			f.Impact = finding.None
		}
		j.findings.Add(f)
	}
}
