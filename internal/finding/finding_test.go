package finding

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// projectFiles returns the joined text of the project's files whose slash-separated paths match.
func projectFiles(t *testing.T, pattern string) string {
	t.Helper()
	var text strings.Builder
	project, match := os.DirFS("../.."), regexp.MustCompile(pattern)
	for _, name := range testenv.ProjectFiles(t, project) {
		if !match.MatchString("/" + name) {
			continue
		}
		data, err := fs.ReadFile(project, name)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(data)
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
