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

// Lookalike returns a known release whose CRDs declare exactly these fields: the preferred one if it
// does, or else the newest. Unlike a digest, that survives a tool that prints the YAML again.
func Lookalike(shapes []Shape, preferred release.Release) (release.Release, bool) {
	for _, r := range slices.Backward(append(release.All(), preferred)) {
		if !slices.ContainsFunc(shapes, func(s Shape) bool { return !s.isWithin(r) }) &&
			!slices.ContainsFunc(shapes, func(s Shape) bool { return len(r.Fields(s.APIVersion, s.Kind)) != len(s.Fields) }) {
			return r, true
		}
	}
	return release.Release{}, false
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
