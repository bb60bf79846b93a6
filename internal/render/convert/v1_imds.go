package convert

import (
	"cmp"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The default hop limit went from 2 to 1 in v1, which cuts pods off from instance metadata.
// It is hashed, so a converted class always states it.

func (j *job) hopLimitOr(byDefault int) int64 {
	return int64(cmp.Or(j.options.IMDSHopLimit, byDefault))
}

func hopLimitUp(e *Edit) {
	// On 1.0 a v1beta1 class without the block defaults to 1, while one from before 1.0 holds 2.
	if e.has(metadataOptions) || !e.fromAtLeast("1.0") {
		stateHopLimit(e, 2)
		return
	}
	stateLiveHopLimit(e)
}

func hopLimitDown(e *Edit) {
	// A class that began as v1beta1 still holds 2, even if v1 has been applied since.
	if e.has(hopLimit) || !e.fromAtLeast("1.0") {
		stateHopLimit(e, 1)
		return
	}
	stateLiveHopLimit(e)
}

// stateLiveHopLimit is for a class whose live value only the user can tell.
func stateLiveHopLimit(e *Edit) {
	switch e.options.IMDSHopLimit {
	case 0:
		e.report(finding.HopLimitUnknown, hopLimit,
			"httpPutResponseHopLimit is not set. The live value is 2 if this EC2NodeClass was created before Karpenter 1.0 or by this tool from v1beta1, "+
				"and otherwise 1. Setting the wrong value replaces its nodes.",
			"Read it with kubectl get ec2nodeclasses.karpenter.k8s.aws -o yaml, and write it in the EC2NodeClass or set the option imdsHopLimit.")
	case 1:
		stateHopLimit(e, 1)
	default:
		stateHopLimit(e, 2)
	}
}

// stateHopLimit writes the limit where a class is silent. Stored is what the live class holds.
func stateHopLimit(e *Edit, stored int) {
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
		e.drifts.Add(e.Finding(finding.ClassChanged, hopLimit, fmt.Sprintf("imdsHopLimit changes the hop limit of class %s from %d to %d.", e.Name(), stored, limit),
			"Unset imdsHopLimit to keep the nodes."))
		return
	}
	e.report(finding.HopLimitKept, hopLimit, fmt.Sprintf("The hop limit %d is written out, because the default differs between v1beta1 (2) and v1 (1).", limit),
		"Nothing to do. Changing it later replaces the class's nodes.")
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
