package check

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
)

// checkPolicy compares the controller's IAM policies with the release that was asked about, or else with the cluster's own.
// What only the newest release needs is then a notice.
func (c *checker) checkPolicy(one cluster.Cluster, settings cluster.Settings) finding.List {
	if c.flags.Version != "" {
		settings.Release = c.target
	}
	policy, gaps := one.PolicyGaps(settings)
	findings := policy.Findings(gaps, settings.Release)
	if !settings.Release.IsZero() && settings.Release.Compare(c.target) >= 0 {
		return findings
	}
	settings.Release = c.target
	_, later := one.PolicyGaps(settings)
	later = slices.DeleteFunc(later, func(g iam.Gap) bool { return !g.IsCertain() || slices.ContainsFunc(gaps, g.Same) })
	for _, f := range policy.Findings(later, c.target).On(c.target.String()) {
		f.Fix = "Before you upgrade: " + f.Fix
		findings.Add(f.As(finding.Info))
	}
	return findings
}

// checkPoliciesAlone is for a repository that holds a controller's policies and nothing else of its cluster.
func (c *checker) checkPoliciesAlone() finding.List {
	if c.flags.Version == "" || len(c.found.Clusters) > 0 {
		return nil
	}
	var findings finding.List
	for _, access := range c.found.Access {
		policy := iam.Unite(cluster.WithExtraPolicies(access.Policies(), c.found.Access))
		findings.Add(policy.Findings(policy.Gaps(c.target, iam.Usage{}), c.target)...)
	}
	return c.flags.Policy().Apply(findings)
}
