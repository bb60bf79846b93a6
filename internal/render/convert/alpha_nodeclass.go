package convert

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func dropTypeMarkers(e *Edit) {
	e.Root.Drop("spec.apiVersion")
	e.Root.Drop("spec.kind")
}

func launchTemplateUp(e *Edit) {
	const path = "spec.launchTemplate"
	if e.has(path) {
		e.report(finding.NoSuccessor, path,
			"launchTemplate is "+strconv.Quote(e.text(path))+", but an EC2NodeClass cannot use a launch template. "+
				"Its AMI, user data, security groups, instance profile and volumes are stored in AWS, so they cannot be converted.",
			"Copy those settings into the manifest and delete launchTemplate, or add an EC2NodeClass named "+e.Name()+" to the input.")
		for _, restated := range []string{"spec.instanceProfile", "spec.securityGroupSelector"} {
			e.Root.Default(restated, manifest.NewString(Unknown))
		}
	}
	e.Root.Drop(path)
}

// defaultFamilyUp writes alpha's default, which applied even with an amiSelector
// (karpenter-provider-aws v0.32.10, pkg/providers/amifamily/resolver.go).
func defaultFamilyUp(e *Edit) {
	if !e.has(amiFamily) {
		e.at("spec").SetAt(0, "amiFamily", manifest.NewString("AL2"))
	}
}

// identityUp supplies what alpha took from the controller's settings. A profile's name is not a role's.
func identityUp(e *Edit) {
	const path = "spec.instanceProfile"
	if e.text(path) != "" {
		return
	}
	e.Root.Drop(path)
	set := func(key, value string) { e.at("spec").SetAfter("amiFamily", key, manifest.NewString(value)) }
	switch {
	case e.options.Role != "":
		set("role", e.options.Role)
	case e.options.InstanceProfile != "":
		set("instanceProfile", e.options.InstanceProfile)
	case e.settings.instanceProfile != "":
		set("instanceProfile", e.settings.instanceProfile)
	default:
		e.report(finding.NoNodeIdentity, path,
			"instanceProfile is not set. An EC2NodeClass needs an instance profile or a role, and does not fall back to the controller's "+
				"aws.defaultInstanceProfile.",
			"Set the option instanceProfile (--instance-profile) to that value, or the option role (--role) to the nodes' IAM role.")
		set("role", Unknown)
	}
}

// globalTagsUp puts the controller's tags underneath the template's own.
func globalTagsUp(e *Edit) {
	if len(e.settings.tags) > 0 && e.readable("spec.tags", manifest.Map) {
		tags := e.Root.Ensure("spec.tags")
		for _, key := range slices.Sorted(maps.Keys(e.settings.tags)) {
			if !tags.Get(key).Exists() {
				tags.Set(key, manifest.NewString(e.settings.tags[key]))
			}
		}
	}
	dropEmptyClassFields(e)
}

// metadataOptionsUp writes out what alpha did for an absent block. It left a partial block to EC2.
func metadataOptionsUp(e *Edit) {
	if !e.readable(metadataOptions, manifest.Map) {
		return
	}
	if !e.has(metadataOptions) {
		writeMetadataOptions(e, e.options.IPv6, e.hopLimitOr(2))
		return
	}
	if !e.has(metadataOptions+".httpTokens") || !e.has(hopLimit) && e.options.IMDSHopLimit == 0 {
		e.report(finding.PartialMetadataOptions, metadataOptions,
			"metadataOptions leaves httpTokens or httpPutResponseHopLimit to EC2's defaults. An EC2NodeClass defaults to required tokens and a "+
				"hop limit of 2, so IMDSv1 may stop working.",
			"Set httpTokens and httpPutResponseHopLimit explicitly.")
	}
	e.Root.Default(hopLimit, manifest.NewInt(e.hopLimitOr(2)))
}

func volumeSizesUp(e *Edit) {
	for i := range e.at(disks).Items() {
		normalizeVolumeSize(e, item(disks, i)+".ebs.volumeSize")
	}
}

var volumeSize = regexp.MustCompile(`^([1-9]\d{0,4})(Gi|G|Ti|T)$`)

// isVolumeSize follows beta's pattern, whose range for Ti leaves out 18, 19, 28, 29, 38, 39, 48 and 49.
func isVolumeSize(text string) bool {
	parts := volumeSize.FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	n, _ := strconv.Atoi(parts[1])
	if parts[2] == "Ti" && n > 10 && n < 50 && n%10 >= 8 {
		return false
	}
	return n <= map[string]int{"Gi": 59000, "G": 64000, "Ti": 58, "T": 64}[parts[2]]
}

// normalizeVolumeSize rewrites a size in a spelling that beta takes, and reports whether that changed
// the quantity. It gives the GiB that EC2 was sent since 0.24: the size triggers drift, so it must not depend on the option from.
func normalizeVolumeSize(e *Edit, path string) bool {
	n := e.at(path)
	if !n.Exists() || isVolumeSize(n.Value) || e.placeholders.In(n.Value) {
		return false
	}
	// A huge exponent would take long to expand.
	size, err := resource.ParseQuantity(n.Value[:min(len(n.Value), 32)])
	if err != nil || strings.ContainsAny(n.Value, "eE") && len(n.Value) > 8 || size.Cmp(resource.MustParse("1G")) < 0 ||
		size.Cmp(resource.MustParse("64T")) > 0 {
		e.report(finding.InvalidField, path, fmt.Sprintf("volumeSize is %q, and must be from 1G to 64T.", n.Value), "Write a size such as 100Gi.")
		e.markUnknown(path)
		return false
	}
	if canonical := size.String(); isVolumeSize(canonical) {
		n.SetText(canonical)
		return false
	}
	const gib = 1 << 30
	n.SetText(fmt.Sprintf("%dGi", (size.Value()+gib-1)/gib))
	return true
}
