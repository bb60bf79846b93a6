package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// openKubelet finds what the older CRDs admitted, and the controller rejects since it validates the kubelet block itself.
func openKubelet() Rule {
	return Rule{
		Name: "open_kubelet", Code: finding.KubeletRejected, Grade: Certain, Releases: ">=" + release.OpenKubelet,
		Source: "aws:pkg/apis/v1/kubeletconfiguration_validation.go, pkg/controllers/nodeclass/validation.go at v1.15.3",
		Run:    checkOpenKubelet,
	}
}

func checkOpenKubelet(p *Pass) {
	effect := fmt.Sprintf(" Karpenter %s rejects that, and launches no node for the EC2NodeClass.", release.OpenKubelet)
	if p.Release.Line() != release.OpenKubelet {
		effect += fmt.Sprintf(" %s is assumed to do the same.", p.Release)
	}
	for _, class := range p.Classes {
		settings := class.Root.At(classKubelet)
		for _, key := range []string{"evictionHard", "evictionSoft"} {
			for _, signal := range settings.Get(key).Entries() {
				if strings.HasPrefix(signal.Text(), "-") && strings.ContainsAny(signal.Text(), "123456789") {
					p.Report(class.Object, at(classKubelet, key, signal.Key), fmt.Sprintf("The threshold %q is negative.", signal.Text())+effect,
						"Write a positive quantity or a percentage.")
				}
			}
		}
		servers := settings.Get("clusterDNS").Items()
		if len(servers) > 1 && (class.Family == al2 || class.Family == bottlerocket || class.isWindows()) {
			p.Report(class.Object, at(classKubelet, "clusterDNS"),
				fmt.Sprintf("clusterDNS has %d entries, and the AMI family %s takes one.", len(servers), class.Family)+effect,
				fmt.Sprintf("Keep only the first, %q. That replaces the nodes.", servers[0].Text()))
		}
		if podsPerCore := settings.Get("podsPerCore"); class.Family == bottlerocket && podsPerCore.Exists() {
			p.Report(class.Object, at(classKubelet, "podsPerCore"),
				fmt.Sprintf("podsPerCore is %s, and the AMI family Bottlerocket has no such setting.", podsPerCore.Value)+effect,
				"Remove it, and limit pods with maxPods. That replaces the nodes.")
		}
	}
}
