package scan

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// values has the controller's chart values. A row covers the values below it that have none.
// The renames under settings are exact; those of the log values are not, as logConfig has a switch.
func values() table {
	const logAdvice = "Use logLevel, logOutputPaths and logErrorOutputPaths."
	t := table{
		{name: "settings.aws", gone: "0.33", advice: "The chart reads nothing under settings.aws. Remove it."},
		{name: "settings.aws.clusterName", gone: "0.33", next: "settings.clusterName"},
		{name: "settings.aws.clusterEndpoint", gone: "0.33", next: "settings.clusterEndpoint"},
		{name: "settings.aws.clusterCABundle", gone: "0.33", next: "settings.clusterCABundle"},
		{name: "settings.aws.interruptionQueueName", gone: "0.33", next: "settings.interruptionQueue"},
		{name: "settings.aws.isolatedVPC", gone: "0.33", next: "settings.isolatedVPC"},
		{name: "settings.aws.vmMemoryOverheadPercent", gone: "0.33", next: "settings.vmMemoryOverheadPercent"},
		{name: "settings.aws.reservedENIs", gone: "0.33", next: "settings.reservedENIs"},
		{name: "settings.aws.assumeRoleARN", gone: "0.33", next: "settings.assumeRoleARN"},
		{name: "settings.aws.assumeRoleDuration", gone: "0.33", next: "settings.assumeRoleDuration"},
		{name: "settings.featureGates.driftEnabled", gone: "0.33", next: "settings.featureGates.drift"},
		{name: "settings.assumeRoleARN", gone: "1.0", advice: assumeRoleAdvice},
		{name: "settings.assumeRoleDuration", gone: "1.0", advice: assumeRoleAdvice},
		{name: "settings.featureGates.drift", gone: "1.0", advice: driftAdvice},

		{name: "logEncoding", gone: "0.33", next: "logConfig.logEncoding"},
		{name: "controller.logLevel", gone: "0.33", next: "logConfig.logLevel.controller"},
		{name: "webhook.logLevel", gone: "0.33", next: "logConfig.logLevel.webhook"},
		{name: "controller.outputPaths", gone: "0.33", next: "logConfig.outputPaths"},
		{name: "controller.errorOutputPaths", gone: "0.33", next: "logConfig.errorOutputPaths"},
		{name: "logConfig", gone: "1.0", advice: logAdvice},
		{name: "logConfig.logEncoding", gone: "1.0", advice: "Remove it."},
		{name: "logConfig.logLevel.global", gone: "1.0", next: "logLevel"},
		{name: "logConfig.logLevel.controller", gone: "1.0", next: "logLevel"},
		{name: "logConfig.logLevel.webhook", gone: "1.0", advice: "Remove it."},
		{name: "logConfig.outputPaths", gone: "1.0", next: "logOutputPaths"},
		{name: "logConfig.errorOutputPaths", gone: "1.0", next: "logErrorOutputPaths"},

		{name: "webhook", gone: "1.1", advice: "Remove it: there is no webhook."},
		{name: "extraObjects", gone: "0.28", advice: "Apply those objects beside the chart."},
		{name: "podSecurityContext", gone: "0.30", back: "0.34", advice: "Patch the Deployment; the value is back in 0.34."},
		{name: "controller.securityContext", gone: "0.30", back: "1.5", advice: "Patch the Deployment; a part of the value is back in 1.5."},
	}
	for _, s := range removedSettings() {
		s.name = "settings." + s.name
		t = append(t, s)
	}
	return t
}

// judgeValue judges the longest start of a dotted name that is dead.
func (t table) judgeValue(name string, target release.Release) (Dead, bool) {
	name, _, _ = strings.Cut(name, "[")
	for ; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		if dead, ok := t.judge(name, target); ok {
			if strings.HasPrefix(dead.Successor, "logConfig.") {
				dead.advice = "Use " + dead.Successor + ", with logConfig.enabled: true."
			}
			return dead, true
		}
	}
	return Dead{}, false
}

func deadValues(all []discover.Value, target release.Release) finding.List {
	var findings finding.List
	t := values()
	for _, v := range all {
		switch {
		case v.Name == "controller.env":
			findings.Add(deadVariables(v.Content, target)...)
		case v.Name == "controller.image" && v.Content.Is(manifest.String) && strings.Contains(v.Content.Value, "/") && target.AtLeast("0.26"):
			findings.Add(finding.DeadValue.New("controller.image is a map from Karpenter 0.26 on, not a string.",
				"Use controller.image.repository, tag and digest.").At(v.Node.Position))
		}
		if dead, ok := t.judgeValue(v.Name, target); ok && t.speaksFor(v, dead, target) {
			f := dead.finding(finding.DeadValue, v.Node.Position)
			f.Field = v.Name
			findings.Add(f)
		}
	}
	return findings
}

// speaksFor picks the one key of a map that a dead name is reported at: its own, unless everything
// below that has a row of its own.
func (t table) speaksFor(v discover.Value, dead Dead, target release.Release) bool {
	if v.IsParameter() {
		return true
	}
	for path, n := range v.Node.Walk() {
		below, _ := t.judgeValue(strings.Join(append([]string{v.Name}, path...), "."), target)
		if len(n.Children) == 0 && below.Name == v.Name {
			return dead.Name == v.Name
		}
	}
	return false
}
