package iam

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const rebootAction = "ec2:RebootInstances"

// Limits says in sentences where r's policy is not, or not all of, what upstream's template for r grants.
func Limits(r release.Release) []string {
	granted, source := r.TemplateActions()
	return limits(r, source, granted)
}

// limits takes the actions that the template of source grants.
func limits(r, source release.Release, granted []string) []string {
	var notes []string
	switch {
	case !r.Known():
		notes = append(notes, fmt.Sprintf("%s is newer than this build knows, so its policy is derived from that of %s. "+
			"Check upstream's upgrade guide for new permissions.", r, source))
	case source != r:
		notes = append(notes, fmt.Sprintf("The policy of %s is derived from that of %s, since upstream's template for it was not available.",
			r, source))
	}
	if missing := without(granted, allActions(statements(r, anyCluster()))); len(missing) > 0 {
		notes = append(notes, fmt.Sprintf("Upstream's template for %s also allows %s, which this policy lacks. Copy the statements from there.",
			source, strings.Join(missing, ", ")))
	}
	if r.AtLeast(release.RebootForRepair) && !slices.Contains(granted, rebootAction) {
		notes = append(notes, "With the feature gate rebootForRepair, also allow "+rebootAction+
			". The policy leaves it out, since upstream's scope for it is not known.")
	}
	return notes
}
