package manifest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// An edit that changes nothing goes through the printer, and must give the file back.
func TestCorpusSurvivesThePrinter(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Corpus(t), "*", "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no corpus files: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(data), reprint(t, string(data))); diff != "" {
			t.Errorf("%s changed:\n%s", filepath.Base(path), diff)
		}
	}
}

func reprint(t *testing.T, text string) string {
	t.Helper()
	file := ParseAll("in.yaml", []byte(text))
	var objects []*Object
	for _, o := range file.Objects {
		if o.Root != nil && len(o.Repeats) == 0 {
			o = o.Edit()
		}
		objects = append(objects, o)
	}
	out, err := file.Rewrite(objects)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}
