package release_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A string that is nothing but a release, or a constraint on releases, is there to be compared. Messages may name releases.
var releaseLiteral = regexp.MustCompile("^[\"`]([\\s<>=~^|,-]*v?(0\\.[1-3]\\d|1\\.\\d+|2\\.0)(\\.(\\d+|x))?)+[\"`]$")

// Other code takes its release numbers from the milestones, so that a new release changes one package.
func TestReleaseNumbersStayInKarpenterAndTheConversionRules(t *testing.T) {
	const root = "../../.."
	skipped := []string{filepath.Join(root, "internal/karpenter"), filepath.Join(root, "internal/render/convert")}
	files, read := token.NewFileSet(), 0
	visit := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(skipped, path), entry.Name() == "testdata":
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		read++
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && releaseLiteral.MatchString(literal.Value) {
				t.Errorf("%s: name %s in milestones.go", files.Position(literal.Pos()), literal.Value)
			}
		}
		return nil
	}
	for _, dir := range []string{"internal", "cmd", "fn", "argocd"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), visit); err != nil {
			t.Fatal(err)
		}
	}
	if read == 0 {
		t.Error("no Go file was read")
	}
}
