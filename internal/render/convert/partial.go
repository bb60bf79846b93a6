package convert

import "github.com/karpenter-render/karpenter-render/internal/manifest"

// DropUnknown removes the values that errors have left unknown, and reports whether nothing is left
// of the node. It makes a usable object of an incomplete one, such as a base that overlays fill in.
func DropUnknown(n *manifest.Node) bool {
	return n.Value == Unknown || n.RemoveFunc(DropUnknown) && len(n.Children) == 0
}
