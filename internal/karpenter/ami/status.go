package ami

import "github.com/karpenter-render/karpenter-render/internal/manifest"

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
