package render

import (
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// WarmUp loads what a render would otherwise load on first use, whatever its input and release.
// It is for another goroutine to run while the input is read or built, and changes no result.
func WarmUp() {
	release.LoadFields()
	release.Newest().Defects()
	validate.WarmUp()
	instance.All()
}
