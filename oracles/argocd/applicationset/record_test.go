package applicationset

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// data holds the cases, their repository and Secrets, and the recordings.
const data = "../../../internal/discover/appset/testdata"

// A recording is what Argo CD does with one ApplicationSet. It takes one line of a file.
type recording struct {
	Name         string           `json:"name"`
	Spec         json.RawMessage  `json:"spec"`
	Refused      bool             `json:"refused,omitempty"`
	Applications []map[string]any `json:"applications,omitempty"`
}

func TestRecordCases(t *testing.T) {
	cases := readData[map[string]json.RawMessage](t, "cases.yaml")
	maps.DeleteFunc(cases, func(name string, _ json.RawMessage) bool { return strings.HasPrefix(name, ".") })
	record(t, "recorded.jsonl", cases)
}

func TestRecordGeneratedCases(t *testing.T) {
	cases := map[string]json.RawMessage{}
	for seed := range uint64(300) {
		spec, err := json.Marshal(randomSpec(seed))
		must(t, err)
		cases[fmt.Sprintf("seed %03d", seed)] = spec
	}
	record(t, "recorded-generated.jsonl", cases)
}

func record(t *testing.T, file string, cases map[string]json.RawMessage) {
	t.Helper()
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	argoCD := newController(t)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		var spec v1alpha1.ApplicationSetSpec
		if err := yaml.UnmarshalStrict(cases[name], &spec); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		apps, err := argoCD.generate(spec)
		r := recording{Name: name, Spec: cases[name], Refused: err != nil}
		if err != nil {
			// The message is not recorded, since it can name a temporary folder or whichever fault Argo CD met first.
			t.Logf("%s: %v", name, err)
		} else {
			r.Applications = fields(t, apps)
		}
		must(t, encoder.Encode(r))
	}
	must(t, os.WriteFile(filepath.Join(data, file), out.Bytes(), 0o600))
}

// fields sorts the Applications, whose order is random after a merge, and drops what says nothing about their sources.
func fields(t *testing.T, apps []v1alpha1.Application) []map[string]any {
	t.Helper()
	var all []map[string]any
	for _, app := range apps {
		app.Finalizers = nil
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&app)
		must(t, err)
		unstructured.RemoveNestedField(object, "status")
		all = append(all, object)
	}
	slices.SortFunc(all, func(a, b map[string]any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return all
}

func readData[T any](t *testing.T, name string) T {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(data, name))
	must(t, err)
	var value T
	must(t, yaml.Unmarshal(text, &value))
	return value
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
