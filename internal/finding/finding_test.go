package finding

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// projectFiles returns the joined text of the files in internal whose slash-separated paths match.
func projectFiles(t *testing.T, pattern string) string {
	t.Helper()
	var text strings.Builder
	match := regexp.MustCompile(pattern)
	err := filepath.WalkDir("../../internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !match.MatchString(filepath.ToSlash(path)) {
			return err
		}
		data, err := os.ReadFile(path)
		text.Write(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestEveryCodeHasAnExplanationAndACase(t *testing.T) {
	goldens := projectFiles(t, `/testdata/.*findings\.txt$`)
	declared := regexp.MustCompile(`\w+\s+Code = "(.*)"`).FindAllStringSubmatch(projectFiles(t, `/internal/finding/codes_\w+\.go$`), -1)
	if len(declared) != len(Entries()) {
		t.Errorf("%d codes are declared, and %d explained", len(declared), len(Entries()))
	}
	for _, match := range declared {
		code := Code(match[1])
		if entry, _ := code.Entry(); entry.Summary == "" || entry.Detail == "" || entry.Severity == "" {
			t.Errorf("%s has no explanation", code)
		}
		if !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(string(code)) {
			t.Errorf("%s is not kebab-case", code)
		}
		if !regexp.MustCompile(`(?m)^(error|warning|info) ` + string(code) + ` `).MatchString(goldens) {
			t.Errorf("%s is in no case's findings.txt", code)
		}
	}
}
