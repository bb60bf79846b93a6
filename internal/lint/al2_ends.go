package lint

import (
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/finding"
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
	minor, isKnown := p.kubernetesMinor()
	for _, class := range p.Classes {
		if isKnown && minor >= 33 && strings.HasPrefix(class.Root.At(amiTerms+".0.alias").Text(), "al2@") {
			p.ReportAs(p.kubernetesGrade(), class.Object, at(amiTerms),
				fmt.Sprintf("There are no AL2 AMIs for Kubernetes 1.33 or later, and the cluster has %s. "+
					"Karpenter cannot launch nodes for this EC2NodeClass.", p.options.KubeVersion),
				"Switch to the alias al2023 or bottlerocket.")
		}
	}
}

func (p *Pass) kubernetesMinor() (uint64, bool) {
	version, err := semver.NewVersion(strings.TrimSuffix(p.options.KubeVersion, "+"))
	if err != nil {
		return 0, false
	}
	return version.Minor(), true
}
