package docgen

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

func TestPagesAreCurrent(t *testing.T) {
	for path, generate := range map[string]func() (string, error){"../../docs/options.md": Options, "../../docs/findings.md": Findings} {
		text, err := generate()
		if err != nil {
			t.Fatal(err)
		}
		testenv.Golden(t, path, []byte(text))
	}
}
