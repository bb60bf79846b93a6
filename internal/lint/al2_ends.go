package lint

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// al2Ends needs the cluster's Kubernetes version.
func al2Ends() Rule {
	return Rule{
		Name: "al2_ends", Code: finding.AL2Ends, Grade: Certain,
		Source: "aws:pkg/providers/amifamily/ami.go",
		Run:    checkAl2Ends,
	}
}

func checkAl2Ends(p *Pass) {
	effect := "Karpenter cannot launch nodes for this EC2NodeClass."
	if p.Release.Before(release.AL2Refused) {
		effect = keepsOldImages
	}
	for _, class := range p.Classes {
		if ami.MinorOf(p.options.KubeVersion) >= ami.NoAL2 && ami.ParseAlias(class.Root.At(amiTerms+".0.alias").Text()).Family == ami.AL2 {
			p.ReportAs(p.kubernetesGrade(), class.Object, at(amiTerms),
				fmt.Sprintf("There are no AL2 AMIs for Kubernetes %s or later, and the cluster has %s. %s", ami.NoAL2, p.options.KubeVersion, effect),
				"Switch to the alias al2023 or bottlerocket.")
		}
	}
}
