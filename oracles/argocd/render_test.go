package argocd

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const (
	// builtIn is the release whose CRDs need no source.
	builtIn              = "1.14.1"
	buildOptionsVariable = "KARPENTER_RENDER_KUSTOMIZE_BUILD_OPTIONS"
	versionVariable      = "KARPENTER_RENDER_ARGOCD_VERSION"
)

// objects maps Kind/name to the object.
type objects map[string]*unstructured.Unstructured

// application writes an Application for a source in the test repository.
func application(t *testing.T, source v1alpha1.ApplicationSource) string {
	t.Helper()
	source.RepoURL, source.TargetRevision = argoCD.repoURL, "main"
	encoded, err := json.Marshal(source)
	must(t, err)
	return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: pools}
spec:
  project: platform
  destination: {name: in-cluster, namespace: nodes}
  source: ` + string(encoded) + "\n"
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	must(t, yaml.UnmarshalStrict([]byte(text), &value))
	return value
}

// generate asks the repo-server as the application controller does, for an app outside Argo CD's namespace.
func generate(t *testing.T, source v1alpha1.ApplicationSource) (*apiclient.ManifestResponse, error) {
	return argoCD.client.GenerateManifest(t.Context(), &apiclient.ManifestRequest{
		Repo:              &v1alpha1.Repository{Repo: source.RepoURL},
		Revision:          source.TargetRevision,
		NoCache:           true,
		AppName:           "team_pools",
		ProjectName:       "platform",
		Namespace:         "nodes",
		KubeVersion:       "v1.31.4-eks-2d5f260",
		ApiVersions:       []string{"example.com/v1", "example.com/v1/Widget"},
		ApplicationSource: &source,
		KustomizeOptions:  &v1alpha1.KustomizeOptions{BuildOptions: os.Getenv(buildOptionsVariable)},
	})
}

func render(t *testing.T, source v1alpha1.ApplicationSource) objects {
	t.Helper()
	response, err := generate(t, source)
	must(t, err)
	found := objects{}
	for _, text := range response.Manifests {
		object := decode[*unstructured.Unstructured](t, text)
		found[object.GetKind()+"/"+object.GetName()] = object
	}
	if len(found) == 0 || len(found) != len(response.Manifests) {
		t.Fatalf("want objects with distinct names, got %v", response.Manifests)
	}
	return found
}

// runProgram returns the stdout and stderr of one of the project's two commands, which must exit as given.
func runProgram(t *testing.T, stdin string, exit int, program string, args ...string) (stdout, stderr string) {
	t.Helper()
	var errOut bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &errOut
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != exit {
		t.Fatalf("%s: %v, want exit %d\n%s%s", cmd, err, exit, out, &errOut)
	}
	return string(out), errOut.String()
}

func adopt[T any](t *testing.T, manifest, version string) T {
	t.Helper()
	adopted, _ := runProgram(t, manifest, 0, "karpenter-render", "argocd", "adopt", "-", "--version", version)
	return decode[T](t, adopted)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from:\n%s", text, got)
		}
	}
}
