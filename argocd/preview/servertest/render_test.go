package servertest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v2/applicationset/utils"
	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const (
	// builtIn is the release whose CRDs need no source.
	builtIn              = "1.14.1"
	buildOptionsVariable = "KARPENTER_RENDER_KUSTOMIZE_BUILD_OPTIONS"
)

// objects maps Kind/name to the object.
type objects map[string]*unstructured.Unstructured

func parse(t *testing.T, stream string) objects {
	t.Helper()
	list, err := kube.SplitYAML([]byte(stream))
	must(t, err)
	found := objects{}
	for _, object := range list {
		id := object.GetKind() + "/" + object.GetName()
		if found[id] != nil {
			t.Fatalf("%s occurs twice", id)
		}
		found[id] = object
	}
	return found
}

// bystanders leaves out Karpenter's objects and CRDs.
func (o objects) bystanders() objects {
	rest := maps.Clone(o)
	maps.DeleteFunc(rest, func(_ string, object *unstructured.Unstructured) bool {
		group, _, _ := unstructured.NestedString(object.Object, "spec", "group")
		return strings.Contains(object.GetAPIVersion()+group, "karpenter") || object.GetName() == "capacitybuffers.autoscaling.x-k8s.io"
	})
	return rest
}

// application writes an Application for a folder of the test repository; options are further lines of its source.
func application(path, options string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: pools
spec:
  project: default
  destination: {name: in-cluster, namespace: nodes}
  source:
    repoURL: %s
    path: %s
    %s
`, argoCD.repoURL, path, strings.ReplaceAll(options, "\n", "\n    "))
}

// withPlugin writes an Application that pins the built-in release and has further parameters.
func withPlugin(path, parameters string) string {
	return application(path, fmt.Sprintf("plugin: {name: karpenter-render, parameters: [{name: version, string: %s}, %s]}", builtIn, parameters))
}

func decode(t *testing.T, manifest string) v1alpha1.Application {
	t.Helper()
	var app v1alpha1.Application
	must(t, yaml.UnmarshalStrict([]byte(manifest), &app))
	return app
}

// fillIn makes an Application from a generator's element, with the ApplicationSet controller's own code.
func fillIn(t *testing.T, template v1alpha1.ApplicationSetTemplate, element []byte) v1alpha1.Application {
	t.Helper()
	var values map[string]any
	must(t, yaml.Unmarshal(element, &values))
	app := &v1alpha1.Application{Spec: template.Spec}
	app.Name = template.Name
	app, err := new(utils.Render).RenderTemplateParams(app, nil, values, true, nil)
	must(t, err)
	return *app
}

// generate asks the repo-server as the application controller does, for an app outside Argo CD's namespace.
func generate(t *testing.T, app v1alpha1.Application) (string, error) {
	response, err := argoCD.client.GenerateManifest(t.Context(), &apiclient.ManifestRequest{
		Repo:              &v1alpha1.Repository{Repo: app.Spec.Source.RepoURL},
		Revision:          app.Spec.Source.TargetRevision,
		NoCache:           true,
		AppName:           "team_" + app.Name,
		Namespace:         app.Spec.Destination.Namespace,
		KubeVersion:       "1.31",
		ApiVersions:       []string{"example.com/v1", "example.com/v1/Widget"},
		ApplicationSource: app.Spec.Source,
		KustomizeOptions:  &v1alpha1.KustomizeOptions{BuildOptions: os.Getenv(buildOptionsVariable)},
		HelmOptions:       &v1alpha1.HelmOptions{ValuesFileSchemes: []string{"http"}},
	})
	return strings.Join(response.GetManifests(), "\n"), err
}

func render(t *testing.T, app v1alpha1.Application) objects {
	t.Helper()
	stream, err := generate(t, app)
	must(t, err)
	return parse(t, stream)
}

// product runs the binary and returns its stdout, or an error that holds its stderr.
func product(t *testing.T, stdin string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "karpenter-render", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = errors.Join(err, errors.New(stderr.String()))
	}
	return string(out), err
}

func adopt(t *testing.T, manifest string) v1alpha1.Application {
	t.Helper()
	adopted, err := product(t, manifest, "argocd", "adopt", "-", "--version", builtIn)
	must(t, err)
	return decode(t, adopted)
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

// need skips a test that lacks a program. In CI it fails instead, so that a skip cannot pass for a success.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			missing(t, program+" on PATH")
		}
	}
}

func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}
