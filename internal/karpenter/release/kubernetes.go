package release

import (
	"fmt"
	"regexp"
	"strings"
)

var kubernetesVersion = regexp.MustCompile(`^\s*v?(\d{1,4}\.\d{1,4})(\.\d+)?([-+]\S*)?\s*$`)

// Kubernetes returns the oldest and newest Kubernetes lines that upstream lists for r.
// Both are "" for 0.19 and 0.20, which it does not list.
func (r Release) Kubernetes() (oldest, newest string) {
	ranges := r.values(kubernetes)
	if len(ranges) == 0 {
		return "", ""
	}
	oldest, newest, _ = strings.Cut(ranges[0], " to ")
	return oldest, newest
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
	// A range that is borrowed from an earlier minor version may have grown since.
	borrowed := r.assumes(kubernetes) || !r.sameLine(r.Nearest())
	return line.AtLeast(oldest) && (borrowed || line.Compare(bound(newest)) <= 0), nil
}

// ListsKubernetes is SupportsKubernetes without the benefit of the doubt: the version lies in the range that Kubernetes returns.
func (r Release) ListsKubernetes(version string) bool {
	match := kubernetesVersion.FindStringSubmatch(version)
	oldest, newest := r.Kubernetes()
	return match != nil && oldest != "" && bound(match[1]).AtLeast(oldest) && bound(match[1]).Compare(bound(newest)) <= 0
}
