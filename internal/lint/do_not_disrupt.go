package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// doNotDisrupt finds the annotation where Karpenter does not read it. It reads it on pods and nodes.
func doNotDisrupt() Rule {
	return Rule{
		Name: "do_not_disrupt", Code: finding.MisplacedSetting, Grade: Likely, Releases: ">=" + release.V1API,
		Source: "core:pkg/controllers/state/statenode.go",
		Run:    checkDoNotDisrupt,
	}
}

func checkDoNotDisrupt(p *Pass) {
	const key, effect = "karpenter.sh/do-not-disrupt", " Karpenter will still disrupt the nodes."
	for _, pool := range p.Pools {
		own, forNodes := at("metadata.annotations", key), at("spec.template.metadata.annotations", key)
		value, isSet := p.text(pool.Root.Get(forNodes...))
		switch {
		case isSet && value != "true" && !strings.EqualFold(value, "false"):
			p.Report(pool.Object, forNodes, fmt.Sprintf(`On a node, %s counts only as "true", and it is %q.`, key, value)+effect,
				`Write "true". That replaces the nodes.`)
		case !pool.Root.Get(forNodes...).Exists() && pool.Root.Get(own...).Text() == "true":
			p.Report(pool.Object, own, key+" has no effect on the NodePool itself."+effect,
				`Add a disruption budget of nodes: "0", or move it to spec.template.metadata.annotations, which replaces the nodes.`)
		}
	}
}
