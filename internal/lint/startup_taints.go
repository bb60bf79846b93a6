package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// startupTaints finds a taint that an agent removes, among those that Karpenter takes to be permanent.
func startupTaints() Rule {
	return Rule{
		Name: "startup_taints", Code: finding.MisplacedSetting, Grade: Likely,
		Source: "core:pkg/controllers/provisioning/scheduling/nodeclaim.go",
		Run:    checkStartupTaints,
	}
}

func checkStartupTaints(p *Pass) {
	for _, pool := range p.Pools {
		for i, taint := range pool.Root.At(poolSpec + ".taints").Items() {
			key := taint.Get("key").Text()
			// Cilium and the CSI drivers of EBS, EFS, FSx and S3 use the first form.
			isTemporary := strings.HasSuffix(key, "/agent-not-ready") || key == "cni.istio.io/not-ready"
			if isTemporary && taint.Get("effect").Text() != "PreferNoSchedule" {
				p.Report(pool.Object, at(poolSpec, "taints").item(i),
					fmt.Sprintf("An agent removes the taint %s when it is ready, but Karpenter takes one under taints to be permanent. "+
						"It will launch a node only for pods that tolerate it.", key),
					"Move it to startupTaints.")
			}
		}
	}
}
