package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// kubeletReserved finds reserved resources that leave nothing for pods on any node.
func kubeletReserved() Rule {
	return Rule{
		Name: "kubelet_reserved", Code: finding.KubeletUnusable, Grade: Likely,
		Source: "aws:pkg/providers/instancetype/types.go",
		Run:    checkKubeletReserved,
	}
}

func checkKubeletReserved(p *Pass) {
	for _, class := range p.Classes {
		if !class.Root.At(classKubelet).Exists() {
			continue
		}
		if size, ok := class.podStorage(); ok && class.reserved("ephemeral-storage", "nodefs.available", size) >= size {
			p.Report(class.Object, at(classKubelet),
				fmt.Sprintf("The reserved ephemeral-storage and the eviction threshold take all of the %.0fGi volume. "+
					"Karpenter will launch no node for this EC2NodeClass.", size/gibibyte),
				"Reserve less, or enlarge the volume in blockDeviceMappings.")
		}
		for _, pool := range class.Pools {
			p.checkRoomLeft(pool, "cpu", "")
			p.checkRoomLeft(pool, "memory", "memory.available")
		}
	}
}

func (p *Pass) checkRoomLeft(pool *Pool, name, signal string) {
	if pool.isDead || len(pool.newTypes()) > 0 {
		return
	}
	for t := range pool.types() {
		if has := capacity(t, name); pool.Class.reserved(name, signal, has) < has {
			return
		}
	}
	p.Report(pool.Class.Object, at(classKubelet),
		fmt.Sprintf("The kubelet reserves all the %s of every known instance type that fits NodePool %s. Karpenter will launch no node for it.",
			name, pool.Name()),
		"Check the units in kubeReserved, systemReserved and evictionHard, or allow larger instance types.")
}

// reserved adds up what the EC2NodeClass keeps from pods, of a resource of which a node has some total.
func (c *Class) reserved(name, signal string, total float64) float64 {
	settings := c.Root.At(classKubelet)
	sum := 0.0
	threshold := settings.Get("evictionHard", signal)
	for _, n := range []*manifest.Node{settings.Get("kubeReserved", name), settings.Get("systemReserved", name), threshold} {
		if amount, ok := quantity(n); ok {
			sum += amount
		}
	}
	// 100% switches a threshold off.
	if digits, ok := strings.CutSuffix(threshold.Text(), "%"); ok {
		if percent, err := strconv.ParseFloat(digits, 64); err == nil && percent < 100 {
			sum += total * percent / 100
		}
	}
	return sum
}

// podStorage is the size in bytes that Karpenter assumes for the volume that pods use.
func (c *Class) podStorage() (float64, bool) {
	if c.Root.At("spec.instanceStorePolicy").Exists() || c.podDevice() == "" {
		return 0, false
	}
	mappings := c.Root.At(deviceMappings).Items()
	i := slices.IndexFunc(mappings, func(m *manifest.Node) bool { return m.Get("rootVolume").Text() == "true" })
	if i < 0 {
		i = slices.IndexFunc(mappings, func(m *manifest.Node) bool { return m.Get("deviceName").Text() == c.podDevice() })
	}
	if i >= 0 {
		return quantity(mappings[i].At("ebs.volumeSize"))
	}
	return 20 * gibibyte, c.Root.At(deviceMappings).Empty() && !c.isWindows()
}
