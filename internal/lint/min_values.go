package lint

import (
	"fmt"
	"math"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// minValues counts the values that instance types have, as the scheduler does. They have none for a custom label.
func minValues() Rule {
	return Rule{
		Name: "min_values", Code: finding.MinValuesUnmet, Grade: Likely,
		Source: "core:pkg/cloudprovider/types.go",
		Run:    checkMinValues,
	}
}

func checkMinValues(p *Pass) {
	policy, isKnown := p.Setup.Setting("MIN_VALUES_POLICY", "settings.minValuesPolicy")
	isStrict := isKnown || p.Release.Before(release.MinValuesPolicy)
	if policy.Text == "BestEffort" && p.Release.AtLeast(release.MinValuesPolicy) {
		return
	}
	for _, pool := range p.AWSPools {
		for _, term := range pool.Terms {
			if term.MinValues == 0 || pool.isDead {
				continue
			}
			count, isExact := p.countValues(pool, term.Key)
			if count >= term.MinValues {
				continue
			}
			grade, effect := Likely, launchesNothing
			if isExact && isStrict {
				grade = Certain
			} else if !isStrict {
				effect = "Unless minValuesPolicy is BestEffort, " + effect
			}
			p.ReportAs(grade, pool.Object, term.Path.key("minValues"),
				fmt.Sprintf("minValues is %d for %s, and the number of values among the instance types that fit is %d. %s",
					term.MinValues, term.Key, count, effect),
				"Lower or remove minValues, or allow more instance types.")
		}
	}
}

// countValues returns the most values that a label can have, and whether that holds for instance types yet to come.
func (p *Pass) countValues(pool *Pool, key string) (count int, isExact bool) {
	switch {
	case key == requirement.OS || key == requirement.Region:
		return 1, true
	case !requirement.IsWellKnown(key):
		return 0, true
	case instance.Describes(key) && len(pool.newTypes()) == 0:
		return len(instance.Values(pool.types(), key)), false
	case key == requirement.CapacityType && pool.Class != nil && pool.Class.Root.At(reservationTerms).Empty():
		return 2, true
	case p.valuesOf(key) != nil:
		return len(p.valuesOf(key)), true
	}
	return math.MaxInt, false
}
