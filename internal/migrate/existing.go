package migrate

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// yieldToExisting lets a NodePool or class that is already in the input win over one just converted from a generation.
// That is the way out for an object that cannot be converted, so the loser's errors go with it.
func (s *set) yieldToExisting(from generation) {
	isWritten := func(e *Edit) bool { return generationOf(e.input) > from }
	written := map[string]directory{
		NodePool:     s.directory(func(e *Edit) bool { return isWritten(e) && e.Kind() == NodePool }),
		EC2NodeClass: s.directory(func(e *Edit) bool { return isWritten(e) && e.Kind() == EC2NodeClass }),
	}
	winners := map[*manifest.Object]*Edit{}
	s.remove(func(e *Edit) bool {
		if isWritten(e) || e.legacy {
			return false
		}
		found := slices.DeleteFunc(slices.Clone(written[e.Kind()].nearest(e, e.Name())), func(w *Edit) bool { return w.Name() != e.Name() })
		if len(found) == 0 {
			// A provider block goes with its Provisioner, unless the winning pool uses it.
			pool := winners[e.input]
			unused := e.inline && pool != nil && pool.text(classRef+".name") != e.Name()
			if unused {
				e.findings = nil
			}
			return unused
		}
		winners[e.input] = found[0]
		differs := e.findings.Failed() || !sameAfterConversion(e, found[0])
		if e.findings = nil; differs {
			found[0].reportExisting(e)
		}
		return true
	})
}

func (e *Edit) reportExisting(loser *Edit) {
	e.report(finding.ExistingWins, "", fmt.Sprintf("This %s is used, and differs from the one that the %s would give.", e.Kind(), loser.input.Version()+" "+loser.input.Kind()),
		"Check that the difference is meant. Later changes belong in this object.")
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
