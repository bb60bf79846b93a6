package plan

import (
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A requirement limits one label of a pool's nodes. The controller replaces a node that breaks it.
type requirement struct {
	key, operator string
	values        []string
}

func requirementsOf(list *manifest.Node) []requirement {
	var all []requirement
	for _, item := range list.Items() {
		r := requirement{key: item.Get("key").Text(), operator: item.Get("operator").Text()}
		for _, value := range item.Get("values").Items() {
			r.values = append(r.values, value.Text())
		}
		all = append(all, r)
	}
	return all
}

// tightened returns the new requirements that a node launched under the old ones could break.
func tightened(before, after *manifest.Node) []requirement {
	old := requirementsOf(before)
	return slices.DeleteFunc(requirementsOf(after), func(r requirement) bool { return slices.ContainsFunc(old, r.followsFrom) })
}

// followsFrom reports whether every node that meets old meets r too.
func (r requirement) followsFrom(old requirement) bool {
	switch {
	case r.key != old.key:
		return false
	case old.operator == "In":
		return !slices.ContainsFunc(old.values, func(value string) bool { return !r.admits(value) })
	case r.operator != old.operator:
		return false
	case r.operator == "NotIn":
		return !slices.ContainsFunc(r.values, old.admits)
	}
	return slices.Equal(r.values, old.values) || (len(old.values) == 1 && r.admits(old.values[0]))
}

// admits reports whether a node whose label has this value meets the requirement.
func (r requirement) admits(value string) bool {
	switch r.operator {
	case "In", "NotIn":
		return slices.Contains(r.values, value) == (r.operator == "In")
	case "Exists", "DoesNotExist":
		return r.operator == "Exists"
	}
	n, err := strconv.Atoi(value)
	if err != nil || len(r.values) != 1 {
		return false
	}
	bound, err := strconv.Atoi(r.values[0])
	return err == nil && map[string]bool{"Gt": n > bound, "Gte": n >= bound, "Lt": n < bound, "Lte": n <= bound}[r.operator]
}
