package lint

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// fixedValues covers the labels that have a fixed list of values.
func fixedValues() Rule {
	return Rule{
		Name: "fixed_values", Code: finding.UnknownLabelValue, Grade: Certain,
		Source: "core:pkg/apis/v1/nodeclaim_validation.go, aws:pkg/providers/instancetype/types.go",
		Run:    checkFixedValues,
	}
}

// valuesOf returns all that a label can be, or nothing if there is no such list.
func (p *Pass) valuesOf(key string) []string {
	if key == requirement.CapacityType && p.Release.Before(release.ReservedCapacity) {
		return []string{"on-demand", "spot"}
	}
	return requirement.FixedValues(key)
}

func checkFixedValues(p *Pass) {
	for _, pool := range p.Pools {
		// Other providers add values of their own.
		if karpenter.IsForeign(pool.Object) && !pool.isAutoMode() || pool.isDead {
			continue
		}
		for _, term := range pool.Terms {
			if !p.checkFixedTerm(pool.Object, term, launchesNothing) {
				pool.isDead = true
			}
		}
	}
	for _, overlay := range p.ofKind(karpenter.NodeOverlay) {
		for _, term := range p.termsAt(overlay, "spec.requirements") {
			p.checkFixedTerm(overlay, term, "The NodeOverlay will apply to no instance type.")
		}
	}
}

func (p *Pass) checkFixedTerm(o *manifest.Object, term Term, effect string) (usable bool) {
	known := p.valuesOf(term.Key)
	if known == nil || !term.lists() {
		return true
	}
	var unknown []string
	for _, value := range term.Values {
		if !slices.Contains(known, value) {
			unknown = append(unknown, strconv.Quote(value))
		}
	}
	if len(unknown) == 0 {
		return true
	}
	grade := Certain
	switch valid := len(term.Values) - len(unknown); {
	case term.Operator == requirement.NotIn:
		grade, effect = Likely, "That excludes nothing."
	case valid > 0 && valid >= term.MinValues:
		grade, effect = Likely, "Karpenter will use only the other values."
	case valid > 0:
		effect = fmt.Sprintf("That leaves fewer values than minValues, %d. %s", term.MinValues, effect)
	}
	fix := "Write " + finding.Series(known, "or") + "."
	if term.Key == requirement.CapacityType && slices.Contains(term.Values, "reserved") && p.Release.Before(release.ReservedCapacity) {
		fix += " reserved needs Karpenter " + release.ReservedCapacity + "."
	}
	p.ReportAs(grade, o, term.Path, fmt.Sprintf("No node has %s: %s. %s", term.Key, inBrief(unknown), effect), fix)
	return grade != Certain
}
