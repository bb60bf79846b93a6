package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestARootKeepsReadsInside(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	err := errors.Join(
		os.Mkdir("repo", 0o700), os.Mkdir("repo2", 0o700), os.WriteFile("repo/a", nil, 0o600), os.WriteFile("repo2/b", nil, 0o600),
		os.Symlink(filepath.Join(dir, "repo/a"), "repo/absolute"), os.Symlink("../repo2", "repo/out"), os.Symlink("repo", "alias"),
	)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]struct{ holds, reads bool }{
		"repo/a": {true, true}, "repo/absolute": {true, true}, "alias/a": {true, true}, "repo/new/file": {true, false},
		"repo2/b": {}, "repo/../repo2/b": {}, "repo/out/b": {}, "repo/out/new": {},
	} {
		_, err := Root("alias").ReadFile(path)
		if holds := Root("alias").Holds(path); holds != want.holds || (err == nil) != want.reads {
			t.Errorf("%s: got %v and the error %v, want %+v", path, holds, err, want)
		}
	}
}
