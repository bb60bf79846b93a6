package lint

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// labelKeys finds a requirement that was meant for a well-known label. Karpenter takes any other key for a custom label.
func labelKeys() Rule {
	return Rule{
		Name: "label_keys", Code: finding.UnknownLabelKey, Grade: Likely,
		Source: "core:pkg/controllers/provisioning/scheduling/nodeclaimtemplate.go",
		Run:    checkLabelKeys,
	}
}

func checkLabelKeys(p *Pass) {
	for _, pool := range p.AWSPools {
		for _, term := range pool.Terms {
			// A NodePool may set a label of its own to the same values, for pods that select it.
			if meant := keyMeant(term.Key); meant != "" && !term.IsLabel && len(pool.termsOn(meant)) == 0 {
				p.Report(pool.Object, term.Path,
					fmt.Sprintf("%s is not a well-known label of this provider. Karpenter will take it for a custom one, "+
						"and it will not restrict which instances are launched.", term.Key),
					"Did you mean "+meant+"?")
			}
		}
	}
}

// keyMeant returns the well-known label that a key in a domain of Kubernetes, Karpenter or EKS Auto Mode resembles, or "".
func keyMeant(key string) string {
	domain, name, _ := strings.Cut(key, "/")
	isOfficial := strings.HasPrefix(domain, "karpenter.") || strings.HasSuffix(domain, "kubernetes.io") || strings.HasSuffix(domain, "k8s.aws")
	if requirement.IsWellKnown(key) || domain == "node-role.kubernetes.io" || domain == "node-restriction.kubernetes.io" {
		return ""
	}
	if own := "karpenter.k8s.aws/" + name; instance.Describes(own) && (isOfficial || domain == "eks.amazonaws.com") {
		return own
	}
	known := []string{
		requirement.Arch, requirement.OS, requirement.InstanceType, requirement.Zone, requirement.ZoneID, requirement.CapacityType,
	}
	for _, candidate := range known {
		if _, itsName, _ := strings.Cut(candidate, "/"); isOfficial && (name == itsName || name == itsName+"s") {
			return candidate
		}
	}
	for _, candidate := range known {
		const slip = 2
		if levenshtein.ComputeDistance(key, candidate) <= slip && candidate != requirement.OS {
			return candidate
		}
	}
	return ""
}
