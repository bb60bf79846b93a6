package lint

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// nodeConfig reads what AL2023 is given as a NodeConfig. Karpenter passes on any YAML map as one, unchecked.
func nodeConfig() Rule {
	return Rule{
		Name: "node_config", Code: finding.UserDataIgnored, Grade: Likely,
		Source: "aws:pkg/providers/amifamily/bootstrap/nodeadm.go; awslabs/amazon-eks-ami nodeadm/api/v1alpha1",
		Run:    checkNodeConfig,
	}
}

func checkNodeConfig(p *Pass) {
	for _, class := range p.Classes {
		if class.Family != al2023 || strings.HasPrefix(strings.TrimSpace(class.userData()), "#cloud-config") {
			continue
		}
		parts, _ := class.parts() // another rule reports an archive that does not parse
		for _, part := range parts {
			if part.contentType != nodeConfigType || p.mayGainLines(part.text) || len(part.text) > userDataLimit {
				continue
			}
			if problem, fix := p.nodeConfigProblem(part.text); problem != "" {
				p.Report(class.Object, at(classUserData), problem, fix)
				break
			}
		}
	}
}

func (p *Pass) nodeConfigProblem(text string) (problem, fix string) {
	const apiVersion, effect = "node.eks.aws/v1alpha1", " nodeadm will fail on it, and the node will not join the cluster."
	var config struct {
		APIVersion string                     `json:"apiVersion"`
		Kind       string                     `json:"kind"`
		Spec       map[string]json.RawMessage `json:"spec"`
	}
	err := yaml.Unmarshal([]byte(text), &config)
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "#!") && config.Kind == "":
		return "userData is a script, but AL2023 will get it as a NodeConfig, as it does any text that reads as a YAML map or is all comments." +
			effect, "Put the script in a MIME archive, as a part with Content-Type: " + shellScript + "."
	case err != nil && p.hidesText(text), p.hidesText(config.APIVersion + config.Kind):
		return "", ""
	case err != nil:
		return "The NodeConfig in userData is not valid YAML." + effect, "Check its indentation and quotes."
	case config.APIVersion != apiVersion || config.Kind != "NodeConfig":
		return fmt.Sprintf("The NodeConfig in userData has the apiVersion %q and the kind %q.", config.APIVersion, config.Kind) + effect,
			"Write apiVersion: " + apiVersion + " and kind: NodeConfig."
	}
	// nodeadm gains fields, so only those that belong one level down are reported.
	for _, key := range []string{"config", "flags", "maxPods"} {
		if config.Spec[key] != nil {
			return fmt.Sprintf("A NodeConfig has no field spec.%s. Nodes will start without it.", key), "Move it below spec.kubelet."
		}
	}
	var kubelet map[string]json.RawMessage
	if json.Unmarshal(config.Spec["kubelet"], &kubelet) != nil {
		return "", ""
	}
	settings := release.Newest().KubeletFields()
	for _, key := range slices.Sorted(maps.Keys(kubelet)) {
		if settings[key] != "" {
			return fmt.Sprintf("A NodeConfig has no field spec.kubelet.%s. Nodes will start without it.", key), "Move it to spec.kubelet.config."
		}
	}
	return "", ""
}
