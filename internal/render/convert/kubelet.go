package convert

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// In v1 the kubelet block belongs to the class. This file has what both directions share.

// takeKubelet lifts the block off a beta pool, for the join to place.
func takeKubelet(e *Edit) {
	e.unannotate(karpenter.KubeletAnnotation)
	if !e.readable(poolKubelet, manifest.Map) || !e.has(poolKubelet) {
		e.Root.Drop(poolKubelet)
		return
	}
	tidyKubelet(e.at(poolKubelet))
	if !e.Root.DropEmpty(poolKubelet) {
		e.kubelet = e.at(template).Take("kubelet")
	}
}

// tidyKubelet drops what the webhook drops, and quotes what v1 takes only as text.
func tidyKubelet(kubelet *manifest.Node) {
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
// split classes are made from it, so it must never change.
func kubeletKey(kubelet *manifest.Node) string {
	kubelet = kubelet.Clone()
	if tidyKubelet(kubelet); kubelet.Empty() {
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

// moveKubeletToPools copies each v1 class's kubelet to its pools. The webhook loses it.
func (s *set) moveKubeletToPools() {
	families, strays := s.families()
	for _, pool := range strays {
		if pool.generation() == v1 && !restoreKubelet(pool) {
			pool.reportAs(errorIf(pool.fromAtLeast("1.0")), finding.KubeletElsewhere, classRef+".name",
				fmt.Sprintf("EC2NodeClass %s is not in this input. If it has a kubelet block, this NodePool loses it: v1beta1 keeps that on the NodePool.", pool.text(classRef+".name")),
				"Render the NodePool and its EC2NodeClass together. If the class has no kubelet, add kubelet-elsewhere to the option allow.")
		}
	}
	for _, f := range families {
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
		for _, class := range append(f.twins, f.class) {
			class.Root.Drop(classKubelet)
		}
	}
}

// restoreKubelet puts an annotation's kubelet back on its pool, where it wins over the class's.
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

func reportLeavingKubelet(f *family) {
	if len(f.pools) == 0 {
		f.class.report(finding.KubeletStranded, classKubelet, "v1beta1 keeps the kubelet block on the pool, and no pool in this input uses the class.",
			"Render the class together with its pools.")
		return
	}
	f.class.report(finding.KubeletMoved, classKubelet, "The kubelet block moves to the pools that use the class. A pool that is rendered elsewhere loses it.",
		"Apply the pools before the class, while 1.0 still runs.")
}
