package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// limitNames finds a limit on a resource that no node has. A name with a domain may be any device's, unless it is nearly a known one.
func limitNames() Rule {
	return Rule{
		Name: "limit_names", Code: finding.LimitIgnored, Grade: Likely,
		Source: "core:pkg/apis/v1/nodepool.go",
		Run:    checkLimitNames,
	}
}

func checkLimitNames(p *Pass) {
	known := []string{
		"cpu", "memory", "ephemeral-storage", "pods", "nodes", "nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron",
		"aws.amazon.com/neuroncore", "habana.ai/gaudi", "vpc.amazonaws.com/efa", "vpc.amazonaws.com/pod-eni",
	}
	for _, pool := range p.Pools {
		for _, limit := range pool.Root.At("spec.limits").Entries() {
			name := limit.Key
			switch {
			case slices.Contains(known, name), p.hidesText(name), limit.Kind >= manifest.Map:
			case strings.HasPrefix(name, "hugepages-"), strings.HasPrefix(name, "attachable-volumes-"):
			case strings.Contains(name, "/") && !slices.Contains(known, strings.TrimSuffix(strings.ToLower(name), "s")):
			default:
				fix := didYouMean(name, known, "Limit cpu, memory, nodes or a device such as nvidia.com/gpu.")
				if name == "gpu" {
					fix = "Did you mean nvidia.com/gpu?"
				}
				p.Report(pool.Object, at("spec.limits", name), fmt.Sprintf("No node has a resource %q, so this limit has no effect.", name), fix)
			}
		}
	}
}
