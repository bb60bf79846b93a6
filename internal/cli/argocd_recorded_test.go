package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

const argoCD3Data = "testdata/argocd3"

// An argoCD3Recording is what `make oracles` saw Argo CD 3 do: the variables that it
// hands to the plugin for an adopted app, and the objects that it renders without the plugin.
type argoCD3Recording struct {
	Sidecar     map[string]string                     `json:"sidecar"`
	Environment map[string]string                     `json:"environment"`
	Objects     map[string]*unstructured.Unstructured `json:"objects"`
}

func readYAMLInto[T any](t *testing.T, path string) (value T) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestGenerateGivesWhatArgoCD3RendersNatively(t *testing.T) {
	cases := readYAMLInto[[]struct{ Name string }](t, argoCD3Data+"/cases.yaml")
	if recorded := testenv.Glob(t, argoCD3Data+"/recorded/*.yaml"); len(recorded) != len(cases) {
		t.Fatalf("%d cases have %d recordings: run make oracles, and delete those with no case", len(cases), len(recorded))
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if _, err := exec.LookPath("helm"); err != nil && (strings.HasPrefix(c.Name, "chart") || strings.Contains(c.Name, "helm")) {
				testenv.Missing(t, "helm on PATH")
			}
			recording := readYAMLInto[argoCD3Recording](t, argoCD3Data+"/recorded/"+c.Name+".yaml")
			for _, variables := range []map[string]string{recording.Sidecar, recording.Environment} {
				for name, value := range variables {
					t.Setenv(name, value)
				}
			}
			t.Chdir(filepath.Join(argoCD3Data, "repo", recording.Environment["ARGOCD_APP_SOURCE_PATH"]))
			stdout, stderr, exit := withoutInput(t, "argocd", "generate")
			if exit != 0 {
				t.Fatalf("exit %d:\n%s", exit, stderr)
			}
			// A test binary does not know the versions of its libraries. `make oracles` checks the real one's.
			stdout = strings.ReplaceAll(stdout, "kustomize-(devel)", "kustomize-v5.8.1")
			got := map[string]*unstructured.Unstructured{}
			for _, o := range manifest.ParseAll("stdout", []byte(stdout)).Objects {
				object := &unstructured.Unstructured{}
				encoded, err := o.Root.MarshalJSON()
				if err == nil {
					err = object.UnmarshalJSON(encoded)
				}
				if err != nil {
					t.Fatal(err)
				}
				got[object.GetKind()+"/"+object.GetName()] = object
			}
			if diff := cmp.Diff(recording.Objects, got); diff != "" {
				t.Errorf("-Argo CD +plugin:\n%s", diff)
			}
		})
	}
}
