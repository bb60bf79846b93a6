package release

import (
	"regexp"

	"github.com/Masterminds/semver/v3"
)

// pessimistic matches Terraform's ~> with two numbers, which lets the second one rise.
var pessimistic = regexp.MustCompile(`~>\s*v?(\d+(?:\.\d+)?)\s*(,|$)`)

// BlueprintsChart returns the chart version that the Terraform module aws-ia/eks-blueprints-addons installs by default, from
// main.tf at its tags. Modules are not locked, so a constraint means the newest that meets it. It is "" if none is known to.
func BlueprintsChart(moduleConstraint string) string {
	if moduleConstraint == "" {
		moduleConstraint = "*"
	}
	constraint, err := semver.NewConstraint(pessimistic.ReplaceAllString(moduleConstraint, "^$1$2"))
	if err != nil {
		return ""
	}
	const lastMinor, lastPatch = 24, 9
	defaults := []struct {
		minor, patch int
		chart        string
	}{{16, 4, "0.37.0"}, {16, 0, "0.35.0"}, {10, 0, "0.32.1"}, {7, 2, "0.30.0"}, {5, 0, "0.29.2"}, {0, 0, "0.27.2"}}
	for minor := lastMinor; minor >= 0; minor-- {
		for patch := lastPatch; patch >= 0; patch-- {
			if constraint.Check(semver.New(1, uint64(minor), uint64(patch), "", "")) {
				return defaults[0].chart
			}
			if minor == defaults[0].minor && patch == defaults[0].patch {
				defaults = defaults[1:]
			}
		}
	}
	return ""
}
