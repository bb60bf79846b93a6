package tfapps_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/discover/tfapps"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// A case is a file that has what is found, and then the repository: each of its files after a line "-- NAME --".
// The first line has the paths, and then the fields of the objects and values to show.
func TestCases(t *testing.T) {
	for _, name := range testenv.Glob(t, "testdata/*.txt") {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := exec.LookPath("helm"); err != nil && strings.Contains(string(text), "Chart.yaml") {
				testenv.Missing(t, "helm")
			}
			parts := strings.Split(string(text), "\n-- ")
			t.Chdir(t.TempDir())
			for _, part := range append(parts[1:], ".git/HEAD --\n") {
				file, content, _ := strings.Cut(part, " --\n")
				if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(file, []byte(content+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			first, want, _ := strings.Cut(parts[0], "\n")
			paths, fields, _ := strings.Cut(first, ":")
			if diff := cmp.Diff(strings.Split(want, "\n"), describe(t, strings.Fields(paths), strings.Fields(fields))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func describe(t *testing.T, paths, fields []string) []string {
	t.Helper()
	found, err := tfapps.Apps(t.Context(), deliver.New(source.Open(t.Context(), paths, source.Options{}), deliver.Options{}), paths)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	findings := func(list finding.List) (text string) {
		for _, f := range list {
			text += fmt.Sprintf(" %s:%s@%s", f.Severity, f.Code, f.Place())
		}
		return text
	}
	for _, app := range found.Apps {
		line := app.Destination.Name + " " + app.Name
		for _, pin := range app.Pins {
			line += " " + pin.Version + "@" + pin.Place()
		}
		for _, o := range app.Objects {
			line += " " + o.Resource().String()
		}
		for _, field := range fields {
			for _, o := range app.Objects {
				if n := o.Root.At(field); n != nil {
					line += " " + n.Text() + "@" + n.Place()
				}
			}
			for _, installation := range app.Installations {
				if n := installation.Values.At(field); n != nil {
					line += " " + n.Text() + "@" + n.Place()
				}
			}
		}
		lines = append(lines, line+findings(app.Unread))
	}
	if len(found.Unread) > 0 {
		lines = append(lines, "repository"+findings(found.Unread))
	}
	return lines
}
