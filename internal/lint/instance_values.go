package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// instanceValues finds a misspelt type, family, category or size in a NodePool that other values keep working.
func instanceValues() Rule {
	return Rule{
		Name: "instance_values", Code: finding.UnknownLabelValue, Grade: Likely,
		Source: "aws:pkg/providers/instancetype/types.go",
		Run:    checkInstanceValues,
	}
}

const (
	familyForm = `([a-z]+)(-\d+tb|-m)?(\d+)[a-z0-9]*(-[a-z0-9]+)?`
	sizeForm   = `(nano|micro|small|medium|large|\d*xlarge|metal(-\d+xl)?)`
)

var (
	familyName = regexp.MustCompile(`^` + familyForm + `$`)
	typeName   = regexp.MustCompile(`^` + familyForm + `\.` + sizeForm + `$`)
	sizeName   = regexp.MustCompile(`^` + sizeForm + `$`)
	lowerWord  = regexp.MustCompile(`^[a-z]+$`)
	lowerName  = regexp.MustCompile(`^[a-z0-9.-]*$`)
	number     = regexp.MustCompile(`^\d+$`)
)

func checkInstanceValues(p *Pass) {
	for _, pool := range p.AWSPools {
		for _, term := range pool.Terms {
			if pool.isDead || !term.lists() || term.Key == requirement.Arch {
				continue
			}
			var malformed, absent []string
			for _, value := range instance.UnknownValues(requirement.New(term.Key, requirement.In, term.Values...)) {
				if !isWellFormed(term.Key, value) {
					malformed = append(malformed, value)
				} else if !mayExist(term.Key, value) && term.Operator == requirement.In {
					absent = append(absent, value)
				}
			}
			grade, values, effect := Likely, malformed, "Karpenter will use only the other values."
			if len(malformed) == 0 {
				grade, values = Deliberate, absent
			}
			if term.Operator == requirement.NotIn {
				effect = "That excludes nothing."
			}
			if len(values) > 0 {
				p.ReportAs(grade, pool.Object, term.Path, fmt.Sprintf("No known instance type has %s: %s. %s", term.Key, inBrief(values), effect),
					fixForValue(term.Key, values[0]))
			}
		}
	}
}

// isWellFormed reports whether a value looks like those that EC2 gives a label.
func isWellFormed(key, value string) bool {
	switch key {
	case requirement.InstanceType:
		return typeName.MatchString(value)
	case requirement.Family:
		return familyName.MatchString(value)
	case requirement.Size:
		return sizeName.MatchString(value)
	case requirement.Category:
		return lowerWord.MatchString(value)
	}
	if number.MatchString(instance.KnownValues(key)[0]) {
		return number.MatchString(value)
	}
	return lowerName.MatchString(value)
}

// mayExist reports whether a value that the table lacks may be newer than it, or offered only in other regions.
// The table has all of the general-purpose families' past generations, and all sizes of some other families that AWS has superseded.
func mayExist(key, value string) bool {
	if !isWellFormed(key, value) || key != requirement.InstanceType && key != requirement.Family {
		return isWellFormed(key, value)
	}
	family, _, _ := strings.Cut(value, ".")
	if slices.Contains([]string{"g4ad", "g4dn", "g5", "g5g", "i3", "i3en", "inf1", "p4d"}, family) {
		return false
	}
	parts := familyName.FindStringSubmatch(family)
	generation, _ := strconv.Atoi(parts[3])
	lastComplete, isCovered := map[string]int{"c": 7, "m": 7, "r": 7, "t": 4}[parts[1]]
	return !isCovered || generation > lastComplete
}

func fixForValue(key, value string) string {
	for _, other := range []string{requirement.InstanceType, requirement.Family, requirement.Category, requirement.Size} {
		if other != key && slices.Contains(instance.KnownValues(other), value) {
			return fmt.Sprintf("%s is a value of %s. Use that key for it.", value, other)
		}
	}
	return didYouMean(value, instance.KnownValues(key), "Correct or remove it. Known values include "+inBrief(instance.KnownValues(key))+".")
}
