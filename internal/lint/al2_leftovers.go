package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// al2Leftovers finds scripts that configure AL2 on AL2023. nodeadm does not need them to succeed, so the node joins without the setting.
func al2Leftovers() Rule {
	return Rule{
		Name: "al2_leftovers", Code: finding.UserDataIgnored, Grade: Likely,
		Source: "awslabs/amazon-eks-ami templates/al2023/runtime, nodeadm/internal/kubelet, nodeadm/internal/containerd at v20260724",
		Run:    checkAl2Leftovers,
	}
}

type al2Leftover struct {
	name, instead string
	// unless is text that shows that the script provides for AL2023 too.
	unless string
}

func checkAl2Leftovers(p *Pass) {
	leftovers := []al2Leftover{
		{"/etc/eks/bootstrap.sh", "a NodeConfig", "nodeadm"},
		{"/etc/kubernetes/kubelet/kubelet-config.json", "a NodeConfig with spec.kubelet.config", "/etc/kubernetes/kubelet/config.json"},
		{"KUBELET_EXTRA_ARGS", "a NodeConfig with spec.kubelet.flags", "NODEADM_KUBELET_ARGS"},
		{"KUBELET_ARGS", "a NodeConfig with spec.kubelet.flags", "NODEADM_KUBELET_ARGS"},
		{"/etc/eks/containerd/containerd-config.toml", "a NodeConfig with spec.containerd.config", "/etc/containerd/config.toml"},
		{"/etc/containerd/config.d", "a NodeConfig with spec.containerd.config", "imports"},
		{"/etc/eks/max-pods-calculator.sh", "the EC2NodeClass's kubelet.maxPods", "curl"},
		{"/etc/eks/get-ecr-uri.sh", "the registry's address", "curl"},
		{"amazon-linux-extras", "dnf", "dnf"},
	}
	for _, class := range p.Classes {
		if class.Family != al2023 {
			continue
		}
		var code strings.Builder
		for line := range strings.Lines(class.userData()) {
			if !strings.HasPrefix(strings.TrimSpace(line), "#") {
				code.WriteString(line)
			}
		}
		var names, fixes []string
		for _, l := range leftovers {
			if strings.Contains(code.String(), l.name) && !strings.Contains(code.String(), l.unless) {
				names, fixes = append(names, l.name), append(fixes, l.instead)
			}
		}
		if len(names) > 0 {
			p.Report(class.Object, at(classUserData),
				fmt.Sprintf("userData uses %s, which AL2 has and AL2023 does not use. Nodes will join without the setting.",
					finding.Series(names, "and")),
				"Use "+finding.Series(slices.Compact(fixes), "and")+" instead.")
		}
	}
}
