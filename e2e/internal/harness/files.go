package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ReadFile returns a file's text.
func ReadFile(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Glob returns the paths that match, and ends the test if there are none, so that a loop over them cannot pass empty.
func Glob(t testing.TB, pattern ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(pattern...))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s (%v)", filepath.Join(pattern...), err)
	}
	return paths
}

// A Tree maps the slash-separated paths of a folder's files to their text.
type Tree map[string]string

// ReadTree reads every file below dir.
func ReadTree(t testing.TB, dir string) Tree {
	t.Helper()
	tree := Tree{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[path] = ReadFile(t, dir, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Write puts the files into a new folder that lasts as long as the test, and returns it.
func (tree Tree) Write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range tree {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// CodeBlocks returns the fenced blocks of one language under a "## " heading of a Markdown page, so that a test can run
// what the page says.
func CodeBlocks(t testing.TB, page, heading, language string) []string {
	t.Helper()
	_, section, _ := strings.Cut(ReadFile(t, page), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var blocks []string
	for _, fenced := range strings.Split(section, "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(fenced, "\n```")
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block under %q", page, language, heading)
	}
	return blocks
}
