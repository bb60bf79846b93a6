package lint

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/budget"
)

// schedules parses each budget's schedule. The CRD's pattern admits more than the parser does.
func schedules() Rule {
	return Rule{
		Name: "schedules", Code: finding.InvalidSchedule, Grade: Certain,
		Source: "core:pkg/apis/v1/nodepool.go",
		Run:    checkSchedules,
	}
}

func checkSchedules(p *Pass) {
	for _, pool := range p.Pools {
		for i, b := range p.budgets(pool) {
			field, schedule := at(poolBudgets).item(i).key("schedule"), b.Node.Get("schedule").Text()
			if b.Err != nil {
				p.Report(pool.Object, field,
					fmt.Sprintf("The schedule %q does not parse: %v. Karpenter will disrupt no node of this NodePool, for any reason.", schedule, b.Err),
					"Write five cron fields in UTC, with no time zone and with weekdays from 0 (Sunday) to 6.")
			} else if b.NeverFires() {
				p.ReportAs(Likely, pool.Object, field,
					fmt.Sprintf("The schedule %q names a date that never occurs. Karpenter will treat the budget as always active.", schedule),
					"Correct the day of the month.")
			}
		}
	}
}

func (p *Pass) budgets(pool *Pool) budget.List {
	return budget.Read(pool.Root.At(poolBudgets), p.placeholders)
}

// paces returns what a NodePool's own budgets allow for each reason for which it evicts pods.
func (p *Pass) paces(pool *Pool) map[budget.Reason]budget.Pace {
	list := p.budgets(pool)
	if _, broken := list.Broken(); broken || !pool.Root.At(poolBudgets).Exists() {
		return nil
	}
	paces := map[budget.Reason]budget.Pace{budget.Drifted: list.Pace(budget.Drifted)}
	disruption := pool.Root.At("spec.disruption")
	policy, delay := disruption.Get("consolidationPolicy"), disruption.Get("consolidateAfter")
	if policy.Text() != "WhenEmpty" && delay.Text() != "Never" && !p.hides(policy) && !p.hides(delay) &&
		!pool.Root.At("spec.replicas").Exists() {
		paces[budget.Underutilized] = list.Pace(budget.Underutilized)
	}
	return paces
}
