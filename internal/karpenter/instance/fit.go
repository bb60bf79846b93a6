package instance

import (
	"iter"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// Fitting yields the known types that meet the requirements under an AMI family, such as AL2023 or Windows2022. With the family "",
// which stands for an unknown one, the operating system is not tested. Keys that depend on neither the type nor the family always pass.
func Fitting(requirements requirement.Set, amiFamily string) iter.Seq[Type] {
	type test struct {
		column int
		requirement.Requirement
	}
	var tests []test
	for key, r := range requirements {
		if column, ok := load().labels[key]; ok {
			tests = append(tests, test{column, r})
		}
	}
	if OS(amiFamily) == "windows" {
		tests = append(tests, test{load().labels[requirement.Arch], requirement.New(requirement.Arch, requirement.In, "amd64")})
	}
	return func(yield func(Type) bool) {
		if _, conflicts := FamilyConflict(requirements, amiFamily); conflicts {
			return
		}
	types:
		for t := range All() {
			for _, test := range tests {
				if value := t.cells[test.column]; value == absent && !test.AllowsAbsent() || value != absent && !test.Has(value) {
					continue types
				}
			}
			if !yield(t) {
				return
			}
		}
	}
}

// OS returns the kubernetes.io/os of an AMI family's nodes, and "" for the family "".
func OS(amiFamily string) string {
	switch {
	case amiFamily == "":
		return ""
	case strings.HasPrefix(amiFamily, "Windows"):
		return "windows"
	}
	return "linux"
}

// WindowsBuild returns the node.kubernetes.io/windows-build of an AMI family's nodes, or "".
func WindowsBuild(amiFamily string) string {
	return map[string]string{"Windows2019": "10.0.17763", "Windows2022": "10.0.20348", "Windows2025": "10.0.26100"}[amiFamily]
}

// FamilyConflict returns the key of a requirement that no node of an AMI family meets, whatever its type.
func FamilyConflict(requirements requirement.Set, amiFamily string) (key string, found bool) {
	os, build := OS(amiFamily), WindowsBuild(amiFamily)
	wanted, wantsBuild := requirements[requirement.WindowsBuild]
	switch {
	case os == "":
		return "", false
	case !requirements.Allows(requirement.OS, os):
		return requirement.OS, true
	case os == "windows" && !requirements.Allows(requirement.Arch, "amd64"):
		return requirement.Arch, true
	case wantsBuild && (os == "linux" && !wanted.AllowsAbsent() || build != "" && !wanted.Has(build)):
		return requirement.WindowsBuild, true
	}
	return "", false
}

// UnknownValues returns the values that a requirement lists and no known type has, such as a family that is misspelt or new.
func UnknownValues(r requirement.Requirement) []string {
	listed, _ := r.Values()
	if len(listed) == 0 || !Describes(r.Key) {
		return nil
	}
	return slices.DeleteFunc(listed, func(value string) bool {
		_, known := slices.BinarySearch(KnownValues(r.Key), value)
		return known
	})
}
