package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// classMissing needs the whole cluster. One with no EC2NodeClass at all gets them from somewhere else.
func classMissing() Rule {
	return Rule{
		Name: "class_missing", Code: finding.ClassMissing, Grade: Likely,
		Source: "core:pkg/controllers/nodepool/readiness/controller.go",
		Run:    checkClassMissing,
	}
}

func checkClassMissing(p *Pass) {
	if !p.seesWholeCluster() || len(p.Classes) == 0 {
		return
	}
	names := map[string]bool{}
	var unused []string
	for _, class := range p.Classes {
		if p.hidesText(class.Name()) {
			return
		}
		if names[class.Name()] = true; len(class.Pools) == 0 {
			unused = append(unused, class.Name())
		}
	}
	// A folder of manifests may be only part of a cluster, unless it has the controller or an EC2NodeClass that was probably meant.
	grade := Deliberate
	if len(unused) > 0 || len(p.Setup.Installations)+len(p.Setup.Controllers) > 0 {
		grade = Likely
	}
	all := slices.Sorted(maps.Keys(names))
	for _, pool := range p.AWSPools {
		if name, ok := p.text(karpenter.NodeClassName(pool.Object)); ok && name != "" && !names[name] {
			p.ReportAs(grade, pool.Object, at(poolSpec, "nodeClassRef", "name"),
				fmt.Sprintf("The cluster's manifests have no EC2NodeClass %q. Unless it is applied from elsewhere, the NodePool will not be Ready.",
					name),
				"Add it, or refer to one of these: "+inBrief(all)+".")
		}
	}
}

func (p *Pass) seesWholeCluster() bool {
	if p.cluster == nil {
		return false
	}
	hidesObjects := func(f finding.Finding) bool { return f.Severity != finding.Info && f.Code != finding.UnreadableOther }
	return !slices.ContainsFunc(p.cluster.Unread, hidesObjects) &&
		!slices.ContainsFunc(p.cluster.Objects(), (*manifest.Object).IsBrokenKarpenter)
}
