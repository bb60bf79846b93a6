package lint

import (
	"cmp"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
)

// imageReleases needs the cluster's Kubernetes version, unless a term has one in it. al2Ends has the rest of AL2.
func imageReleases() Rule {
	return Rule{
		Name: "image_releases", Code: finding.ImageUnavailable, Grade: Certain,
		Source: "aws:pkg/providers/amifamily/ami.go, pkg/controllers/nodeclass/ami.go",
		Run:    checkImageReleases,
	}
}

const keepsOldImages = "A live EC2NodeClass keeps launching its old AMIs, and one that is new or edited launches no node."

func checkImageReleases(p *Pass) {
	minor := ami.MinorOf(p.options.KubeVersion)
	for _, class := range p.Classes {
		alias := ami.ParseAlias(class.Alias)
		if availability, why := alias.For(minor); availability == ami.Missing && (alias.Family != ami.AL2 || minor < ami.NoAL2) {
			grade := p.kubernetesGrade()
			if p.cluster == nil {
				grade = Likely
			}
			p.ReportAs(grade, class.Object, at(amiTerms, "0", "alias"),
				fmt.Sprintf("The alias %s has no AMI for Kubernetes %s. %s %s", class.Alias, minor, why, keepsOldImages),
				fmt.Sprintf("Pin a release that exists for Kubernetes %s, such as %s.", minor, ami.First(alias.Family, minor)))
		}
		p.checkNamedReleases(class)
	}
}

// checkNamedReleases finds the term into which a template has put a new Kubernetes version, beside the old release.
func (p *Pass) checkNamedReleases(class *Class) {
	for i, term := range class.Root.At(amiTerms).Items() {
		image, field := ami.ImageOfTerm(term), cmp.Or(term.Get("name"), term.Get("ssmParameter"))
		if availability, why := image.For(image.Minor); availability == ami.Missing {
			p.ReportAs(Likely, class.Object, at(amiTerms).item(i).key(field.Key),
				fmt.Sprintf("AWS has published no AMI %q. %s The term selects nothing.", field.Text(), why),
				fmt.Sprintf("Name an AMI that exists for Kubernetes %s.", image.Minor))
		}
	}
}

// kubernetesGrade is that of a finding which is certain if the cluster has the Kubernetes version.
func (p *Pass) kubernetesGrade() Grade {
	if p.cluster != nil && p.cluster.KubeVersionIsGuessed && p.cluster.KubeVersion.Value == p.options.KubeVersion {
		return Likely
	}
	return Certain
}
