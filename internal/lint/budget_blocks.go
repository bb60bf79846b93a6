package lint

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/budget"
)

// budgetBlocks finds budgets that never allow a node. A plain zero is a freeze, and schedules that cover every hour are a slip.
func budgetBlocks() Rule {
	return Rule{
		Name: "budget_blocks", Code: finding.BudgetBlocks, Grade: Likely,
		Source: "core:pkg/apis/v1/nodepool.go",
		Run:    checkBudgetBlocks,
	}
}

func checkBudgetBlocks(p *Pass) {
	for _, pool := range p.Pools {
		paces := p.paces(pool)
		var frozen, covered []string
		for _, reason := range budget.Reasons() {
			freezes := func(b budget.Budget) bool { return b.Zero() && !b.Scheduled() && b.Applies(reason) }
			switch {
			case !paces[reason].Blocked:
			case slices.ContainsFunc(p.budgets(pool), freezes):
				frozen = append(frozen, string(reason))
			default:
				covered = append(covered, string(reason))
			}
		}
		if len(covered) > 0 {
			p.Report(pool.Object, at(poolBudgets),
				fmt.Sprintf("The scheduled budgets of 0 nodes cover every hour. Karpenter will never disrupt %s nodes.", finding.Series(covered, "or")),
				"Shorten a duration. The strictest active budget wins, so another budget cannot open a window.")
		} else if len(frozen) > 0 && !p.options.FreezeDrift {
			p.ReportAs(Deliberate, pool.Object, at(poolBudgets),
				fmt.Sprintf("A budget of 0 nodes has no schedule. Karpenter will never disrupt %s nodes, whatever other budgets allow.",
					finding.Series(frozen, "or")),
				"Nothing to do if that is meant. Otherwise give it a schedule and a duration.")
		}
	}
}
