package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// checkTypes tests requirements on the labels of instance types against each type that the running nodes can be.
func (f fleet) checkTypes(set requirement.Set) (share, string) {
	if len(set) == 0 {
		return noNodes, ""
	}
	var lost []instance.Type
	keptFamilies := map[string]bool{}
	total := 0
	for t := range instance.Fitting(f.met, f.family) {
		if f.outsideRange(t) {
			continue
		}
		total++
		if meets(t, set) {
			family, _ := t.Label(requirement.Family)
			keptFamilies[family] = true
		} else {
			lost = append(lost, t)
		}
	}
	drifted, kept := len(lost) > 0, len(lost) < total
	unknown := f.unknownTypes(set)
	for _, labels := range unknown {
		s := f.checkUnknownType(labels, set)
		drifted, kept = drifted || s != noNodes, kept || s != allNodes
	}
	switch s := shareOf(drifted, kept); {
	case total == 0 && len(unknown) == 0:
		return someNodes, "No known instance type meets the old requirements. Any node that does not meet the new ones is replaced."
	case s == allNodes:
		return s, "No instance type meets both the old and the new requirements, so Karpenter will replace every node."
	case len(lost) == 0:
		return s, "The requirements name an instance type that karpenter-render does not know. Nodes that no longer meet them are replaced."
	default:
		return s, fmt.Sprintf("That excludes %d of the %d instance types that the NodePool allowed (%s). Nodes of those types are replaced.",
			len(lost), total, some(typeNames(lost, keptFamilies), "and"))
	}
}

// outsideRange reports whether a type lacks a label that has a range. With a NotIn on the same key the scheduler
// lets that pass, but the NodeClaim gets the range, so no such node is launched.
func (f fleet) outsideRange(t instance.Type) bool {
	for key, r := range f.met {
		if _, _, isRange := r.Bounds(); isRange && instance.Describes(key) {
			if _, has := t.Label(key); !has {
				return true
			}
		}
	}
	return false
}

func meets(t instance.Type, set requirement.Set) bool {
	for key, r := range set {
		if value, has := t.Label(key); has && !r.Has(value) || !has && !r.AllowsAbsent() {
			return false
		}
	}
	return true
}

// typeNames names a family that is lost whole in the place of its types.
func typeNames(lost []instance.Type, keptFamilies map[string]bool) []string {
	var names []string
	for _, t := range lost {
		if family, _ := t.Label(requirement.Family); keptFamilies[family] || len(lost) == 1 {
			names = append(names, t.Name)
		} else {
			names = append(names, family)
		}
	}
	return slices.Compact(names)
}

// unknownTypes returns what is known of each type that either side names, the table lacks, and the running nodes can be.
func (f fleet) unknownTypes(set requirement.Set) []map[string]string {
	var unknown []map[string]string
	// A list on one of these keys leaves no room for types that only a later key names.
	for _, key := range []string{
		requirement.InstanceType, requirement.Family, requirement.Category, requirement.Generation,
		requirement.InstancePrefix + "gpu-name", requirement.InstancePrefix + "accelerator-name",
	} {
		for _, r := range []requirement.Requirement{f.met[key], set[key]} {
			for _, name := range instance.UnknownValues(requirement.New(key, requirement.In, r.Named()...)) {
				if labels := labelsOfName(key, name); f.allows(labels) {
					unknown = append(unknown, labels)
				}
			}
		}
		if f.met[key].Operator() == requirement.In && (key == requirement.InstanceType || key == requirement.Family) {
			break
		}
	}
	return unknown
}

// familyScheme is how Karpenter takes the category and the generation from a type's name.
var familyScheme = regexp.MustCompile(`^([a-z]+)(?:-[0-9]+tb)?([0-9]+)`)

func labelsOfName(key, name string) map[string]string {
	labels := map[string]string{key: name}
	if family, size, found := strings.Cut(name, "."); found && key == requirement.InstanceType {
		labels[requirement.Family], labels[requirement.Size] = family, size
	}
	if parts := familyScheme.FindStringSubmatch(labels[requirement.Family]); parts != nil {
		labels[requirement.Category], labels[requirement.Generation] = parts[1], parts[2]
	}
	return labels
}

func (f fleet) allows(labels map[string]string) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(labels)), func(key string) bool { return !f.met.Allows(key, labels[key]) })
}

func (f fleet) checkUnknownType(labels map[string]string, set requirement.Set) share {
	worst := noNodes
	for key, r := range set {
		have := f.label(key)
		if value, known := labels[key]; known {
			have = labelValues{values: requirement.New(key, requirement.In, value)}
		}
		worst = max(worst, have.breaking(r))
	}
	return worst
}
