package convert

import (
	"cmp"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The default hop limit went from 2 to 1 in v1, which cuts pods off from instance metadata.
// It triggers drift, so a converted EC2NodeClass always sets it.

func (j *job) hopLimitOr(byDefault int) int64 {
	return int64(cmp.Or(j.options.IMDSHopLimit, byDefault))
}

func hopLimitUp(e *Edit) {
	// On 1.0 a v1beta1 EC2NodeClass without the block defaults to 1, while one from before 1.0 holds 2.
	if e.has(metadataOptions) || !e.fromAtLeast("1.0") {
		writeHopLimit(e, 2)
		return
	}
	writeLiveHopLimit(e)
}

func hopLimitDown(e *Edit) {
	// An EC2NodeClass that began as v1beta1 still holds 2, even if v1 has been applied since.
	if e.has(hopLimit) || !e.fromAtLeast("1.0") {
		writeHopLimit(e, 1)
		return
	}
	writeLiveHopLimit(e)
}

// writeLiveHopLimit is for an EC2NodeClass whose live value only the user can tell.
func writeLiveHopLimit(e *Edit) {
	switch e.options.IMDSHopLimit {
	case 0:
		e.report(finding.HopLimitUnknown, hopLimit,
			"httpPutResponseHopLimit is not set. The live value is 2 if this EC2NodeClass was created before Karpenter 1.0 or by this tool "+
				"from v1beta1, "+
				"and otherwise 1. Setting the wrong value replaces its nodes.",
			"Read it with kubectl get ec2nodeclasses.karpenter.k8s.aws -o yaml, and write it in the EC2NodeClass or set the option imdsHopLimit.")
	case 1:
		writeHopLimit(e, 1)
	default:
		writeHopLimit(e, 2)
	}
}

// writeHopLimit writes the limit if the EC2NodeClass does not set it. Stored is the live value.
func writeHopLimit(e *Edit, stored int) {
	if !e.readable(metadataOptions, manifest.Map) || e.has(hopLimit) {
		return
	}
	limit := e.hopLimitOr(stored)
	if e.has(metadataOptions) {
		e.Root.Put(hopLimit, manifest.NewInt(limit))
	} else {
		writeMetadataOptions(e, false, limit)
	}
	if limit != int64(stored) {
		e.drifts.Add(e.Finding(finding.ClassChanged, hopLimit,
			fmt.Sprintf("imdsHopLimit changes httpPutResponseHopLimit of EC2NodeClass %s from %d to %d. Karpenter will replace its nodes.", e.Name(),
				stored, limit),
			"Unset imdsHopLimit to keep the nodes."))
		return
	}
	e.report(finding.HopLimitKept, hopLimit,
		fmt.Sprintf("httpPutResponseHopLimit is set to %d to keep its value, because the default is 2 in v1beta1 and 1 in v1.", limit),
		"Nothing to do. Changing it later replaces the nodes that use this EC2NodeClass.")
}

func writeMetadataOptions(e *Edit, ipv6 bool, limit int64) {
	overIPv6 := "disabled"
	if ipv6 {
		overIPv6 = "enabled"
	}
	e.Root.Put(metadataOptions, manifest.NewMap(
		entry("httpEndpoint", "enabled"),
		entry("httpProtocolIPv6", overIPv6),
		manifest.NewInt(limit).Named("httpPutResponseHopLimit"),
		entry("httpTokens", "required"),
	))
}
