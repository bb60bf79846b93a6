package lint

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// overridden finds a kubelet setting in userData that Karpenter writes too. Its own value wins, and it always writes maxPods.
// The node still works, and upstream's examples do the same, so the grade is the lowest.
func overridden() Rule {
	return Rule{
		Name: "overridden", Code: finding.UserDataIgnored, Grade: Deliberate, Releases: ">=" + release.V1API,
		Source: "aws:pkg/providers/amifamily/resolver.go, bootstrap/nodeadm.go, bootstrap/bottlerocket.go",
		Run:    checkOverridden,
	}
}

func checkOverridden(p *Pass) {
	for _, class := range p.Classes {
		written, own := class.maxPodsInUserData(), class.Root.At(classKubelet+".maxPods")
		if number, _ := own.Int(); written == 0 || written == number || p.hides(own) {
			continue
		}
		instead := "each instance type's own limit"
		if own.Exists() {
			instead = "kubelet.maxPods, " + own.Text()
		}
		p.Report(class.Object, at(classUserData),
			fmt.Sprintf("userData sets the maximum number of pods to %d. Karpenter will override that with %s.", written, instead),
			"Set it in the EC2NodeClass's kubelet.maxPods only.")
	}
}

// maxPodsInUserData is 0 if there is none, or the userData does not parse.
func (c *Class) maxPodsInUserData() int64 {
	var document struct {
		Settings struct {
			Kubernetes struct {
				MaxPods int64 `toml:"max-pods"`
			}
		}
	}
	if c.Family == bottlerocket && toml.Unmarshal([]byte(c.userData()), &document) == nil {
		return document.Settings.Kubernetes.MaxPods
	}
	var config struct {
		Spec struct {
			Kubelet struct{ Config struct{ MaxPods int64 } }
		}
	}
	parts, _ := c.parts() // another rule reports an archive that does not parse
	for _, part := range parts {
		isRead := c.Family == al2023 && part.contentType == nodeConfigType && len(part.text) <= userDataLimit
		if isRead && yaml.Unmarshal([]byte(part.text), &config) != nil {
			return 0
		}
	}
	return config.Spec.Kubelet.Config.MaxPods
}
