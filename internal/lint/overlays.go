package lint

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// overlays has what only a NodeOverlay can get wrong. The rules for labels check its requirements too.
func overlays() Rule {
	return Rule{
		Name: "overlays", Code: finding.InvalidOverlay, Grade: Certain,
		Source: "core:pkg/apis/v1alpha1/nodeoverlay_validation.go",
		Run:    checkOverlays,
	}
}

func checkOverlays(p *Pass) {
	const effect = "Karpenter will not apply this NodeOverlay."
	computed := []string{
		"cpu", "memory", "ephemeral-storage", "pods", "vpc.amazonaws.com/pod-eni", "vpc.amazonaws.com/efa", "aws.amazon.com/neuron",
		"aws.amazon.com/neuroncore", "habana.ai/gaudi",
	}
	for _, overlay := range p.ofKind(karpenter.NodeOverlay) {
		for _, term := range p.termsAt(overlay, "spec.requirements") {
			if term.Operator == requirement.NotIn && len(term.Values) == 0 {
				p.Report(overlay, term.Path, fmt.Sprintf("%s has no values. %s", term.written(), effect), "List values, or remove the requirement.")
			}
		}
		for _, amount := range overlay.Root.At("spec.capacity").Entries() {
			if slices.Contains(computed, amount.Key) {
				p.Report(overlay, at("spec.capacity", amount.Key), fmt.Sprintf("Karpenter works out %s itself. %s", amount.Key, effect),
					"Remove it from capacity.")
			}
		}
	}
}
