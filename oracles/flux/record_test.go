package flux

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/kustomize"
	"github.com/fluxcd/pkg/sourceignore"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const data = "../../internal/source/testdata/flux"

type testCase struct {
	Name   string            `json:"name"`
	Ignore string            `json:"ignore"`
	Spec   map[string]any    `json:"spec"`
	Files  map[string]string `json:"files"`
}

type recording struct {
	Fails   bool             `json:"fails,omitempty"`
	Objects []map[string]any `json:"objects,omitempty"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRecord(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(data, "cases.yaml"))
	must(t, err)
	var cases []testCase
	must(t, yaml.UnmarshalStrict(text, &cases))
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	recordings := map[string]recording{}
	for _, c := range cases {
		objects, err := build(t, artifact(t, c), c)
		if err != nil {
			t.Logf("%s: %v", c.Name, err)
		}
		recordings[c.Name] = recording{Fails: err != nil, Objects: objects}
	}
	text, err = yaml.Marshal(recordings)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(data, "recorded.yaml"), append([]byte("# Written by `make oracles`. Do not edit.\n"), text...), 0o644))
}

// artifact writes a case's files, and removes those that Flux's ignore rules match.
func artifact(t *testing.T, c testCase) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range c.Files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	domain := strings.Split(root, string(filepath.Separator))
	patterns, err := sourceignore.LoadIgnorePatterns(root, domain)
	must(t, err)
	matcher := sourceignore.NewDefaultMatcher(append(patterns, sourceignore.ReadPatterns(strings.NewReader(c.Ignore), domain)...), domain)
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && matcher.Match(strings.Split(path, string(filepath.Separator)), false) {
			return os.Remove(path)
		}
		return err
	}))
	return root
}

// build takes kustomize-controller's steps, in its order.
func build(t *testing.T, root string, c testCase) ([]map[string]any, error) {
	object := unstructured.Unstructured{Object: map[string]any{"spec": c.Spec}}
	path, _, _ := unstructured.NestedString(c.Spec, "path")
	dir := filepath.Join(root, path)
	if _, err := kustomize.NewGenerator(root, object).WriteFile(dir); err != nil {
		return nil, err
	}
	resources, err := kustomize.SecureBuild(root, dir, false)
	if err != nil {
		return nil, err
	}
	var objects []map[string]any
	for _, resource := range resources.Resources() {
		if _, err := kustomize.SubstituteVariables(t.Context(), nil, object, resource, kustomize.SubstituteWithDryRun(true)); err != nil {
			return nil, err
		}
		fields, err := resource.Map()
		must(t, err)
		objects = append(objects, fields)
	}
	return objects, nil
}
