package requirement

import (
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Set holds, for each normalized key, the intersection of the requirements on it. A key that it lacks is not constrained.
type Set map[string]Requirement

// NewSet intersects requirements key by key.
func NewSet(requirements ...Requirement) Set {
	s := Set{}
	s.Add(requirements...)
	return s
}

// Read returns the requirement in a map with key, operator, values and minValues.
func Read(item *manifest.Node) Requirement {
	var values []string
	for _, value := range item.Get("values").Items() {
		values = append(values, value.Text())
	}
	r := New(item.Get("key").Text(), item.Get("operator").Text(), values...)
	if least, ok := item.Get("minValues").Int(); ok {
		r.MinValues = int(least)
	}
	return r
}

// ReadList returns the set of a list such as a NodePool's requirements or a pod's matchExpressions.
func ReadList(list *manifest.Node) Set {
	s := Set{}
	for _, item := range list.Items() {
		s.Add(Read(item))
	}
	return s
}

// ReadLabels returns the set of a map such as a NodePool's labels or a pod's nodeSelector.
func ReadLabels(labels *manifest.Node) Set {
	s := Set{}
	for _, label := range labels.Entries() {
		s.Add(New(label.Key, In, label.Text()))
	}
	return s
}

// Add narrows the set.
func (s Set) Add(requirements ...Requirement) {
	for _, r := range requirements {
		if existing, ok := s[r.Key]; ok {
			r = r.Intersect(existing)
		}
		s[r.Key] = r
	}
}

// Intersect returns a new set of what both allow.
func (s Set) Intersect(other Set) Set {
	both := make(Set, len(s)+len(other))
	maps.Copy(both, s)
	for _, r := range other {
		both.Add(r)
	}
	return both
}

// Keys returns the keys in order.
func (s Set) Keys() []string {
	return slices.Sorted(maps.Keys(s))
}

// Allows reports whether a node may have this label.
func (s Set) Allows(key, value string) bool {
	r, constrained := s[Normalize(key)]
	return !constrained || r.Has(value)
}
