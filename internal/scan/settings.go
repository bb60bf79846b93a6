package scan

import (
	"cmp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

const globalSettings = "karpenter-global-settings"

// removedSettings are the keys of the settings ConfigMap that became fields of objects, or nothing.
// The chart had each of them under settings.
func removedSettings() table {
	return table{
		{name: "aws.defaultInstanceProfile", gone: "0.33", advice: "Set role or instanceProfile in each EC2NodeClass."},
		{name: "aws.tags", gone: "0.33", advice: "Set tags in each EC2NodeClass."},
		{name: "aws.enableENILimitedPodDensity", gone: "0.33", advice: "Remove it. Where it was in force as false, set the kubelet's maxPods to 110."},
		{name: "aws.enablePodENI", gone: "0.33", advice: "Remove it."},
		{name: "aws.nodeNameConvention", gone: "0.28", advice: "Remove it."},
	}
}

// settings has the ConfigMap, its keys, and the controller's variables that succeeded them.
func settings() table {
	return append(table{
		{name: globalSettings, gone: "0.33", advice: "Give the settings to the controller as chart values under settings, or as variables."},
		{name: "aws.clusterName", gone: "0.33", next: "CLUSTER_NAME"},
		{name: "aws.clusterEndpoint", gone: "0.33", next: "CLUSTER_ENDPOINT"},
		{name: "aws.clusterCABundle", gone: "0.33", next: "CLUSTER_CA_BUNDLE"},
		{name: "aws.interruptionQueueName", gone: "0.33", next: "INTERRUPTION_QUEUE"},
		{name: "aws.isolatedVPC", gone: "0.33", next: "ISOLATED_VPC"},
		{name: "aws.vmMemoryOverheadPercent", gone: "0.33", next: "VM_MEMORY_OVERHEAD_PERCENT"},
		{name: "aws.reservedENIs", gone: "0.33", next: "RESERVED_ENIS"},
		{name: "aws.assumeRoleARN", gone: "0.33", next: "ASSUME_ROLE_ARN"},
		{name: "aws.assumeRoleDuration", gone: "0.33", next: "ASSUME_ROLE_DURATION"},
		{name: "batchMaxDuration", gone: "0.33", next: "BATCH_MAX_DURATION"},
		{name: "batchIdleDuration", gone: "0.33", next: "BATCH_IDLE_DURATION"},
		{name: "featureGates.driftEnabled", gone: "0.33", next: driftGate},
		{name: driftGate, gone: "1.0", advice: driftAdvice},
		{name: "ASSUME_ROLE_ARN", gone: "1.0", advice: assumeRoleAdvice},
		{name: "ASSUME_ROLE_DURATION", gone: "1.0", advice: assumeRoleAdvice},
		{name: "LEADER_ELECT", gone: "1.0", next: "DISABLE_LEADER_ELECTION", advice: "Use DISABLE_LEADER_ELECTION, with the opposite value."},
	}, removedSettings()...)
}

const (
	driftGate        = "FEATURE_GATES=Drift"
	driftAdvice      = "Remove it: drift is always on. A budget of 0 nodes for the reason Drifted holds it back."
	assumeRoleAdvice = "Remove it, and give the controller's service account that role."
)

// deadSettings judges the keys of the settings ConfigMap and the variables of the controller's container.
func deadSettings(f *outline.File, target release.Release) finding.List {
	var findings finding.List
	for m := range f.Maps() {
		if strings.Contains(m.Get("image").Text(), "karpenter/controller") {
			findings.Add(deadVariables(m.Get("env"), target)...)
		}
		if m.At("metadata.name").Text() != globalSettings {
			continue
		}
		for _, entry := range m.Get("data").Entries() {
			name := entry.Key
			if strings.HasPrefix(name, "aws.tags.") {
				name = "aws.tags"
			}
			if dead, ok := settings().judge(name, target); ok {
				if value, _ := values().judge("settings."+name, target); dead.advice == "" {
					dead.advice = "Use the variable " + dead.Successor + ", which is the chart's " + cmp.Or(value.Successor, "settings."+name) + "."
				}
				findings.Add(dead.finding(finding.DeadSetting, entry.Position))
			}
		}
	}
	return findings
}

func deadVariables(env *manifest.Node, target release.Release) finding.List {
	var findings finding.List
	for _, variable := range env.Items() {
		name := variable.Get("name").Text()
		if name == "FEATURE_GATES" && strings.Contains(","+variable.Get("value").Text(), ",Drift=") {
			name = driftGate
		}
		if dead, ok := settings().judge(name, target); ok {
			findings.Add(dead.finding(finding.DeadSetting, variable.Get("name").Position))
		}
	}
	return findings
}
