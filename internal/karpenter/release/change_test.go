package release_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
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
			agrees = !slices.ContainsFunc(release.All(), func(r release.Release) bool {
				return r.Has(c) != r.Requires(r.Storage(kind), kind, c.Path+"."+c.New)
			})
		}
		if !agrees {
			t.Errorf("the CRDs of %s disagree with %+v", r, c)
		}
	}
	if rows == 0 {
		t.Error("the table has no fields")
	}
}

// A post-install Job can hang an Argo CD sync, and without instanceProfile an AWSNodeTemplate cannot be converted.
func TestReleasesThatUpstreamsFilesShowToBeBad(t *testing.T) {
	reads, err := os.ReadFile(filepath.Join(testenv.UpstreamData(t), "chart-reads.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	// These bugs are in the controller's code, so no file here shows them.
	inCode := []string{"0.28.0", "0.29.1", "1.0.1", "1.0.2", "1.0.3", "1.8.4"}
	for _, r := range release.All() {
		hasJob := strings.Contains(string(reads), "\n"+r.String()+"\tpostInstallHook")
		stored := r.Storage("EC2NodeClass")
		lacksProfile := stored != "" && !r.HasField(stored, "EC2NodeClass", "spec.instanceProfile")
		isBad := slices.ContainsFunc(r.Defects(), func(h release.Hazard) bool { return h.Bad })
		if want := hasJob || lacksProfile || slices.Contains(inCode, r.String()); isBad != want {
			t.Errorf("%s: bad is %t, want %t", r, isBad, want)
		}
	}
}
