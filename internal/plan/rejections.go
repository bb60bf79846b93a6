package plan

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkEmptyTerms covers the terms that the conversion says nothing of: those that match everything again after the
// move, and those that only the live export has.
func (p *planner) checkEmptyTerms(start *state, end objectSet) {
	if p.from.EmptyTagsMatchNothing() == p.to.EmptyTagsMatchNothing() {
		return
	}
	for _, class := range start.objects.sorted() {
		written := end[idOf(class)]
		if written != nil && p.to.EmptyTagsMatchNothing() || written == nil && start.written[idOf(class)] != nil {
			continue
		}
		if written != nil {
			class = written
		}
		for _, t := range karpenter.EmptyTerms(class) {
			p.findings.Add(class.Finding(finding.EmptySelector, t.Path,
				fmt.Sprintf("The term has only tags: {}. It matches %s on Karpenter %s, and %s on %s. Nodes may drift.",
					matched(t, p.from.EmptyTagsMatchNothing()), p.from, matched(t, p.to.EmptyTagsMatchNothing()), p.to),
				"Select by a tag or by id."))
		}
	}
}

// emptyTermChanges has the selectors that the move changes with no edit.
func (d *diff) emptyTermChanges(class *manifest.Object) []Change {
	if class == nil {
		return nil
	}
	var changes []Change
	for _, t := range karpenter.EmptyTerms(class) {
		if before, after := d.from.EmptyTagsMatchNothing(), d.to.EmptyTagsMatchNothing(); before != after {
			changes = append(changes, Change{
				Object: idOf(class).String(), Field: t.Field, Effect: Depends,
				Before: "tags: {} matching " + matched(t, before), After: "tags: {} matching " + matched(t, after),
			})
		}
	}
	return changes
}

func matched(t karpenter.EmptyTerm, nothing bool) string {
	if nothing {
		return "no " + t.Noun
	}
	return "every " + t.Noun
}
