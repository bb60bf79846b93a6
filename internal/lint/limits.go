package lint

import (
	"fmt"
	"math"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// limits finds a limit that even the first node would exceed.
func limits() Rule {
	return Rule{
		Name: "limits", Code: finding.LimitTooLow, Grade: Likely,
		Source: "core:pkg/controllers/provisioning/scheduling/scheduler.go",
		Run:    checkLimits,
	}
}

func checkLimits(p *Pass) {
	for _, pool := range p.Pools {
		for _, limit := range pool.Root.At("spec.limits").Entries() {
			amount, ok := quantity(limit)
			if !ok {
				continue
			}
			field := at("spec.limits", limit.Key)
			replicas, _ := pool.Root.At("spec.replicas").Int()
			switch {
			case amount == 0 && slices.Contains([]string{"cpu", "memory", "nodes", "pods"}, limit.Key):
				pool.isFull = true
				p.ReportAs(Deliberate, pool.Object, field, fmt.Sprintf("The limit on %s is 0. %s", limit.Key, launchesNothing),
					"Nothing to do if the NodePool is parked.")
			case limit.Key == "nodes" && amount < float64(replicas):
				p.Report(pool.Object, field,
					fmt.Sprintf("The limit on nodes is %s, and replicas is %d. Karpenter will stop at the limit.", limit.Text(), replicas),
					"Raise the limit above replicas, which also leaves room to replace a node.")
			case !pool.isDead && !karpenter.IsForeign(pool.Object):
				p.checkAboveSmallest(pool, limit, amount)
			}
		}
	}
}

func (p *Pass) checkAboveSmallest(pool *Pool, limit *manifest.Node, amount float64) {
	smallest, least := "", math.Inf(1)
	for t := range pool.types() {
		has := capacity(t, limit.Key)
		if has <= amount {
			return
		}
		if has < least {
			smallest, least = t.Name, has
		}
	}
	if smallest == "" || len(pool.newTypes()) > 0 {
		return
	}
	pool.isFull = true
	grade := Likely
	if amount == 0 {
		grade = Deliberate
	}
	p.ReportAs(grade, pool.Object, at("spec.limits", limit.Key),
		fmt.Sprintf("The limit on %s is %s, and the smallest instance type that fits, %s, has more. %s", limit.Key, limit.Text(), smallest,
			launchesNothing),
		"Raise the limit, or allow smaller instance types.")
}

// capacity is what a node counts against a limit. It is 0 where the instance type does not decide that.
func capacity(t instance.Type, name string) float64 {
	// The controller's default vmMemoryOverheadPercent is 0.075.
	const usable = 0.925
	switch name {
	case "cpu":
		return float64(t.CPU())
	case "memory":
		return float64(t.MemoryMiB()) * mebibyte * usable
	case "pods", "vpc.amazonaws.com/efa":
		return 0
	}
	count, _ := t.Resource(name)
	return float64(count)
}
