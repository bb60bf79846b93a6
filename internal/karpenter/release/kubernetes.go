package release

import (
	"fmt"
	"regexp"
	"slices"
)

// matrix is upstream's compatibility matrix, newest first. A row holds until the next release listed.
var matrix = []kubernetesRange{
	{"1.15", "1.26", "1.37"}, // from the provider's pkg/providers/version/version.go
	{"1.13", "1.26", "1.36"},
	{"1.9", "1.26", "1.35"},
	{"1.6", "1.26", "1.34"},
	{"1.5", "1.26", "1.33"},
	{"1.2", "1.25", "1.32"},
	{"1.0.5", "1.25", "1.31"},
	{"1.0", "1.25", "1.30"},
	{"0.37", "1.23", "1.30"},
	{"0.34", "1.23", "1.29"},
	{"0.31", "1.23", "1.28"},
	{"0.28", "1.23", "1.27"},
	{"0.25", "1.21", "1.25"},
	{"0.21", "1.21", "1.24"},
}

// matrixEnd is the first line that the matrix says nothing about. It may support a newer Kubernetes.
const matrixEnd = "1.16"

type kubernetesRange struct {
	from, oldest, newest string
}

var kubernetesVersion = regexp.MustCompile(`^\s*v?(\d{1,4}\.\d{1,4})(\.\d+)?([-+]\S*)?\s*$`)

// Kubernetes returns the oldest and newest Kubernetes lines that upstream lists for r.
// Both are "" for 0.19 and 0.20, which it does not list.
func (r Release) Kubernetes() (oldest, newest string) {
	i := slices.IndexFunc(matrix, func(row kubernetesRange) bool { return r.AtLeast(row.from) })
	if i < 0 {
		return "", ""
	}
	return matrix[i].oldest, matrix[i].newest
}

// SupportsKubernetes reports whether a cluster version, such as 1.31 or v1.31.4-eks-abc, lies in
// r's range. Where upstream's limit is not known, it does.
func (r Release) SupportsKubernetes(version string) (bool, error) {
	match := kubernetesVersion.FindStringSubmatch(version)
	if match == nil {
		return false, fmt.Errorf("%q is not a Kubernetes version such as 1.31 or v1.31.4", version)
	}
	oldest, newest := r.Kubernetes()
	if oldest == "" {
		return true, nil
	}
	line := bound(match[1])
	return line.AtLeast(oldest) && (r.AtLeast(matrixEnd) || line.Compare(bound(newest)) <= 0), nil
}
