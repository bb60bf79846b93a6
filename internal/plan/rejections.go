package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// gradeRejections makes an error of each warning that an EC2NodeClass will launch no node, unless the base has that fault already.
func (p *planner) gradeRejections(start *state, end objectSet) {
	for i, f := range p.findings {
		isThis := func(other finding.Finding) bool {
			return other.Code == f.Code && other.Resource.Name == f.Resource.Name && other.Field == f.Field
		}
		if f.Severity == finding.Warning && stopsLaunches(f, end) && (p.base == nil || !slices.ContainsFunc(start.findings, isThis)) {
			p.findings[i] = f.As(finding.Error)
		}
	}
}

func stopsLaunches(f finding.Finding, end objectSet) bool {
	class := end[id{karpenter.EC2NodeClass, f.Resource.Name}]
	if f.Code != finding.EmptySelector || class == nil {
		return f.Code.IsCertain()
	}
	return slices.ContainsFunc(convert.EmptyTerms(class), func(t convert.EmptyTerm) bool {
		return t.Alone && class.Finding(f.Code, t.Path, "", "").Field == f.Field
	})
}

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
		for _, t := range convert.EmptyTerms(class) {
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
	for _, t := range convert.EmptyTerms(class) {
		if before, after := d.from.EmptyTagsMatchNothing(), d.to.EmptyTagsMatchNothing(); before != after {
			changes = append(changes, Change{
				Object: idOf(class).String(), Field: t.Field, Effect: Depends,
				Before: "tags: {} matching " + matched(t, before), After: "tags: {} matching " + matched(t, after),
			})
		}
	}
	return changes
}

func matched(t convert.EmptyTerm, nothing bool) string {
	if nothing {
		return "no " + t.Noun
	}
	return "every " + t.Noun
}
