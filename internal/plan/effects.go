package plan

import (
	"slices"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// An Effect is what a change of one field does to running nodes.
type Effect string

// The effects.
const (
	// Hashed is a change of the drift hash, which replaces every node.
	Hashed Effect = "hashed"
	// Drifts is a change of a selector or a requirement that no running node can meet.
	Drifts Effect = "drifts"
	// Depends is such a change that some nodes may meet, or a change of a placeholder.
	Depends Effect = "depends"
	// Expires is a shorter maximum age, which replaces the nodes that are older.
	Expires Effect = "expires"
	// Scales is a lower number of replicas, which deletes nodes.
	Scales   Effect = "scales"
	Harmless Effect = "harmless"
	// Immutable is a change that the API server refuses.
	Immutable Effect = "immutable"
	// Unknown is the effect of a field that effectTable does not list.
	Unknown Effect = "unknown"
)

// An effectRow gives the effect of a field under spec, and of the fields directly below it or below its items.
type effectRow struct {
	effect       Effect
	field, below string
}

// anyKey stands for everything below a map whose keys the user chooses.
const anyKey = "*"

// effectTable follows the hash tags of upstream's types, its drift checks (pkg/cloudprovider/drift.go) and the
// controller that deletes a static NodePool's nodes (pkg/controllers/static/deprovisioning).
// It names each field, since upstream can leave any new one out of the hash and act on it in another way.
func effectTable() map[string][]effectRow {
	const taint = "key value effect timeAdded"
	instance := []effectRow{
		{Hashed, "amiFamily", ""},
		{Hashed, "blockDeviceMappings", "deviceName rootVolume"},
		{Hashed, "blockDeviceMappings.ebs", "deleteOnTermination encrypted iops kmsKeyID snapshotID throughput"},
		{Hashed, "blockDeviceMappings.ebs", "volumeInitializationRate volumeSize volumeType"},
		{Hashed, "context", ""},
		{Hashed, "detailedMonitoring", ""},
		{Hashed, "instanceProfile", ""},
		{Hashed, "metadataOptions", "httpEndpoint httpProtocolIPv6 httpPutResponseHopLimit httpTokens"},
		{Hashed, "tags", anyKey},
		{Hashed, "userData", ""},
	}
	return map[string][]effectRow{
		karpenter.NodePool: {
			{Hashed, "template", "metadata spec"},
			{Hashed, "template.metadata.annotations", anyKey},
			{Hashed, "template.metadata.labels", anyKey},
			{Hashed, "template.spec", "expireAfter terminationGracePeriod resources"},
			{Hashed, "template.spec.kubelet", anyKey},
			{Hashed, "template.spec.nodeClassRef", "apiVersion group kind name"},
			{Hashed, "template.spec.resources.requests", anyKey},
			{Hashed, "template.spec.startupTaints", taint},
			{Hashed, "template.spec.taints", taint},
			{Hashed, "kubelet", anyKey}, // the content of the kubelet annotation
			{Depends, "template.spec.requirements", "key operator values minValues"},
			{Expires, "disruption.expireAfter", ""},
			{Scales, "replicas", ""},
			{Harmless, "disruption", "consolidateAfter consolidationPolicy"},
			{Harmless, "disruption.budgets", "duration nodes reasons schedule"},
			{Harmless, "limits", anyKey},
			{Harmless, "weight", ""},
		},
		karpenter.EC2NodeClass: slices.Concat(instance, []effectRow{
			{Hashed, "associatePublicIPAddress", ""},
			{Hashed, "connectionTracking", "tcpEstablishedTimeout udpStreamTimeout udpTimeout"},
			{Hashed, "cpuOptions", "nestedVirtualization"},
			{Hashed, "enclaveOptions", "enabled"},
			{Hashed, "instanceStorePolicy", ""},
			{Hashed, "kubelet", anyKey},
			{Hashed, "networkInterfaces", "deviceIndex interfaceType networkCardIndex"},
			{Hashed, "placementGroupSelector", "id name"},
			{Hashed, "role", ""},
			{Depends, "amiSelectorTerms", "alias id name owner ssmParameter"},
			{Depends, "amiSelectorTerms.tags", anyKey},
			{Depends, "capacityReservationSelectorTerms", "id instanceMatchCriteria ownerID"},
			{Depends, "capacityReservationSelectorTerms.tags", anyKey},
			{Depends, "securityGroupSelectorTerms", "id name"},
			{Depends, "securityGroupSelectorTerms.tags", anyKey},
			{Depends, "subnetSelectorTerms", "id"},
			{Depends, "subnetSelectorTerms.tags", anyKey},
			{Harmless, "ipPrefixCount", ""},
		}),
		karpenter.Provisioner: {
			{Hashed, "annotations", anyKey},
			{Hashed, "kubeletConfiguration", anyKey},
			{Hashed, "labels", anyKey},
			{Hashed, "startupTaints", taint},
			{Hashed, "taints", taint},
			{Depends, "provider", anyKey},
			{Depends, "providerRef", "apiVersion kind name"},
			{Depends, "requirements", "key operator values"},
			{Expires, "ttlSecondsUntilExpired", ""},
			{Harmless, "consolidation", "enabled"},
			{Harmless, "limits", anyKey},
			{Harmless, "ttlSecondsAfterEmpty", ""},
			{Harmless, "weight", ""},
		},
		karpenter.AWSNodeTemplate: slices.Concat(instance, []effectRow{
			{Hashed, "apiVersion", ""},
			{Hashed, "kind", ""},
			{Hashed, "launchTemplate", ""},
			{Depends, "amiSelector", anyKey},
			{Depends, "securityGroupSelector", anyKey},
			{Depends, "subnetSelector", anyKey},
		}),
	}
}

// effects is the table by kind and path, as in NodePool.disruption.budgets.nodes.
var effects = sync.OnceValue(func() map[string]Effect {
	all := map[string]Effect{}
	for kind, rows := range effectTable() {
		for _, row := range rows {
			all[kind+"."+row.field] = row.effect
			for key := range strings.FieldsSeq(row.below) {
				all[kind+"."+row.field+"."+key] = row.effect
			}
		}
	}
	return all
})

// effectOf looks up a path below spec. The path has no element for a list's items.
func effectOf(kind string, path []string) Effect {
	name := kind
	for _, key := range path {
		if effect, open := effects()[name+"."+anyKey]; open {
			return effect
		}
		name += "." + key
	}
	if effect, listed := effects()[name]; listed {
		return effect
	}
	return Unknown
}
