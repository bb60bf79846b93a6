package eval

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func loaderOf(t *testing.T, files fs.FS) *Loader {
	t.Helper()
	var names []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) (string, error) {
		data, err := fs.ReadFile(files, name)
		return string(data), err
	}
	return NewLoader(Files{Names: names, Read: read, Path: path.Clean})
}

// `make oracles` writes the recordings.
func TestAgreesWithOpenTofu(t *testing.T) {
	recordings, _ := filepath.Glob("testdata/opentofu/*.json")
	if len(recordings) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, recording := range recordings {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			l := loaderOf(t, os.DirFS(strings.TrimSuffix(recording, ".json")))
			root := Root{Module: l.Module(".")}
			if l.has("flag.tfvars") {
				root.VarFiles = []string{"flag.tfvars"}
			}
			e := l.NewEvaluator()
			m, _ := e.Root(root)
			outputs := map[string]*Value{}
			for _, name := range m.Outputs() {
				outputs[name] = m.Output(name)
			}
			evaluated, err := Map(outputs, positionOf(m.blocks[m.order[0]].TypeRange)).Node().MarshalJSON()
			if err != nil {
				t.Fatal(err)
			}
			recorded, err := os.ReadFile(recording)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(decoded(t, recorded), decoded(t, []byte(e.Show(string(evaluated))))); diff != "" {
				t.Errorf("-OpenTofu +evaluator:\n%s", diff)
			}
		})
	}
}

func decoded(t *testing.T, text []byte) (value map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
