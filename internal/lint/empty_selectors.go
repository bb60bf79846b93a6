package lint

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// emptySelectors finds the terms that used to match everything.
func emptySelectors() Rule {
	return Rule{
		Name: "empty_selectors", Code: finding.EmptySelector, Grade: Certain, Releases: release.EmptyTagsMatchNothingIn,
		Source: "aws:pkg/providers/subnet/subnet.go, securitygroup/securitygroup.go, amifamily/ami.go at v1.15.3",
		Run:    checkEmptySelectors,
	}
}

func checkEmptySelectors(p *Pass) {
	for _, class := range p.Classes {
		for _, t := range karpenter.EmptyTerms(class.Object) {
			grade, effect := Likely, "Nodes that rely on it may drift."
			if t.Alone {
				grade, effect = Certain, "No other term selects one, so no node can be launched."
			}
			p.ReportAs(grade, class.Object, at(t.Path),
				fmt.Sprintf("The term has only tags: {}. That used to match every %s, and on Karpenter %s matches none. %s", t.Noun, p.Release, effect),
				"Select by a tag or by id.")
		}
	}
}
