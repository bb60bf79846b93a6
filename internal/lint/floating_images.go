package lint

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
)

// floatingImages is for check and plan. A conversion that writes the alias reports it itself.
func floatingImages() Rule {
	return Rule{
		Name: "floating_images", Code: finding.FloatingImage, Grade: Deliberate,
		Source: "aws:pkg/providers/amifamily/ami.go, pkg/cloudprovider/drift.go",
		Run:    checkFloatingImages,
	}
}

func checkFloatingImages(p *Pass) {
	for _, class := range p.Classes {
		alias := ami.ParseAlias(class.Alias)
		// AL2 gets no more releases.
		if p.cluster == nil || class.Source().Version() != "v1" || alias.Version != ami.Latest || !alias.CanPin() || alias.Family == ami.AL2 {
			continue
		}
		p.Report(class.Object, at(amiTerms, "0", "alias"),
			fmt.Sprintf("The alias %s follows the newest AMI. Karpenter will replace the nodes each time one is released.", class.Alias),
			"To choose when that happens, pin a release: migrate --pin-amis --live FILE writes the one that runs now.")
	}
}
