package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	eksPrefix        = "eks.amazonaws.com/"
	autoModeInstance = eksPrefix + "instance-"
)

type provider int

const (
	aws provider = iota
	autoMode
	otherProvider
)

// A Pool is what a NodePool or a Provisioner offers to pods.
type Pool struct {
	Name string

	provider provider
	offers   requirement.Set
	// hidden has the keys whose values are not known. With isHidden, further keys or taints may be there.
	hidden   map[string]bool
	isHidden bool
	taints   []taint
	// class is the spec of its EC2NodeClass, and family the AMI family as far as it decides labels. Both are empty if not known.
	class  *manifest.Node
	family string
	// isEmpty marks a static NodePool with no replicas, and mayBeAbsent a built-in one that can be switched off.
	isEmpty, mayBeAbsent bool
}

// Pools reads the NodePools among a cluster's objects. Those of EKS Auto Mode bring its built-in ones, which no repository holds.
func Pools(objects []*manifest.Object, placeholders manifest.Placeholders) []Pool {
	classes := map[string]*manifest.Node{}
	for _, o := range objects {
		if o.Kind() == karpenter.EC2NodeClass && !o.Fragment && !placeholders.HidesPartOf(o.Root.At("spec.amiFamily")) {
			classes[o.Name()] = o.Root.Get("spec")
		}
	}
	var pools []Pool
	for _, o := range objects {
		if karpenter.IsNodePool(o) && !o.Fragment {
			pool := readPool(o, placeholders)
			if pool.provider == aws {
				pool.class = classes[karpenter.NodeClassName(o).Text()]
				pool.family = familyOf(pool.class)
			}
			pools = append(pools, pool)
		}
	}
	if !slices.ContainsFunc(pools, func(p Pool) bool { return p.provider == autoMode }) {
		return pools
	}
	system := Pool{Name: "system", taints: []taint{{key: "CriticalAddonsOnly", effect: "NoSchedule"}}}
	for _, builtIn := range []Pool{{Name: "general-purpose"}, system} {
		if !slices.ContainsFunc(pools, func(p Pool) bool { return p.Name == builtIn.Name }) {
			builtIn.provider, builtIn.mayBeAbsent = autoMode, true
			builtIn.offers = requirement.NewSet(requirement.New(requirement.NodePool, requirement.In, builtIn.Name))
			pools = append(pools, builtIn)
		}
	}
	return pools
}

func readPool(o *manifest.Object, placeholders manifest.Placeholders) Pool {
	p := Pool{Name: o.Name(), offers: requirement.Set{}, hidden: map[string]bool{}, isEmpty: o.Root.At("spec.replicas").Text() == "0"}
	spec, labels := o.Root.At("spec.template.spec"), o.Root.At("spec.template.metadata.labels")
	switch {
	case o.Kind() == karpenter.Provisioner:
		spec, labels = o.Root.Get("spec"), o.Root.At("spec.labels")
		// Its webhook has defaults for these.
		for _, key := range []string{requirement.Arch, requirement.OS, requirement.CapacityType} {
			_, isSet := requirement.ReadList(spec.Get("requirements"))[key]
			p.hidden[key] = !isSet
		}
		p.hidden[requirement.NodePool] = true
	case karpenter.ReferenceGroup(spec.Get("nodeClassRef"))+"/" == eksPrefix:
		p.provider = autoMode
	case karpenter.IsForeign(o):
		p.provider = otherProvider
	}
	add := func(r requirement.Requirement, written *manifest.Node) {
		if placeholders.HidesPartOf(written) {
			p.hidden[r.Key], p.isHidden = true, p.isHidden || r.Key == "" || placeholders.Hides(r.Key)
		} else {
			p.offers.Add(r)
		}
	}
	for _, item := range spec.Get("requirements").Items() {
		add(requirement.Read(item), item)
	}
	for _, label := range labels.Entries() {
		add(requirement.New(label.Key, requirement.In, label.Text()), label)
	}
	add(requirement.New(requirement.NodePool, requirement.In, o.Name()), o.Root.At("metadata.name"))
	for _, n := range spec.Get("taints").Items() {
		p.taints = append(p.taints, taint{n.Get("key").Text(), n.Get("value").Text(), n.Get("effect").Text(), placeholders.HidesPartOf(n)})
	}
	for _, n := range []*manifest.Node{o.Root.Get("spec"), spec, labels, spec.Get("requirements"), spec.Get("taints"),
		o.Root.At("spec.template"), o.Root.At("spec.template.metadata")} {
		p.isHidden = p.isHidden || n.Text() != ""
	}
	return p
}

// familyOf tells Linux from each version of Windows.
func familyOf(class *manifest.Node) string {
	alias, _, _ := strings.Cut(class.At("amiSelectorTerms.0.alias").Text(), "@")
	switch family := strings.ToLower(cmp.Or(class.Get("amiFamily").Text(), alias)); family {
	case "windows2019", "windows2022", "windows2025":
		return "W" + family[1:]
	case "al2", "al2023", "bottlerocket", "ubuntu":
		return "Linux"
	}
	return ""
}

// knows reports whether a label's value comes from the instance, so that the NodePool need not define it.
func (p Pool) knows(key string) bool {
	if p.provider == autoMode {
		return strings.HasPrefix(key, eksPrefix) || requirement.IsWellKnown(key) && !strings.HasPrefix(key, karpenter.AWSGroup)
	}
	return requirement.IsWellKnown(key)
}

// Words returns the names that a workload must hold if it is meant for one of the NodePools: the keys of their labels and
// taints, and the values of their own labels.
func Words(pools []Pool) []string {
	var words []string
	for _, p := range pools {
		for key, r := range p.offers {
			if !requirement.IsWellKnown(key) {
				words = append(append(words, key), r.Named()...)
			}
		}
		for key := range p.hidden {
			if !requirement.IsWellKnown(key) {
				words = append(words, key)
			}
		}
		for _, t := range p.taints {
			words = append(words, t.key)
		}
		if strings.HasPrefix(p.family, "Windows") {
			words = append(words, "windows")
		}
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return word == "" || word == "true" || word == "false" })
}
