package lint

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// imageArchitecture reads the architecture from the names of AMIs. That of an ID or a tag is not known.
func imageArchitecture() Rule {
	return Rule{
		Name: "image_architecture", Code: finding.WrongImage, Grade: Likely,
		Source: "aws:pkg/providers/amifamily/ami.go, pkg/controllers/nodeclass/validation.go",
		Run:    checkImageArchitecture,
	}
}

var (
	armImage = regexp.MustCompile(`\b(arm64|aarch64)\b`)
	x86Image = regexp.MustCompile(`\b(x86_64|amd64)\b|^amazon-eks-(gpu-)?node-1\.|/amazon-linux-2(-gpu)?/`)
)

func checkImageArchitecture(p *Pass) {
	for _, class := range p.Classes {
		arch := class.architecture()
		for _, pool := range class.Pools {
			if arch == "" || pool.isDead || len(pool.newTypes()) > 0 {
				continue
			}
			if needs := instance.Values(pool.types(), requirement.Arch); !slices.Contains(needs, arch) {
				p.Report(pool.Object, at(poolRequirements),
					fmt.Sprintf("Only %s instance types fit, and EC2NodeClass %s selects only AMIs for %s. %s", inBrief(needs), class.Name(), arch,
						launchesNothing),
					"Add a term for that architecture to amiSelectorTerms, or change the requirements.")
			}
		}
	}
}

// architecture is that of all the selected AMIs, or "".
func (c *Class) architecture() string {
	found := map[string]bool{}
	arch := ""
	for _, term := range c.Root.At(amiTerms).Items() {
		name := term.Get("name").Text() + term.Get("ssmParameter").Text()
		switch isARM, isX86 := armImage.MatchString(name), x86Image.MatchString(name); {
		case isARM == isX86:
			return ""
		case isARM:
			arch = "arm64"
		default:
			arch = "amd64"
		}
		found[arch] = true
	}
	if len(found) > 1 {
		return ""
	}
	return arch
}
