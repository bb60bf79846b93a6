package ami

import (
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// The table covers these Kubernetes versions, and the releases up to July 2026. Outside it, nothing is called missing.
const (
	OldestMinor Minor = 29
	NewestMinor Minor = 36
)

// NoAL2 is the first Kubernetes version without AL2 AMIs.
const NoAL2 Minor = 33

// A span bounds the releases for one Kubernetes version. The changelogs skip real releases, so there is no list of them.
type span struct {
	// first is the oldest release. If after is set, the oldest lies between the two.
	after, first string
	// last is the newest release, and gone the first that lacks the version. Both are empty while releases go on.
	last, gone string
	// knownTo is set if the releases end soon after this one, at a point that is not known.
	knownTo string
}

// spanOf follows CHANGELOG.md of awslabs/amazon-eks-ami at v20260724, for the standard images, and the changelog and
// pull requests of bottlerocket-os/bottlerocket. The images for accelerators began later.
func spanOf(family string, minor Minor) (span, bool) {
	const lastAL2 = "v20251209"
	s, ok := map[string]map[Minor]span{
		AL2023: {
			29: {first: "v20240213", last: "v20260318"},
			30: {first: "v20240514", knownTo: "v20260724"},
			31: {first: "v20240917"},
			32: {first: "v20241225"},
			33: {first: "v20250519"},
			34: {first: "v20250915"},
			35: {first: "v20260114"},
			36: {after: "v20260505", first: "v20260610"},
		},
		AL2: {
			29: {first: "v20240117", last: lastAL2},
			30: {first: "v20240514", last: lastAL2},
			31: {first: "v20240917", last: lastAL2},
			32: {first: "v20241225", last: lastAL2},
		},
		Bottlerocket: {
			29: {first: "v1.18.0", gone: "v1.58.0"},
			30: {first: "v1.20.0", knownTo: "v1.61.0"},
			31: {first: "v1.22.0"},
			32: {first: "v1.30.0"},
			33: {first: "v1.39.0"},
			34: {first: "v1.47.0"},
			35: {first: "v1.53.0"},
			36: {first: "v1.61.0"},
		},
	}[family][minor]
	return s, ok
}

// Availability says whether an alias has an AMI for a Kubernetes version.
type Availability int

// The availabilities.
const (
	Unknown Availability = iota
	// Available takes a release within the table's bounds to exist.
	Available
	Missing
)

// For looks the alias up. For one that is missing it gives a sentence that says which releases there are.
func (a Alias) For(minor Minor) (Availability, string) {
	s, listed := spanOf(a.Family, minor)
	switch {
	case a.Family == AL2 && minor >= NoAL2:
		return Missing, fmt.Sprintf("There are no AL2 AMIs for Kubernetes %s or later.", NoAL2)
	case a.Version == Latest:
		return Available, ""
	case !listed || !a.IsPinned():
		return Unknown, ""
	case s.after != "" && a.compare(s.after) <= 0:
		return Missing, fmt.Sprintf("The %s releases for Kubernetes %s start after %s.", a.Family, minor, s.after)
	case s.after == "" && a.compare(s.first) < 0:
		return Missing, fmt.Sprintf("The %s releases for Kubernetes %s start with %s.", a.Family, minor, s.first)
	case s.last != "" && a.compare(s.last) > 0:
		return Missing, fmt.Sprintf("The %s releases for Kubernetes %s end with %s.", a.Family, minor, s.last)
	case s.gone != "" && a.compare(s.gone) >= 0:
		return Missing, fmt.Sprintf("The %s releases for Kubernetes %s end before %s.", a.Family, minor, s.gone)
	case a.compare(s.first) < 0, s.knownTo != "" && a.compare(s.knownTo) > 0:
		return Unknown, ""
	}
	return Available, ""
}

// compare takes a date for a major version.
func (a Alias) compare(release string) int {
	version, err := semver.NewVersion(a.Version)
	if err != nil {
		return 0 // a number too long to be a release
	}
	return version.Compare(semver.MustParse(release))
}

// First returns the oldest release of a family that is known to have AMIs for a Kubernetes version. Its version is empty if none is.
func First(family string, minor Minor) Alias {
	s, _ := spanOf(family, minor)
	return Alias{family, s.first}
}
