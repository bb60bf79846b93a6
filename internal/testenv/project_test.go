package testenv

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestProjectFilesLeaveOutWhatABuildWrites(t *testing.T) {
	got := ProjectFiles(t, fstest.MapFS{
		".gitignore": {Data: []byte("/bin/\n/dist/\n")}, ".git/HEAD": {}, "bin/bundle/a.yaml": {}, "dist/a.txt": {}, "fn/bin/a.go": {},
	})
	if want := []string{".gitignore", "fn/bin/a.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
