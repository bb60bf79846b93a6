package plan

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
)

// checkPolicy says what the controller's IAM policies lack after the change. A gap that is open already is only a notice.
func (p *planner) checkPolicy() {
	policy, gaps := p.pair.head.PolicyGaps(p.pair.head.Settings(p.layers))
	before := p.pair.head
	if p.base != nil {
		before = p.pair.base
	}
	if p.findings.Add(policy.LostTrust(iam.Unite(before.Policies))...); len(gaps) == 0 {
		return
	}
	running := before.Settings(cluster.Layers{Defaults: p.layers.Defaults})
	running.Release = p.from
	_, earlier := before.PolicyGaps(running)
	var opened, old []iam.Gap
	for _, gap := range gaps {
		if slices.ContainsFunc(earlier, gap.Same) {
			old = append(old, gap)
		} else {
			opened = append(opened, gap)
		}
	}
	p.findings.Add(policy.Findings(opened, p.to)...)
	for _, f := range policy.Findings(old, p.to) {
		if f.Severity != finding.Info {
			f.Message += " That is so before this change too."
			p.findings.Add(f.As(finding.Info))
		}
	}
}
