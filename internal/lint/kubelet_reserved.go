package lint

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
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
		if size, ok := class.podStorage(); ok && class.reserved("ephemeral-storage", size, gibibyte, size/10) >= size {
			p.Report(class.Object, at(classKubelet),
				fmt.Sprintf("The reserved ephemeral-storage and the eviction threshold take all of the %.0fGi volume. "+
					"Karpenter will launch no node for this EC2NodeClass.", size/gibibyte),
				"Reserve less, or enlarge the volume in blockDeviceMappings.")
		}
		for _, pool := range class.Pools {
			// With the defaults every instance type has room.
			if class.Root.At(classKubelet).Exists() {
				p.checkRoomLeft(pool, "cpu")
				p.checkRoomLeft(pool, "memory")
			}
		}
	}
}

func (p *Pass) checkRoomLeft(pool *Pool, name string) {
	if pool.isDead || len(pool.newTypes()) > 0 {
		return
	}
	for t := range pool.types() {
		var forKubelet, threshold float64
		if name == "memory" {
			forKubelet, threshold = float64(11*pool.Class.podsReservedFor(t)+255)*mebibyte, 100*mebibyte
		}
		if has := capacity(t, name); pool.Class.reserved(name, has, forKubelet, threshold) < has {
			return
		}
	}
	p.Report(pool.Class.Object, at(classKubelet),
		fmt.Sprintf("The kubelet reserves all the %s of every known instance type that fits NodePool %s. Karpenter will launch no node for it.",
			name, pool.Name()),
		"Check kubeReserved, systemReserved, evictionHard and maxPods, or allow larger instance types.")
}

// podsReservedFor is the number of pods from which the default of kubeReserved's memory is worked out, or 0 if that is not known.
func (c *Class) podsReservedFor(t instance.Type) int64 {
	settings := c.Root.At(classKubelet)
	if c.Family == bottlerocket && settings.Get("maxPods").Exists() {
		pods, _ := settings.Get("maxPods").Int()
		return pods
	}
	if !c.isAmazonLinux() {
		return 0
	}
	pods, _ := t.Resource("pods")
	return pods
}

// reserved adds up what is kept from pods, of a resource of which a node has some total. The last two amounts are Karpenter's defaults.
func (c *Class) reserved(name string, total, forKubelet, threshold float64) float64 {
	settings := c.Root.At(classKubelet)
	amount := func(n *manifest.Node, standard float64) float64 {
		if !n.Exists() {
			return standard
		}
		// 100% switches a threshold off.
		if digits, ok := strings.CutSuffix(n.Text(), "%"); ok {
			percent, _ := strconv.ParseFloat(digits, 64)
			return total * math.Mod(percent, 100) / 100
		}
		written, _ := quantity(n) // one that is not known counts as 0
		return written
	}
	signal := map[string]string{"memory": "memory.available", "ephemeral-storage": "nodefs.available"}[name]
	return amount(settings.Get("kubeReserved", name), forKubelet) + amount(settings.Get("systemReserved", name), 0) +
		amount(settings.Get("evictionHard", signal), threshold)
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
