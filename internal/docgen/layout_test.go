package docgen

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheMapInContributingNamesEveryPackage(t *testing.T) {
	project := os.DirFS("../..")
	page, err := fs.ReadFile(project, "CONTRIBUTING.md")
	if err != nil {
		t.Fatal(err)
	}
	var mapped, packages []string
	for _, row := range regexp.MustCompile("(?m)^\\| (`internal/[^|]*)\\|").FindAllSubmatch(page, -1) {
		mapped = append(mapped, strings.FieldsFunc(string(row[1]), func(r rune) bool { return strings.ContainsRune("`, ", r) })...)
	}
	err = fs.WalkDir(project, "internal", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".go" && !strings.Contains(name, "/testdata/") {
			packages = append(packages, path.Dir(name))
		}
		return err
	})
	if err != nil || len(packages) == 0 {
		t.Fatalf("found %d packages: %v", len(packages), err)
	}
	slices.Sort(mapped)
	slices.Sort(packages)
	if diff := cmp.Diff(slices.Compact(packages), mapped); diff != "" {
		t.Errorf("-folders +CONTRIBUTING.md:\n%s", diff)
	}
}
