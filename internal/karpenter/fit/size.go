package fit

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// devices are the starts of the names of the resources that only some instance types have.
func devices() []string {
	return []string{"nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron", "habana.ai/gaudi", "vpc.amazonaws.com/efa"}
}

// thousandths is 0 for a text that is no quantity.
func thousandths(text string) int64 {
	// Parsing takes time in proportion to an exponent.
	if strings.ContainsAny(text, "eE") {
		return 0
	}
	amount, err := resource.ParseQuantity(text)
	if err != nil {
		return 0
	}
	return amount.MilliValue()
}

// requestsOf adds up what the containers ask for, in thousandths. A limit with no request is the request too.
func requestsOf(spec *manifest.Node) map[string]int64 {
	sums := map[string]int64{}
	for _, container := range spec.Get("containers").Items() {
		amounts := map[string]string{}
		for _, n := range slices.Concat(container.At("resources.limits").Entries(), container.At("resources.requests").Entries()) {
			amounts[n.Key] = n.Text()
		}
		for name, text := range amounts {
			if amount := thousandths(text); amount > 0 {
				sums[name] += amount
			}
		}
	}
	return sums
}

// A Size is an amount of CPU and of memory, in thousandths.
type Size struct{ cpu, memory int64 }

func sizeOf(t instance.Type) Size { return Size{t.CPU() * 1000, t.MemoryMiB() << 20 * 1000} }

// hasRoomOn takes the overhead to be the least there can be, and counts only whether there is a device, since one can be shared.
func (p Pod) hasRoomOn(t instance.Type) bool {
	size := sizeOf(t)
	for name, amount := range p.requests {
		count, isKnown := t.Resource(name)
		if name == "cpu" && amount >= size.cpu || name == "memory" && amount >= size.memory || isKnown && count == 0 {
			return false
		}
	}
	return true
}

// LargestNode returns the most that a pod can get if it selects and tolerates nothing. It is zero if such a pod gets no node.
func LargestNode(pools []Pool) Size {
	var most Size
	for _, pool := range (Side{Pools: pools}).fitting(plainPod(), Unknown) {
		for t := range instance.Fitting(withAWSKeys(pool.offers), pool.family) {
			size := sizeOf(t)
			most = Size{max(most.cpu, size.cpu), max(most.memory, size.memory)}
		}
	}
	return most
}

// Min returns the lesser of each amount. A zero Size does not count.
func (s Size) Min(other Size) Size {
	if s == (Size{}) || other == (Size{}) {
		return Size{s.cpu + other.cpu, s.memory + other.memory}
	}
	return Size{min(s.cpu, other.cpu), min(s.memory, other.memory)}
}

// MayNotHold reports whether a text asks for a device, or for over half of the size, since a pod's containers add up.
func (s Size) MayNotHold(text string) bool {
	if slices.ContainsFunc(devices(), func(name string) bool { return strings.Contains(text, name) }) {
		return true
	}
	return s != Size{} && (asksForOver(text, "cpu", s.cpu/2) || asksForOver(text, "memory", s.memory/2))
}

func asksForOver(text, name string, amount int64) bool {
	const longest = 24
	for {
		_, rest, found := strings.Cut(text, name)
		if !found {
			return false
		}
		value, isSet := strings.CutPrefix(strings.TrimPrefix(rest[:min(len(rest), longest)], `"`), ":")
		words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',}", r) })
		if isSet && len(words) > 0 && thousandths(words[0]) > amount {
			return true
		}
		text = rest
	}
}
