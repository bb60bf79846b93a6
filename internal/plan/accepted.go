package plan

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// ignores reports whether an entry of the repository's ignore accepts a finding.
func (p *planner) ignores(f finding.Finding) bool {
	return p.request.Manifests.ignores.Accepts(f)
}

// isDroppedField finds an accepted error that leaves the stored object known: the API server drops the field.
func (p *planner) isDroppedField(f finding.Finding) bool {
	return (f.Code == finding.UnknownField || f.Code == finding.OldField) && p.ignores(f)
}

// sift takes out of a plan the findings that the repository ignores, and adds those on the entries.
func (r Request) sift(plan *Plan) {
	ignores := r.Manifests.ignores
	if len(r.Only) > 0 {
		ignores = ignores.Narrowed()
	}
	// check also looks at other releases and at every file, so only it can tell that an entry for a code of both is unused.
	sifted := ignores.Sift(plan.Findings, finding.Code.IsOnlyPlans)
	flags, _ := config.Resolve(r.Layers.Overrides) // each cluster reports what is wrong with them
	plan.Findings, plan.Ignored = slices.Concat(sifted.Kept, flags.Policy().Apply(sifted.Unused), sifted.Added), sifted.Ignored
}
