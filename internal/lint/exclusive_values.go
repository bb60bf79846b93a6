package lint

import (
	"cmp"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// exclusiveValues finds two switches that the chart refuses to render together.
func exclusiveValues() Rule {
	return Rule{
		Name: "exclusive_values", Code: finding.InvalidSetting, Grade: Certain, Releases: ">=" + release.ExclusiveValues,
		Source: "aws:charts/karpenter/values.yaml at v1.15.3",
		Run:    checkExclusiveValues,
	}
}

func checkExclusiveValues(p *Pass) {
	pairs := [][2]string{
		{"settings.enableDRA", "settings.ignoreDRARequests"},
		{"settings.enableDRA", "settings.awsFeatureGates.draNVIDIAGPU"},
		{"settings.enableDRA", "settings.awsFeatureGates.draEFA"},
		{"settings.legacyNodeRepair", "settings.featureGates.terminateFirstRepair"},
	}
	for _, in := range p.Setup.Installations {
		for _, pair := range pairs {
			first, firstKnown := p.Setup.Value(in, pair[0])
			second, secondKnown := p.Setup.Value(in, pair[1])
			// The DRA values default to null, so that the chart can tell false from unset.
			isSet := second.Text() == "true" || second.Exists() && pair[0] == "settings.enableDRA"
			if firstKnown && secondKnown && first.Text() == "true" && isSet {
				p.ReportAt(Certain, cmp.Or(second.Position, in.Position), pair[1],
					fmt.Sprintf("%s is true, and %s is set too. The chart will fail to render.", pair[0], pair[1]), "Remove one of them.")
			}
		}
	}
}
