package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// gates finds the objects that need a feature gate which is known to be off.
func gates() Rule {
	return Rule{
		Name: "gates", Code: finding.GateOff, Grade: Certain, Releases: ">=" + release.ReservedCapacity,
		Source: "core:pkg/controllers/controllers.go, aws:pkg/controllers/nodeclass/capacityreservation.go",
		Run:    checkGates,
	}
}

func checkGates(p *Pass) {
	known := p.Setup.Gates()
	report := func(gate string, grade Grade, o *manifest.Object, field, what, effect string) {
		if on, isKnown := known[gate]; isKnown && !on {
			p.ReportAs(grade, o, at(field), fmt.Sprintf("%s needs the feature gate %s, which is off. %s", what, gate, effect),
				fmt.Sprintf("Set settings.featureGates.%s: true in the chart's values.", strings.ToLower(gate[:1])+gate[1:]))
		}
	}
	for _, pool := range p.AWSPools {
		if pool.Root.At("spec.replicas").Exists() {
			report("StaticCapacity", Certain, pool.Object, "spec.replicas", "replicas", "The NodePool will be Ready, and get no node.")
		}
	}
	for _, class := range p.Classes {
		if class.Root.At(reservationTerms).Empty() {
			continue
		}
		grade, effect := Likely, "Karpenter will not use the reservations."
		for _, pool := range class.Pools {
			if _, needs := pool.needsReservation(); needs {
				grade, effect = Certain, "Karpenter will launch no node for a NodePool that allows only reserved capacity."
			}
		}
		report("ReservedCapacity", grade, class.Object, reservationTerms, "capacityReservationSelectorTerms", effect)
	}
	for _, overlay := range p.ofKind(karpenter.NodeOverlay) {
		report("NodeOverlay", Certain, overlay, "kind", "A NodeOverlay", "Karpenter will ignore it.")
	}
	// Another autoscaler may be what reads it.
	for _, buffer := range p.ofKind(karpenter.CapacityBuffer) {
		report("CapacityBuffer", Likely, buffer, "kind", "A CapacityBuffer", "Karpenter will ignore it.")
	}
}
