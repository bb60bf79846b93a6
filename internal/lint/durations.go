package lint

import (
	"fmt"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// durations finds what the Go types cannot decode. Until 1.3 the CRD's pattern is not anchored, and a grace period has no pattern.
func durations() Rule {
	return Rule{
		Name: "durations", Code: finding.InvalidDuration, Grade: Certain,
		Source: "core:pkg/apis/v1/duration.go, aws:pkg/apis/v1/ec2nodeclass.go",
		Run:    checkDurations,
	}
}

func checkDurations(p *Pass) {
	for _, pool := range p.Pools {
		for _, field := range []string{"spec.disruption.consolidateAfter", "spec.disruption.expireAfter", poolSpec + ".expireAfter"} {
			if pool.Root.At(field).Text() == "Never" {
				continue
			}
			if length, ok := p.duration(pool.Object, at(field)); ok && strings.HasSuffix(field, "expireAfter") && length < time.Minute {
				p.ReportAs(Likely, pool.Object, at(field),
					fmt.Sprintf("expireAfter is %s. Karpenter will delete each node before it can run a pod.", pool.Root.At(field).Text()),
					"Write a node's lifetime, such as 720h, or Never.")
			}
		}
		p.duration(pool.Object, at(poolSpec, "terminationGracePeriod"))
		for i := range pool.Root.At(poolBudgets).Items() {
			p.duration(pool.Object, at(poolBudgets).item(i).key("duration"))
		}
	}
	for _, class := range p.Classes {
		const periods = classKubelet + ".evictionSoftGracePeriod"
		for _, period := range class.Root.At(periods).Entries() {
			p.duration(class.Object, at(periods, period.Key))
		}
	}
}

// duration reads a field, and reports it if it does not parse.
func (p *Pass) duration(o *manifest.Object, field path) (time.Duration, bool) {
	text, ok := p.text(o.Root.Get(field...))
	if !ok {
		return 0, false
	}
	length, err := time.ParseDuration(text)
	if err != nil {
		effect := fmt.Sprintf("The controller will fail to list any %s, and will launch no node.", o.Kind())
		if o.Kind() == karpenter.EC2NodeClass && p.Release.HasOpenKubelet() {
			effect = "Karpenter will launch no node for this EC2NodeClass."
		}
		p.Report(o, field, fmt.Sprintf("%q is not a duration that Karpenter can read. %s", text, effect),
			"Write a number with the unit h, m or s, such as 1h30m. The longest is 2562047h.")
	}
	return length, err == nil
}
