package crd

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// A Shape is the fields that a CRD declares for one API version, with paths as release.Fields gives them.
type Shape struct {
	APIVersion, Kind string
	Fields           []string
}

// A Likeness says how the fields of one CRD compare with the known releases'.
type Likeness struct {
	// Adds says that it has a field or an API version that no known release has.
	Adds bool
	// Releases are those that declare exactly its other fields, newest first.
	Releases []release.Release
}

// Lookalikes compares the API versions of one CRD with the known releases'. Unlike a digest, that
// survives a tool that prints the YAML again, and a field that was added to an old copy.
func Lookalikes(shapes []Shape) Likeness {
	var like Likeness
	all := slices.Clone(release.All())
	slices.Reverse(all)
	var known []Shape
	for _, s := range shapes {
		fields := slices.DeleteFunc(slices.Clone(s.Fields), func(path string) bool {
			return !slices.ContainsFunc(all, func(r release.Release) bool { return r.HasField(s.APIVersion, s.Kind, path) })
		})
		like.Adds = like.Adds || len(fields) < len(s.Fields)
		if slices.ContainsFunc(all, func(r release.Release) bool { return r.Serves(s.APIVersion, s.Kind) }) {
			known = append(known, Shape{s.APIVersion, s.Kind, fields})
		}
	}
	for _, r := range all {
		differs := func(s Shape) bool { return !s.isWithin(r) || len(r.Fields(s.APIVersion, s.Kind)) != len(s.Fields) }
		if len(known) > 0 && !slices.ContainsFunc(known, differs) {
			like.Releases = append(like.Releases, r)
		}
	}
	return like
}

func (s Shape) isWithin(r release.Release) bool {
	return r.Serves(s.APIVersion, s.Kind) &&
		!slices.ContainsFunc(s.Fields, func(path string) bool { return !r.HasField(s.APIVersion, s.Kind, path) })
}

// IsKarpenters reports whether a CRD's name is in an API group of Karpenter's own, or is that of a CRD that it ships.
func IsKarpenters(name string) bool {
	_, group, _ := strings.Cut(name, ".")
	return group == "karpenter.sh" || group == "karpenter.k8s.aws" || release.IsCRDName(name)
}
