// Package release describes the known Karpenter releases: which exist, what each one serves and
// stores, which fields it knows, and what lies on the way from one to another.
//
// The facts that can be read from upstream's files are in releases.tsv, fields.tsv and support.tsv, which
// `make add-release` writes. Those that only upstream's documentation gives are tables in this package:
// changes.go has what each release removed, renamed or does differently.
package release

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// A Release is one version of Karpenter's AWS provider. Releases are comparable with ==,
// and the zero value means unset.
type Release struct {
	major, minor, patch int
}

// Parse reads an exact version, with or without a leading v. A version that upstream may have
// published since this build was made is accepted; one that it skipped is an error.
func Parse(text string) (Release, error) {
	r, ok := exact(text)
	if !ok {
		return Release{}, fmt.Errorf("%q is not an exact version such as %s", text, Newest())
	}
	all := known().releases
	next, found := slices.BinarySearchFunc(all, r, Release.Compare)
	switch {
	case found, next == len(all):
		return r, nil
	case next == 0:
		return Release{}, fmt.Errorf("release %s is too old: the oldest supported is %s", r, all[0])
	case all[next-1].sameLine(r) && !all[next].sameLine(r):
		return r, nil
	}
	return Release{}, fmt.Errorf("there is no release %s: its neighbours are %s and %s", r, all[next-1], all[next])
}

// MustParse is Parse for a version written in source code.
func MustParse(text string) Release {
	r, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return r
}

// IsExact reports whether text has the form of one version, rather than of a constraint.
func IsExact(text string) bool {
	_, ok := exact(text)
	return ok
}

func exact(text string) (Release, bool) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "v")
	r, ok := scan(text)
	return r, ok && r.String() == text
}

// scan reads two or three dotted numbers without allocating, since rules compare releases for every object.
func scan(text string) (Release, bool) {
	major, rest, _ := strings.Cut(text, ".")
	minor, patch, hasPatch := strings.Cut(rest, ".")
	if !hasPatch {
		patch = "0"
	}
	var parts [3]int
	for i, digits := range [3]string{major, minor, patch} {
		n, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			return Release{}, false
		}
		parts[i] = int(n)
	}
	return Release{parts[0], parts[1], parts[2]}, true
}

// bound reads a version from our own source or tables, where a malformed one is a programming error.
func bound(text string) Release {
	r, ok := scan(text)
	if !ok {
		panic("release: malformed version " + strconv.Quote(text))
	}
	return r
}

// Matching returns the known releases that satisfy a constraint such as 1.0, ~0.37 or
// ">=1.2 <1.5", oldest first. It is an error if there are none.
func Matching(constraint string) ([]Release, error) {
	c, err := semver.NewConstraint(constraint)
	if err != nil {
		return nil, fmt.Errorf("%q is neither a version such as %s nor a constraint such as ~%s", constraint, Newest(), Newest().Line())
	}
	var matches []Release
	for _, r := range known().releases {
		if c.Check(r.semver()) {
			matches = append(matches, r)
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("no known release matches %q: they run from %s to %s, and a newer one needs its exact version",
			constraint, known().releases[0], Newest())
	}
	return matches, nil
}

// Resolve returns the release that an exact version names, or the newest that matches a constraint.
func Resolve(text string) (Release, error) {
	if IsExact(text) {
		return Parse(text)
	}
	matches, err := Matching(text)
	if err != nil {
		return Release{}, err
	}
	return matches[len(matches)-1], nil
}

// All returns every known release, oldest first.
func All() []Release { return slices.Clone(known().releases) }

// Newest returns the newest known release.
func Newest() Release {
	all := known().releases
	return all[len(all)-1]
}

// IsZero reports whether r is unset.
func (r Release) IsZero() bool { return r == Release{} }

// String returns the version without a v, such as 1.14.1, or "" if r is unset.
func (r Release) String() string {
	if r.IsZero() {
		return ""
	}
	return r.Line() + "." + strconv.Itoa(r.patch)
}

// MarshalText makes a release a string in JSON.
func (r Release) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Line returns the minor line, such as 1.14.
func (r Release) Line() string { return strconv.Itoa(r.major) + "." + strconv.Itoa(r.minor) }

// Compare orders releases by version. That is not the order of their features: 0.33.6 serves v1 and 0.37.0 does not.
func (r Release) Compare(other Release) int {
	return cmp.Or(cmp.Compare(r.major, other.major), cmp.Compare(r.minor, other.minor), cmp.Compare(r.patch, other.patch))
}

// AtLeast reports whether r is version, given in two or three parts, or later.
func (r Release) AtLeast(version string) bool { return r.Compare(bound(version)) >= 0 }

// Before reports whether r is earlier than version, given in two or three parts.
func (r Release) Before(version string) bool { return !r.AtLeast(version) }

// Satisfies reports whether r meets a constraint. Nothing meets a malformed one.
func (r Release) Satisfies(constraint string) bool {
	// Nearly every pin is one release, and parsing a constraint was a large part of checking a fleet.
	if strings.Count(constraint, ".") == 2 && strings.TrimLeft(constraint, "0123456789.") == "" {
		return r.String() == constraint
	}
	c, err := semver.NewConstraint(constraint)
	return err == nil && c.Check(r.semver())
}

// Known reports whether r is a known release. If not, it carries the facts of Nearest.
func (r Release) Known() bool { return !r.IsZero() && r.Nearest() == r }

// Nearest returns the newest known release that is not newer than r.
func (r Release) Nearest() Release {
	all := known().releases
	i, found := slices.BinarySearchFunc(all, r, Release.Compare)
	switch {
	case found:
		return r
	case i == 0:
		return Release{}
	}
	return all[i-1]
}

// LastPatch returns the newest known patch of r's line, or r itself if that is newer.
func (r Release) LastPatch() Release {
	if last := (Release{major: r.major, minor: r.minor + 1, patch: -1}).Nearest(); last.Compare(r) > 0 {
		return last
	}
	return r
}

func (r Release) sameLine(other Release) bool {
	return r.major == other.major && r.minor == other.minor
}

func (r Release) semver() *semver.Version {
	return semver.New(uint64(r.major), uint64(r.minor), uint64(r.patch), "", "")
}
