package convert

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// In v1 the kubelet block belongs to the EC2NodeClass. This file has what both directions share.

// takeKubelet removes the block from a v1beta1 NodePool. The join step puts it in its new place.
func takeKubelet(e *Edit) {
	e.unannotate(karpenter.KubeletAnnotation)
	if !e.readable(poolKubelet, manifest.Map) || !e.has(poolKubelet) {
		e.Root.Drop(poolKubelet)
		return
	}
	normalizeKubelet(e.at(poolKubelet))
	if !e.Root.DropEmpty(poolKubelet) {
		e.kubelet = e.at(template).Take("kubelet")
	}
}

// normalizeKubelet drops what the webhook drops, and quotes what v1 takes only as text.
func normalizeKubelet(kubelet *manifest.Node) {
	kubelet.RemoveFunc((*manifest.Node).Empty)
	quoteReserved(kubelet)
}

// quoteReserved makes strings of reserved amounts, as they must be from 0.36.
func quoteReserved(kubelet *manifest.Node) {
	for _, key := range []string{"kubeReserved", "systemReserved"} {
		for _, amount := range kubelet.Get(key).Entries() {
			if amount.Kind == manifest.Number {
				amount.SetText(amount.Value)
			}
		}
	}
}

// kubeletKey is the same for blocks that Karpenter reads alike, and empty for none. The names of
// split EC2NodeClasses are made from it, so it must never change.
func kubeletKey(kubelet *manifest.Node) string {
	kubelet = kubelet.Clone()
	normalizeKubelet(kubelet)
	if kubelet.Empty() {
		return ""
	}
	for _, period := range kubelet.Get("evictionSoftGracePeriod").Entries() {
		if length, err := time.ParseDuration(period.Value); err == nil {
			period.Value = length.String()
		}
	}
	return sortedJSON(kubelet)
}

func sortedJSON(n *manifest.Node) string {
	// Data holds only what JSON can say.
	encoded, _ := json.Marshal(n.Data())
	return string(encoded)
}

// moveKubeletToPools copies each v1 EC2NodeClass's kubelet to its NodePools. The webhook loses it.
func (s *objectSet) moveKubeletToPools() {
	classGroups, withoutClass := s.groupByClass()
	for _, pool := range withoutClass {
		if pool.generation() == v1 && !restoreKubelet(pool) {
			pool.reportAs(errorIf(pool.fromAtLeast("1.0")), finding.KubeletElsewhere, classRef+".name",
				fmt.Sprintf("EC2NodeClass %s is not in this input. If it has a kubelet block, this NodePool loses it: v1beta1 keeps that on the "+
					"NodePool.", pool.text(classRef+".name")),
				"Render the NodePool and its EC2NodeClass together. If the EC2NodeClass has no kubelet, add kubelet-elsewhere to the option allow.")
		}
	}
	for _, f := range classGroups {
		var kubelet *manifest.Node
		if f.class.generation() == v1 && f.class.readable(classKubelet, manifest.Map) && !f.class.at(classKubelet).Empty() {
			reportLeavingKubelet(f)
			kubelet = f.class.at("spec").Take("kubelet")
		}
		for _, pool := range f.pools {
			if !restoreKubelet(pool) && kubelet != nil && pool.at(poolKubelet).Empty() {
				kubelet = pool.Root.Put(poolKubelet, kubelet).Bare()
			}
		}
		for _, class := range append(f.duplicates, f.class) {
			class.Root.Drop(classKubelet)
		}
	}
}

// restoreKubelet puts an annotation's kubelet back on its NodePool, where it wins over the EC2NodeClass's.
func restoreKubelet(pool *Edit) bool {
	if pool.generation() != v1 {
		return false
	}
	readKubeletAnnotation(pool)
	pool.unannotate(karpenter.KubeletAnnotation)
	if !pool.kubelet.Empty() {
		pool.Root.Put(poolKubelet, pool.kubelet)
	}
	return pool.kubelet != nil
}

func reportLeavingKubelet(f *classGroup) {
	if len(f.pools) == 0 {
		f.class.report(finding.KubeletStranded, classKubelet,
			"v1beta1 keeps kubelet on the NodePool, and no NodePool in this input uses this EC2NodeClass. The settings would be lost.",
			"Render the EC2NodeClass together with its NodePools.")
		return
	}
	f.class.report(finding.KubeletMoved, classKubelet,
		"The kubelet block moves to the NodePools that use this EC2NodeClass. A NodePool that is rendered separately loses these settings.",
		"Apply the NodePools before the EC2NodeClass, while Karpenter 1.0 still runs.")
}
