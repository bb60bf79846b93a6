package repo_test

import (
	"os"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/repo"
)

func TestWriteIsAllOrNothing(t *testing.T) {
	old := []byte("old")
	for want, last := range map[string]repo.Change{
		"every file is as it was": {Path: "missing/new", After: []byte("new")},
		"edited during the run":   {Path: "second", Before: []byte("stale"), After: []byte("new")},
	} {
		t.Chdir(t.TempDir())
		for _, name := range []string{"first", "second"} {
			if err := os.WriteFile(name, old, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		err := repo.Write([]repo.Change{{Path: "first", Before: old, After: []byte("new")}, {Path: "added", After: []byte("new")}, last})
		first, _ := os.ReadFile("first")
		entries, _ := os.ReadDir(".")
		if err == nil || !strings.Contains(err.Error(), want) || string(first) != "old" || len(entries) != 2 {
			t.Errorf("error %v, first is %q, the folder has %v", err, first, entries)
		}
	}
}
