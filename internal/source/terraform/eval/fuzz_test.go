package eval

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// Whatever a file holds, each output has a value, and each token in it has a name.
func FuzzModule(f *testing.F) {
	for _, name := range testenv.Glob(f, "testdata/opentofu/*/main.tf*") {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Add([]byte(resources + `output "v" { value = [for p in toset([var.u, "a"]) : format("%s", merge(module.eks, { (p) = 1 })[p])] }`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, name := range []string{"main.tf", "main.tf.json", "terragrunt.hcl"} {
			l := loaderOf(t, fstest.MapFS{name: {Data: text}})
			e := l.NewEvaluator()
			unit := e.Unit("terragrunt.hcl")
			if unit.Module == nil {
				continue
			}
			m, _ := e.Root(unit.Root)
			m.Refactorings()
			for _, output := range m.Outputs() {
				v := m.Output(output)
				if e.Basis(v); v.IsUnknown() && e.Show(v.Node().Text()) == v.Text() {
					t.Errorf("%s is unknown, and has no name", output)
				}
			}
		}
	})
}
