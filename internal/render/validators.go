package render

import (
	"crypto/sha256"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// Validators holds one validator for each release. Compiling a release's schemas takes far longer
// than using them, and many clusters share a release. A nil one keeps nothing.
type Validators struct {
	mutex     sync.Mutex
	byRelease map[release.Release]*validate.Validator
	// results holds a func() ([]validate.Problem, error) for each question.
	results sync.Map
}

// A question is all that the validation of one object depends on.
type question struct {
	validator    *validate.Validator
	placeholders string
	object       [sha256.Size]byte
}

// check validates equal objects once, since most clusters of a fleet get the same ones. Callers share the problems.
func (v *Validators) check(with *validate.Validator, o *manifest.Object, placeholders manifest.Placeholders) ([]validate.Problem, error) {
	check := func() ([]validate.Problem, error) { return with.Check(o.Root.Fields(), placeholders.In) }
	if v == nil {
		return check()
	}
	text, err := o.Root.MarshalJSON()
	if err != nil {
		return nil, err
	}
	q := question{validator: with, object: sha256.Sum256(text)}
	if placeholders.Extra != nil {
		q.placeholders = placeholders.Extra.String()
	}
	answer, _ := v.results.LoadOrStore(q, sync.OnceValues(check))
	return answer.(func() ([]validate.Problem, error))()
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
