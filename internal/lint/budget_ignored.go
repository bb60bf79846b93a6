package lint

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// budgetIgnored finds a scheduled budget that never counts. Of the active budgets the smallest wins, so a window cannot allow more.
func budgetIgnored() Rule {
	return Rule{
		Name: "budget_ignored", Code: finding.BudgetIgnored, Grade: Likely,
		Source: "core:pkg/apis/v1/nodepool.go",
		Run:    checkBudgetIgnored,
	}
}

func checkBudgetIgnored(p *Pass) {
	for _, pool := range p.Pools {
		list := p.budgets(pool)
		for i, b := range list {
			field := at(poolBudgets).item(i)
			if b.Momentary() {
				p.Report(pool.Object, field.key("duration"), "The duration is zero, so the budget is never active.", "Write how long it lasts.")
				continue
			}
			stricter, found := list.Undercutting(b)
			if !found || p.options.FreezeDrift {
				continue
			}
			grade, effect := Deliberate, "The smaller one applies, so this one has no effect."
			if stricter.Zero() {
				grade, effect = Likely, "That one is 0, so Karpenter will disrupt no node in this window either."
			}
			p.ReportAs(grade, pool.Object, field,
				fmt.Sprintf("The budget for %q allows more nodes than one that is always active. %s", b.Node.Get("schedule").Text(), effect),
				"Give the smaller budget a schedule and a duration that cover the other hours.")
		}
	}
}
