package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// checkKnownStart is for the release that runs now. The safety checks report on the target.
func (p *planner) checkKnownStart() {
	if !p.from.Known() && p.from != p.to {
		p.findings.Add(finding.NewerRelease.New(
			fmt.Sprintf("%s is newer than this tool knows, so its behaviour is not known, and the plan starts from that of %s.", p.from,
				p.from.Nearest()),
			"Upgrade karpenter-render, or read that release's upgrade notes."))
	}
}

// checkKnownReleases does not call nodes kept on the word of a release that is not known. Any release
// can change a default, the hash or what else is drift. Within one, only an edit can.
func (d *diff) checkKnownReleases(pool *Pool) {
	if d.from == d.to && !slices.ContainsFunc(pool.Changes, describesNodes) {
		return
	}
	for _, r := range slices.Compact([]release.Release{d.to, d.from}) {
		if !r.Known() {
			pool.doubt(fmt.Sprintf("Karpenter %s is newer than this tool knows, so what it takes for drift is not known.", r))
		}
	}
}

// describesNodes is false for a NodePool's limits, weight and disruption settings.
func describesNodes(c Change) bool {
	return !strings.HasPrefix(c.Object, karpenter.NodePool+"/") || strings.HasPrefix(c.Field, "spec.template")
}
