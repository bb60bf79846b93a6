package lint

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
)

// images knows how AWS names the AMIs and SSM parameters that it publishes.
func images() Rule {
	return Rule{
		Name: "images", Code: finding.WrongImage, Grade: Certain,
		Source: "aws:pkg/providers/amifamily/al2.go, al2023.go, bottlerocket.go, windows.go, ami.go",
		Run:    checkImages,
	}
}

var (
	// An alias's version goes into an SSM path as typed, but for Bottlerocket's v.
	amazonLinuxVersion  = regexp.MustCompile(`^(latest|v\d{8})$`)
	bottlerocketVersion = regexp.MustCompile(`^v?(latest|\d+\.\d+\.\d+(-[0-9a-f]+)?)$`)

	// The groups are in the order of the families in familyOfImage.
	publishedImage = regexp.MustCompile(`^(?:` +
		`(amazon-eks-node-al2023-|/aws/service/eks/optimized-ami/[^/]+/amazon-linux-2023/)|` +
		`(amazon-eks-(?:arm64-|gpu-)?node-1\.|/aws/service/eks/optimized-ami/[^/]+/amazon-linux-2[/-])|` +
		`(bottlerocket-aws-k8s-|/aws/service/bottlerocket/)|` +
		`(Windows_Server-|/aws/service/ami-windows-latest/))`)
)

func checkImages(p *Pass) {
	for _, class := range p.Classes {
		p.checkAlias(class)
		for i, term := range class.Root.At(amiTerms).Items() {
			for _, field := range []string{"name", "ssmParameter"} {
				name := term.Get(field).Text()
				family := familyOfImage(name)
				if family == "" || class.Family == "" || class.Family == custom || family == class.Family || family == windows && class.isWindows() {
					continue
				}
				p.Report(class.Object, at(amiTerms).item(i).key(field),
					fmt.Sprintf("%q names an AMI of the family %s, and amiFamily is %s. Its nodes will get user data that they cannot read, "+
						"and will not join the cluster.", name, family, class.Family),
					fmt.Sprintf("Select an AMI for %s, or change amiFamily.", class.Family))
			}
		}
	}
}

func familyOfImage(name string) string {
	for i, match := range publishedImage.FindStringSubmatch(name) {
		if i > 0 && match != "" {
			return []string{al2023, al2, bottlerocket, windows}[i-1]
		}
	}
	return ""
}

func (p *Pass) checkAlias(class *Class) {
	const effect = "Karpenter will find no AMI, and launch no node for this EC2NodeClass."
	family, version, _ := strings.Cut(class.Alias, "@")
	field := at(amiTerms, "0", "alias")
	minor := ami.MinorOf(p.options.KubeVersion)
	switch {
	case (family == "al2" || family == "al2023") && !amazonLinuxVersion.MatchString(version):
		p.Report(class.Object, field, fmt.Sprintf("%q is not how %s releases are named. %s", version, family, effect),
			fmt.Sprintf("Write v and the release's date, as in %s@v20250915.", family))
	case family == "bottlerocket" && !bottlerocketVersion.MatchString(version):
		p.Report(class.Object, field, fmt.Sprintf("%q is not how Bottlerocket releases are named. %s", version, effect),
			"Write all three numbers, as in bottlerocket@v1.47.0.")
	case family == "windows2025" && minor != 0 && minor < 35:
		p.ReportAs(p.kubernetesGrade(), class.Object, field,
			fmt.Sprintf("Windows Server 2025 needs Kubernetes 1.35, and the cluster has %s. %s", p.options.KubeVersion, effect),
			"Use windows2022 until the cluster is upgraded.")
	}
}
