package release_test

import (
	"cmp"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// The rows about fields are written by hand, and the schemas come from upstream's CRDs.
func TestChangedFieldsAgreeWithTheCRDs(t *testing.T) {
	rows := 0
	for c := range release.AllChanges(release.Field | release.Enum | release.Required) {
		rows++
		r, kind := release.LastPatchOf(c.At), cmp.Or(c.NewKind, c.Kind)
		var agrees bool
		switch c.What {
		case release.Field:
			hasNew := c.New == "" || c.New == "spec" || r.HasField(r.Storage(kind), kind, c.New)
			agrees = hasNew && !r.HasField(r.Storage(c.Kind), c.Kind, c.Old)
		case release.Enum:
			agrees = r.HasValue(r.Storage(kind), kind, c.Path, c.New) && !r.HasValue(r.Storage(kind), kind, c.Path, c.Old)
		default:
			newest := release.Newest()
			agrees = r.Requires(r.Storage(kind), kind, c.Path+"."+c.New) && newest.Requires(newest.Storage(kind), kind, c.Path+"."+c.New)
		}
		if !agrees {
			t.Errorf("the CRDs of %s disagree with %+v", r, c)
		}
	}
	if rows == 0 {
		t.Error("the table has no fields")
	}
}
