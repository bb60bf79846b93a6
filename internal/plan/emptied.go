package plan

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/lint"
)

// excuseEmptied keeps a variable that Flux empties in the base too from failing the change under strict.
func (p *planner) excuseEmptied() {
	unread := slices.Clone(p.pair.head.Unread)
	for i, f := range unread {
		if f.Code == finding.VariableEmptied && p.options.Strict && lint.Inherited(f, p.pair.base.Unread) {
			unread[i].Severity = finding.Info
		}
	}
	p.pair.head.Unread = unread
}
