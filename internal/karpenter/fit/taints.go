package fit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

type taint struct {
	key, value, effect string
	isHidden           bool
}

func (t taint) String() string {
	return strings.TrimSuffix(t.key+"="+t.value, "=") + ":" + t.effect
}

type toleration struct{ key, operator, value, effect string }

func (p *Pod) readTolerations(placeholders manifest.Placeholders) {
	written := p.spec.Get("tolerations")
	for _, n := range written.Items() {
		p.tolerations = append(p.tolerations,
			toleration{n.Get("key").Text(), n.Get("operator").Text(), n.Get("value").Text(), n.Get("effect").Text()})
	}
	if p.Object.Kind() == "Pod" && p.Object.Root.At("metadata.uid").Exists() {
		return // the API server has added all that it will
	}
	// EKS turns on the admission plugin ExtendedResourceToleration.
	for name := range p.requests {
		if strings.Contains(name, "/") {
			p.tolerations = append(p.tolerations, toleration{key: name, operator: "Exists", effect: "NoSchedule"})
		}
	}
	// A RuntimeClass can add tolerations.
	p.mayTolerateAll = placeholders.HidesPartOf(written) || p.spec.Get("runtimeClassName").Text() != ""
	if p.spec.Get("containers") == nil {
		// A chart or an operator makes the pod. These are what it may add by default, or with the requests that we do not see.
		for _, key := range append(devices(), "CriticalAddonsOnly") {
			p.tolerations = append(p.tolerations, toleration{key: key, operator: "Exists"})
		}
		p.mayTolerateAll = p.mayTolerateAll || written.Empty() && arePartialValues(p.Object) || p.mayInheritTolerations()
	}
}

// mayInheritTolerations finds a setting such as global.tolerations or tolerateAllTaints, beside a component's values or above them.
func (p Pod) mayInheritTolerations() bool {
	own := p.spec.Get("tolerations")
	isSet := func(n *manifest.Node) bool {
		return n != own && strings.Contains(strings.ToLower(n.Key), "tolerat") && !n.Empty() && n.Text() != "false"
	}
	for depth := range len(p.Path) + 1 {
		above := p.Object.Root.Get(p.Path[:depth]...)
		if slices.ContainsFunc(slices.Concat(above.Entries(), above.Get("global").Entries(), above.Get("defaults").Entries()), isSet) {
			return true
		}
	}
	return false
}

func (p Pod) tolerates(t taint) bool {
	return slices.ContainsFunc(p.tolerations, func(own toleration) bool { return own.tolerates(t) })
}

// tolerates is Kubernetes' ToleratesTaint, with the comparisons that Karpenter turns on.
func (own toleration) tolerates(t taint) bool {
	if own.effect != "" && own.effect != t.effect || own.key != "" && own.key != t.key {
		return false
	}
	switch cmp.Or(own.operator, "Equal") {
	case "Equal":
		return own.value == t.value
	case "Exists":
		return true
	case "Gt", "Lt":
		bound, badBound := strconv.ParseInt(own.value, 10, 64)
		value, badValue := strconv.ParseInt(t.value, 10, 64)
		return badBound == nil && badValue == nil && value != bound && value > bound == (own.operator == "Gt")
	}
	return false
}
