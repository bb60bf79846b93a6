package convert

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// preferExisting lets a NodePool or EC2NodeClass that is already in the input win over one just converted from a generation.
// That is the way out for an object that cannot be converted, so the loser's errors go with it.
func (s *objectSet) preferExisting(from karpenter.Generation) {
	isWritten := func(e *Edit) bool { return karpenter.GenerationOf(e.input) > from }
	written := map[string]nameIndex{
		karpenter.NodePool:     s.indexByName(func(e *Edit) bool { return isWritten(e) && e.Kind() == karpenter.NodePool }),
		karpenter.EC2NodeClass: s.indexByName(func(e *Edit) bool { return isWritten(e) && e.Kind() == karpenter.EC2NodeClass }),
	}
	winners := map[*manifest.Object]*Edit{}
	s.remove(func(e *Edit) bool {
		if isWritten(e) || e.legacy {
			return false
		}
		found := withName(written[e.Kind()].nearest(e, e.Name()), e.Name())
		if len(found) == 0 {
			// A provider block goes with its Provisioner, unless the winning NodePool uses it.
			pool := winners[e.input]
			unused := e.inline && pool != nil && pool.text(classRef+".name") != e.Name()
			if unused {
				e.findings = nil
			}
			return unused
		}
		winners[e.input] = found[0]
		differs := e.findings.Failed() || !sameAfterConversion(e, found[0])
		e.findings = nil
		if differs {
			found[0].reportExisting(e)
		}
		// A Provisioner has nodes of its own, but a v1beta1 NodePool is the very object that wins.
		if from == beta {
			found[0].replacedKubelet = e.kubelet
		}
		return true
	})
}

func (e *Edit) reportExisting(loser *Edit) {
	e.report(finding.ExistingWins, "",
		fmt.Sprintf("This %s is used instead of the converted %s of the same name, and the two differ.", e.Kind(),
			loser.input.Version()+" "+loser.input.Kind()),
		"Check that the difference is intended. Make later changes in this object.")
}

// sameAfterConversion compares a converted object with a written one of any generation.
// The kubelet is left out where the two keep it in different objects.
func sameAfterConversion(converted, written *Edit) bool {
	other := written.at("spec").Clone()
	if written.generation() == v1 {
		v1Boundary().up.apply(converted)
		other.Remove("kubelet")
	}
	return converted.at("spec").Equal(other)
}

// checkReplacedKubelets compares the kubelet that each winning NodePool ends up with to that of the v1beta1 NodePool that it replaces.
func (s *objectSet) checkReplacedKubelets() {
	if !slices.ContainsFunc(s.edits, func(e *Edit) bool { return e.replacedKubelet != nil }) {
		return
	}
	classGroups, withoutClass := s.groupByClass()
	for _, pool := range withoutClass {
		pool.checkReplacedKubelet(pool.kubelet)
	}
	for _, f := range classGroups {
		for _, pool := range f.pools {
			pool.checkReplacedKubelet(cmp.Or(pool.kubelet, f.class.at(classKubelet)))
		}
	}
}

func (e *Edit) checkReplacedKubelet(inEffect *manifest.Node) {
	switch {
	case e.replacedKubelet == nil || kubeletKey(inEffect) == kubeletKey(e.replacedKubelet):
	case kubeletKey(inEffect) == "":
		f := e.Finding(finding.KubeletStranded, "",
			fmt.Sprintf("The v1 NodePool at %s is used in place of this v1beta1 one, and no EC2NodeClass in this input gives it the kubelet %s. "+
				"Karpenter would replace its nodes with ones that lack these settings.", e.Place(), sortedJSON(e.replacedKubelet)),
			fmt.Sprintf("Write the block under spec.kubelet of EC2NodeClass %s in v1, or delete the v1beta1 NodePool to drop it.",
				e.text(classRef+".name")))
		e.findings.Add(f.At(cmp.Or(e.replacedKubelet.Position, f.Position)))
	default:
		e.report(finding.ExistingWins, "",
			fmt.Sprintf("This NodePool is used, and its kubelet is %s where the v1beta1 NodePool has %s.", sortedJSON(inEffect),
				sortedJSON(e.replacedKubelet)),
			"Check that the difference is intended, because it replaces the nodes. Then delete the v1beta1 NodePool.")
	}
}
