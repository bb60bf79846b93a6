package argocd

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func pinned() Adoption {
	return Adoption{Options: config.Layer{}.With("version", "1.0")}
}

func TestAdopt(t *testing.T) {
	inputs, _ := filepath.Glob("testdata/adopt/*/input.yaml")
	if len(inputs) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range inputs {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			input, err := os.ReadFile(path)
			must(t, err)
			got, findings, err := Adopt("input.yaml", input, pinned())
			must(t, err)
			testenv.Golden(t, filepath.Join(dir, "findings.txt"), []byte(findings.Sorted().String()))
			if findings.Failed() {
				if got != nil {
					t.Errorf("a refusal gave:\n%s", got)
				}
				return
			}
			testenv.Golden(t, filepath.Join(dir, "want.yaml"), got)

			for _, comment := range regexp.MustCompile(`#.*`).FindAll(input, -1) {
				if n := bytes.Count(got, comment); n != 1 {
					t.Errorf("the comment %q occurs %d times", comment, n)
				}
			}
			if again, _, err := Adopt("input.yaml", got, pinned()); err != nil || !bytes.Equal(again, got) {
				t.Errorf("adopting twice gave %v:\n%s", err, again)
			}
		})
	}
}

func TestAdoptOneSource(t *testing.T) {
	const input = `apiVersion: argoproj.io/v1alpha1
kind: Application
spec:
  sources:
    - {chart: karpenter, helm: {valueFiles: [$values/karpenter.yaml]}}
    - {path: pools}
`
	got, findings, err := Adopt("app.yaml", []byte(input), Adoption{Source: 2})
	must(t, err)
	if !bytes.HasPrefix(got, []byte(input[:len(input)-len("{path: pools}\n")])) || bytes.Count(got, []byte("plugin")) != 1 {
		t.Errorf("want only the second source adopted, got:\n%s%s", got, findings)
	}
	if _, findings, _ := Adopt("app.yaml", []byte(input), Adoption{Source: 3}); !findings.Failed() {
		t.Error("a source that does not exist was accepted")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
