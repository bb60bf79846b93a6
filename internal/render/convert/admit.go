package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// admitStage cleans exports, and refuses fields that are not in effect under the object's own
// API version. The API server prunes those, so a conversion that carried them on would switch them on.
func admitStage() stage {
	return stage{
		pool:  []rule{cleanExport, oldPoolFields, sourceFields, writableMaps},
		class: []rule{cleanExport, oldClassFields, sourceFields, writableMaps},
	}
}

// cleanExport removes what the API server and the controller add. Drift is judged from the hash
// annotations, so a stale copy applied from git could replace nodes.
func cleanExport(e *Edit) {
	hadRecords := e.Unannotate(isBookkeeping)
	metadata := e.at("metadata")
	serverFields := []string{"uid", "resourceVersion", "generation", "managedFields", "selfLink", "creationTimestamp"}
	exported := hadRecords || !e.at("status").Empty() || slices.ContainsFunc(serverFields, func(key string) bool { return metadata.Get(key).Exists() })
	if !exported && !e.willConvert() {
		return
	}
	metadata.RemoveFunc(func(n *manifest.Node) bool { return slices.Contains(serverFields, n.Key) })
	if metadata.Get("finalizers").RemoveFunc(func(n *manifest.Node) bool { return strings.HasPrefix(n.Value, "karpenter.") }) {
		metadata.DropEmpty("finalizers")
	}
	e.unannotate("argocd.argoproj.io/tracking-id")
	e.Root.Remove("status")
}

func isBookkeeping(key string) bool {
	switch strings.TrimSuffix(key, "-version") {
	case "karpenter.sh/provisioner-hash", "karpenter.sh/nodepool-hash", "karpenter.k8s.aws/nodetemplate-hash",
		"karpenter.k8s.aws/ec2nodeclass-hash", "karpenter.sh/stored-version-migrated", "kubectl.kubernetes.io/last-applied-configuration":
		return true
	}
	return false
}

func (e *Edit) willConvert() bool {
	if e.generation() == alpha {
		return e.target.AtLeast("0.32")
	}
	return e.target.Storage(e.Kind()) != e.APIVersion()
}

// writableMaps refuses a conversion that would have nowhere to write.
func writableMaps(e *Edit) {
	if !e.willConvert() {
		return
	}
	for _, path := range []string{"metadata.annotations", "spec.template", template} {
		if !e.readable(path, manifest.Map) {
			return
		}
	}
}

// An oldField is a field of an earlier API that people carry over when they change the header by hand.
type oldField struct {
	path, successor string
	// gone is the first generation without it, and byDefault the successor's default.
	gone      karpenter.Generation
	byDefault string
}

func oldPoolFields(e *Edit) {
	expiry, kubelet := poolExpiry, "spec.kubelet of the EC2NodeClass"
	if e.generation() == beta {
		expiry, kubelet = betaExpiry, poolKubelet
	}
	refuseOld(e, []oldField{
		{path: "spec.ttlSecondsUntilExpired", successor: expiry, gone: beta, byDefault: defaultExpiry},
		{path: "spec.ttlSecondsAfterEmpty", successor: delay, gone: beta, byDefault: "0s"},
		{path: "spec.consolidation", successor: policy, gone: beta, byDefault: "consolidation of empty and underutilized nodes"},
		{path: "spec.requirements", successor: template + ".requirements", gone: beta},
		{path: "spec.taints", successor: template + ".taints", gone: beta},
		{path: "spec.startupTaints", successor: template + ".startupTaints", gone: beta},
		{path: "spec.labels", successor: nodeLabels, gone: beta},
		{path: "spec.annotations", successor: nodeAnnotations, gone: beta},
		{path: "spec.providerRef", successor: classRef, gone: beta},
		{path: "spec.provider", successor: "an EC2NodeClass", gone: beta},
		{path: "spec.kubeletConfiguration", successor: kubelet, gone: beta},
		{path: template + ".kubeletConfiguration", successor: kubelet, gone: beta},
		{path: "spec.limits.resources", successor: "spec.limits, one level up", gone: beta},
		{path: betaExpiry, successor: poolExpiry, gone: v1, byDefault: defaultExpiry},
		{path: poolKubelet, successor: kubelet, gone: v1},
		{path: classRef + ".apiVersion", successor: classRef + ".group", gone: v1},
	})
	if e.generation() == v1 && e.text(policy) == whenUnderutilized {
		e.refuse(finding.OldField, policy, "v1 has no policy "+whenUnderutilized+", so the API server refuses this pool.",
			"Write "+whenEmptyOrUnderutilized+", with a consolidateAfter.")
	}
}

func oldClassFields(e *Edit) {
	refuseOld(e, []oldField{
		{path: "spec.subnetSelector", successor: "spec.subnetSelectorTerms", gone: beta},
		{path: "spec.securityGroupSelector", successor: "spec.securityGroupSelectorTerms", gone: beta},
		{path: "spec.amiSelector", successor: amiTerms, gone: beta},
	})
}

// refuseOld never moves the value: it is not in effect today, and moving it would put it into effect.
func refuseOld(e *Edit, fields []oldField) {
	for _, old := range fields {
		if e.generation() < old.gone || !e.has(old.path) {
			continue
		}
		message := fmt.Sprintf("%s is not in effect in %s", old.path, e.Version())
		if inForce := e.text(old.successor); inForce != "" {
			message += ": " + inForce + " is, from " + old.successor
		} else if old.byDefault != "" {
			message += ": the default, " + old.byDefault + ", is"
		}
		e.refuse(finding.OldField, old.path, message+".",
			fmt.Sprintf("Delete it to keep today's behaviour. To put it into effect, write it under %s.", old.successor))
	}
}
