package ami

import (
	"cmp"
	"regexp"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Selected is one entry of a live EC2NodeClass's status.amis.
type Selected struct {
	ID, Name string
	Image
}

// StatusOf returns the AMIs that a live EC2NodeClass, which may be nil, selects now.
func StatusOf(class *manifest.Object) []Selected {
	if class == nil {
		return nil
	}
	var all []Selected
	for _, item := range class.Root.At("status.amis").Items() {
		if id, name := item.Get("id").Text(), item.Get("name").Text(); id != "" {
			all = append(all, Selected{id, name, ImageOf(name)})
		}
	}
	return all
}

// Common returns the release that all the AMIs are of, or zero.
func Common(all []Selected) Image {
	var common Image
	for i, one := range all {
		if i > 0 && one.Image != common {
			return Image{}
		}
		common = one.Image
	}
	return common
}

// CommonMinor returns the Kubernetes version that all the AMIs are for, or zero.
func CommonMinor(all []Selected) Minor {
	var common Minor
	for i, one := range all {
		if i > 0 && MinorIn(one.Name) != common {
			return 0
		}
		common = MinorIn(one.Name)
	}
	return common
}

// ImageOfTerm reads one of amiSelectorTerms that selects AWS's own AMIs by name or by SSM parameter.
func ImageOfTerm(term *manifest.Node) Image {
	if owner := term.Get("owner"); owner.Exists() && owner.Text() != "amazon" {
		return Image{}
	}
	name := cmp.Or(term.Get("name").Text(), term.Get("ssmParameter").Text())
	if floatingAL2.MatchString(name) {
		return Image{Alias{AL2, Latest}, MinorIn(name)}
	}
	return ImageOf(name)
}

// floatingAL2 follows the newest release. AL2 is the one family that lacks whole Kubernetes versions.
var floatingAL2 = regexp.MustCompile(`^amazon-eks-(arm64-|gpu-)?node-1\.\d\d-?v?\*$|` +
	`^/aws/service/eks/optimized-ami/1\.\d\d/amazon-linux-2(-arm64|-gpu)?/recommended/`)
