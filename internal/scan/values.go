package scan

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// removedPrefix looks up the longest start of a dotted name that was removed.
func removedPrefix(what release.Subject, name string, target release.Release) (release.Change, bool) {
	name, _, _ = strings.Cut(name, "[")
	for ; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		if change, ok := target.Removed(what, "", name); ok {
			if strings.HasPrefix(change.New, "logConfig.") {
				change.Note = "Use " + change.New + ", with logConfig.enabled: true."
			}
			return change, true
		}
	}
	return release.Change{}, false
}

func removedValues(all []discover.Value, target release.Release) finding.List {
	var findings finding.List
	for _, v := range all {
		switch {
		case v.Name == "controller.env":
			findings.Add(removedVariables(v.Content, target)...)
		case v.Name == "controller.image" && v.Content.Is(manifest.String) && strings.Contains(v.Content.Value, "/") &&
			target.AtLeast(release.ImageRepository):
			findings.Add(finding.DeadValue.New("controller.image is a map from Karpenter "+release.ImageRepository+" on, not a string.",
				"Use controller.image.repository, tag and digest.").At(v.Node.Position))
		}
		if change, ok := removedPrefix(release.ChartValue, v.Name, target); ok && isReportedAt(v, change, target) {
			f := report(change, finding.DeadValue, v.Node.Position)
			f.Field = v.Name
			findings.Add(f)
		}
	}
	return findings
}

// isReportedAt picks the one key of a map that a removed name is reported at: its own, unless everything
// below that has a row of its own.
func isReportedAt(v discover.Value, change release.Change, target release.Release) bool {
	if v.IsParameter() {
		return true
	}
	for path, n := range v.Node.Walk() {
		below, _ := removedPrefix(release.ChartValue, strings.Join(append([]string{v.Name}, path...), "."), target)
		if len(n.Children) == 0 && below.Old == v.Name {
			return change.Old == v.Name
		}
	}
	return false
}
