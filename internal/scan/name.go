// Package scan finds the names that a Karpenter release no longer knows, in any text: API
// versions, kinds, fields, labels, annotations, taints, tags, settings, chart values and metrics. Nothing
// refuses such a name, so whatever relies on it stops working in silence.
//
// The names are tables of steps. Keys, API versions and metrics are unmistakable, and are looked
// for line by line. Kinds, settings and chart values are ordinary words, and count only where a
// file's outline shows that they are Karpenter's.
package scan

import (
	"cmp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A step is the end of one name.
type step struct {
	name string
	// gone is the first release without the name.
	gone string
	// back is the release that has it again, if one does.
	back string
	// next is the successor, which may have a step of its own.
	next string
	// advice replaces the plain advice to use the successor, where that would not be enough.
	advice string
}

// A table holds the steps of one family of names.
type table []step

// A Dead name is one that a release no longer knows.
type Dead struct {
	Name string
	// Gone is the first release line without the name.
	Gone string
	// Successor is the name that the release uses instead, if there is one.
	Successor string

	advice string
}

// judge follows a name's renames as far as the target.
func (t table) judge(name string, target release.Release) (Dead, bool) {
	dead := Dead{Name: name, Successor: name}
	for dead.Successor != "" {
		i := slices.IndexFunc(t, func(s step) bool { return s.name == dead.Successor })
		if i < 0 || target.Before(t[i].gone) || t[i].back != "" && target.AtLeast(t[i].back) {
			break
		}
		dead.Gone, dead.Successor, dead.advice = cmp.Or(dead.Gone, t[i].gone), t[i].next, cmp.Or(t[i].advice, dead.advice)
	}
	return dead, dead.Gone != ""
}

// Fix says what to write instead.
func (d Dead) Fix() string {
	switch {
	case d.advice != "":
		return d.advice
	case d.Successor != "":
		return "Use " + d.Successor + "."
	}
	return "It has no successor: remove what relies on it."
}

// Message says what became of the name.
func (d Dead) Message() string {
	if d.Successor == "" {
		return d.Name + " is gone from Karpenter " + d.Gone + " on."
	}
	return d.Name + " is gone from Karpenter " + d.Gone + " on; its successor is " + d.Successor + "."
}
