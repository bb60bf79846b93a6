package lint

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/budget"
)

// budgetGaps finds the hours and reasons with no limit. Empty nodes are left out, since removing them evicts no pod.
func budgetGaps() Rule {
	return Rule{
		Name: "budget_gaps", Code: finding.BudgetGap, Grade: Likely,
		Source: "core:pkg/apis/v1/nodepool.go",
		Run:    checkBudgetGaps,
	}
}

func checkBudgetGaps(p *Pass) {
	for _, pool := range p.Pools {
		paces := p.paces(pool)
		var open []string
		when := ""
		for _, reason := range budget.Reasons() {
			if pace := paces[reason]; pace.Uncovered {
				open = append(open, string(reason))
				if pace.Example != "" && when == "" {
					when = " at some times, such as " + pace.Example
				}
			}
		}
		if len(open) > 0 {
			p.Report(pool.Object, at(poolBudgets),
				fmt.Sprintf("No budget limits %s nodes%s. The list replaces the default of 10%%, so Karpenter may disrupt them all at once.",
					finding.Series(open, "or"), when),
				`Add a budget with no schedule and no reasons, such as nodes: 10%. To forbid disruption at some hours, schedule nodes: "0" for them.`)
		}
	}
}
