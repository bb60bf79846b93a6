package lint

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// taints treats taints and startupTaints as one list, as the controller does.
func taints() Rule {
	return Rule{
		Name: "taints", Code: finding.InvalidTaint, Grade: Certain,
		Source: "core:pkg/apis/v1/nodeclaim_validation.go",
		Run:    checkTaints,
	}
}

func checkTaints(p *Pass) {
	const effect = "The NodePool will not be Ready, and will launch no node."
	for _, pool := range p.Pools {
		seen := map[string]string{}
		for _, list := range []string{"taints", "startupTaints"} {
			for i, taint := range pool.Root.At(poolSpec).Get(list).Items() {
				field := at(poolSpec, list).item(i)
				for _, part := range []string{"key", "value"} {
					if text, ok := p.text(taint.Get(part)); ok && text != "" && len(validation.IsQualifiedName(text)) > 0 {
						p.Report(pool.Object, field.key(part), fmt.Sprintf("The taint's %s %q is not a qualified name. %s", part, text, effect), keyForm)
					}
				}
				pair := taint.Get("key").Text() + ":" + taint.Get("effect").Text()
				if first, repeated := seen[pair]; repeated && !p.hidesText(pair) {
					p.Report(pool.Object, field, fmt.Sprintf("The taint %s is already in %s. %s", pair, first, effect),
						"Keep one taint for each key and effect.")
				}
				seen[pair] = list
			}
		}
	}
}
