// Package ami knows how AWS names the AMIs for EKS, and which of their releases exist for each Kubernetes version.
package ami

import (
	"regexp"
	"strconv"
	"strings"
)

// The families that an alias can pin, and the version that pins nothing.
const (
	AL2          = "al2"
	AL2023       = "al2023"
	Bottlerocket = "bottlerocket"
	Latest       = "latest"
)

// A Minor is the 34 of Kubernetes 1.34. Zero is a version that is not known.
type Minor int

// A minor has two digits. One digit is what is left of 1.30 where it was read as a number.
var kubernetesVersion = regexp.MustCompile(`^v?1\.([1-9]\d)(\.\d+)?([-+]\S*)?$`)

// MinorOf reads a version such as 1.31 or v1.31.4-eks-abc, and gives zero for anything else.
func MinorOf(version string) Minor {
	match := kubernetesVersion.FindStringSubmatch(strings.TrimSpace(version))
	if match == nil {
		return 0
	}
	minor, _ := strconv.Atoi(match[1]) // these are digits
	return Minor(minor)
}

func (m Minor) String() string { return "1." + strconv.Itoa(int(m)) }

// An Alias is a family and one of its releases, as in al2023@v20250915.
type Alias struct{ Family, Version string }

// ParseAlias gives Bottlerocket's versions their v, which is optional.
func ParseAlias(text string) Alias {
	family, version, _ := strings.Cut(text, "@")
	if bare := strings.TrimLeft(version, "v"); family == Bottlerocket && bottlerocketRelease.MatchString("v"+bare) {
		version = "v" + bare
	} else if family == Bottlerocket {
		version = bare
	}
	return Alias{family, version}
}

func (a Alias) String() string { return a.Family + "@" + a.Version }

var (
	amazonLinuxRelease  = regexp.MustCompile(`^v\d{8}$`)
	bottlerocketRelease = regexp.MustCompile(`^v\d+\.\d+\.\d+$`)
)

// IsPinned reports whether the alias names one release of a family that can be pinned.
func (a Alias) IsPinned() bool { return a.CanPin() && a.IsRelease() }

// IsRelease reports whether the version has the form of one of the family's releases.
func (a Alias) IsRelease() bool {
	if a.Family == Bottlerocket {
		return bottlerocketRelease.MatchString(a.Version)
	}
	return amazonLinuxRelease.MatchString(a.Version)
}

// CanPin is false for Windows, whose aliases are always the latest.
func (a Alias) CanPin() bool {
	return a.Family == AL2 || a.Family == AL2023 || a.Family == Bottlerocket
}

// An Image is what the name of one of AWS's AMIs says. The zero value is a name of another form.
type Image struct {
	Alias
	Minor Minor
}

var (
	al2023Name       = regexp.MustCompile(`^amazon-eks-node-al2023-[\w*-]+-(1\.\d\d)-(v\d{8})$`)
	al2Name          = regexp.MustCompile(`^amazon-eks-(?:arm64-|gpu-)?node-(1\.\d\d)-(v\d{8})$`)
	bottlerocketName = regexp.MustCompile(`^bottlerocket-aws-k8s-(1\.\d\d)-[\w*-]+-(v\d+\.\d+\.\d+)(?:-[0-9a-f*]+)?$`)

	bottlerocketPath = regexp.MustCompile(`^/aws/service/bottlerocket/aws-k8s-(1\.\d\d)[\w-]*/\w+/(\d+\.\d+\.\d+)[\w-]*/image_id$`)
	amazonLinuxPath  = regexp.MustCompile(`^/aws/service/eks/optimized-ami/.*/([^/]+)/image_id$`)
	forMinor         = regexp.MustCompile(`^\*?(?:amazon-eks-[\w*-]*|bottlerocket-aws-k8s-|Windows_Server-.*EKS_Optimized-|` +
		`/aws/service/(?:eks/optimized-ami/|bottlerocket/aws-k8s-|ami-windows-latest/.*EKS_Optimized-))(1\.\d\d)\b`)
)

// ImageOf reads the name or the public SSM parameter of one release's AMI.
func ImageOf(name string) Image {
	if match := amazonLinuxPath.FindStringSubmatch(name); match != nil {
		name = match[1]
	}
	for _, form := range []struct {
		family  string
		pattern *regexp.Regexp
	}{{AL2023, al2023Name}, {AL2, al2Name}, {Bottlerocket, bottlerocketName}, {Bottlerocket, bottlerocketPath}} {
		if match := form.pattern.FindStringSubmatch(name); match != nil {
			return Image{ParseAlias(form.family + "@" + match[2]), MinorOf(match[1])}
		}
	}
	return Image{}
}

// MinorIn returns the Kubernetes version in a name or a public SSM parameter of AWS's AMIs, which need not name a release.
func MinorIn(name string) Minor {
	if match := forMinor.FindStringSubmatch(name); match != nil {
		return MinorOf(match[1])
	}
	return 0
}
