package render

import (
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// Validators holds one validator for each release. Compiling a release's schemas takes far longer
// than using them, and many clusters share a release. A nil one keeps nothing.
type Validators struct {
	mutex     sync.Mutex
	byRelease map[release.Release]*validate.Validator
}

func (v *Validators) of(r release.Release, files []crd.File) *validate.Validator {
	// The CRDs of an unknown release are whichever the input or the source has.
	if v == nil || !r.Known() {
		return validate.New(files)
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.byRelease == nil {
		v.byRelease = map[release.Release]*validate.Validator{}
	}
	if v.byRelease[r] == nil {
		v.byRelease[r] = validate.New(files)
	}
	return v.byRelease[r]
}
