package testenv

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// ProjectFiles returns the names of a checkout's files. It does not enter the top-level folders that git ignores,
// since a build that runs meanwhile may remove what they hold.
func ProjectFiles(t testing.TB, project fs.FS) []string {
	t.Helper()
	ignored, err := fs.ReadFile(project, ".gitignore")
	if err != nil {
		t.Fatal(err)
	}
	skipped := append(strings.Fields(string(ignored)), "/.git/")
	var names []string
	err = fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skipped, "/"+name+"/"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
