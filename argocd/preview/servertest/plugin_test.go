package servertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/yaml"
)

func TestThePluginGivesTheSameObjectsAsRender(t *testing.T) {
	need(t, "helm")
	for _, path := range []string{"pools", "overlay", "examples/helm/pools"} {
		t.Run(path, func(t *testing.T) {
			got := render(t, decode(t, withPlugin(path, "{name: crds, string: always}")))
			checkout := filepath.Join(strings.TrimPrefix(argoCD.repoURL, "file://"), path)
			want, err := product(t, "", "render", checkout, "--version", builtIn, "--crds", "always", "--annotate")
			must(t, err)
			if diff := cmp.Diff(parse(t, want), got); diff != "" {
				t.Error(diff)
			}
			if got["CustomResourceDefinition/nodepools.karpenter.sh"] == nil {
				t.Error("the CRDs are missing")
			}
		})
	}
}

func TestAFolderGivesTheSameObjectsAsRender(t *testing.T) {
	// The parameter makes it a folder in spite of its kustomization, as a directory block would.
	got := render(t, decode(t, withPlugin("pools", "{name: directory.include, string: pools.yaml}")))
	want, err := product(t, "", "render", "testdata/repo/pools/pools.yaml", "--version", builtIn, "--crds", "never", "--annotate")
	must(t, err)
	if diff := cmp.Diff(parse(t, want), got); diff != "" || len(got) != 2 {
		t.Errorf("got %d objects, want the pool and its class with no CRDs\n%s", len(got), diff)
	}
}

func TestAnnouncements(t *testing.T) {
	out, err := product(t, "", "argocd", "parameters")
	must(t, err)
	var printed []*apiclient.ParameterAnnouncement
	decoder := json.NewDecoder(strings.NewReader(out))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(&printed))

	source := decode(t, withPlugin("directory", "")).Spec.Source
	details, err := argoCD.client.GetAppDetails(t.Context(), &apiclient.RepoServerAppDetailsQuery{
		Repo: &v1alpha1.Repository{Repo: source.RepoURL}, Source: source, AppName: "pools", NoCache: true,
	})
	must(t, err)
	if diff := cmp.Diff(printed, details.GetPlugin().GetParametersAnnouncement()); diff != "" {
		t.Error(diff)
	}

	announced := map[string]string{}
	for _, a := range printed {
		announced[a.Name] = strings.TrimSpace(a.CollectionType + " " + a.String_)
	}
	for name, want := range map[string]string{
		"version": "string", "annotate": "string true", "allow": "array",
		"helm.valueFiles": "array", "helm.parameters": "map", "kustomize.images": "array", "directory.recurse": "string false",
	} {
		if announced[name] != want {
			t.Errorf("%s is announced as %q, want %q", name, announced[name], want)
		}
	}
}

func TestTwentyRendersAtOnce(t *testing.T) {
	need(t, "helm")
	// The chart has a dependency to build, which is the most that a render writes.
	app := decode(t, withPlugin("umbrella", "{name: crds, string: always}"))
	results := make([]string, 20)
	var group errgroup.Group
	for i := range results {
		group.Go(func() (err error) {
			results[i], err = generate(t, app)
			return err
		})
	}
	must(t, group.Wait())
	if distinct := slices.Compact(results); len(distinct) != 1 {
		t.Errorf("the renders gave %d results", len(distinct))
	}
	wantText(t, results[0], `"apiVersion":"karpenter.sh/v1"`, "nodepools.karpenter.sh")
}

func TestRefusalsReachTheApp(t *testing.T) {
	need(t, "helm")
	// Two levels above a checkout is the folder that TMPDIR names.
	private := filepath.Join(os.TempDir(), "private.yaml")
	must(t, os.WriteFile(private, []byte("zone: private\n"), 0o600))

	for name, c := range map[string]struct{ path, parameters, want string }{
		"values above the repository":  {"chart", "{name: helm.valueFiles, array: [../../../private.yaml]}", "outside the repository"},
		"values by their real path":    {"chart", "{name: helm.valueFiles, array: [" + private + "]}", "The repository has no file"},
		"a second file in a key":       {"chart", "{name: helm.fileParameters, map: {'a=" + private + ",b': medium.yaml}}", "is not one Helm key"},
		"a template as the name":       {"chart", `{name: helm.releaseName, string: '{{ "pools" }}'}`, "release name"},
		"a flag as the name":           {"chart", "{name: helm.releaseName, string: --help}", "release name"},
		"a flag as an image":           {"overlay", "{name: kustomize.images, array: [--help]}", "kustomize edit set image"},
		"a component above":            {"overlay", "{name: kustomize.components, array: [../../..]}", "outside the repository"},
		"a label that is set already":  {"overlay", "{name: kustomize.commonLabels, map: {team: other}}", "already in kustomization"},
		"a Jsonnet file":               {"jsonnet", "", "main.jsonnet"},
		"a misspelt parameter":         {"chart", "{name: helm.valuesFiles, array: [medium.yaml]}", "Did you mean helm.valueFiles?"},
		"an administrator's setting":   {"pools", "{name: crdSource, string: /tmp}", "Only the administrator"},
		"options for another source":   {"pools", "{name: helm.releaseName, string: pools}", "no Chart.yaml"},
		"values that fail the schema":  {"chart", "{name: helm.values, string: 'size: huge'}", "size"},
		"a restrictor left as default": {"inflated", "", "enable-helm"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := generate(t, decode(t, withPlugin(c.path, c.parameters)))
			wantText(t, fmt.Sprint(err), "exit status 1", c.want)
		})
	}
}

func TestAValuesFileWithACommaIsOneFile(t *testing.T) {
	need(t, "helm")
	stream, err := generate(t, decode(t, withPlugin("chart", "{name: helm.valueFiles, array: ['a,b.yaml']}")))
	must(t, err)
	wantText(t, stream, `\"zone\":\"comma\"`)
}

// The controller's chart comes from a Helm repository, and its values may come from a URL.
func TestChartsAndValuesOverHTTP(t *testing.T) {
	need(t, "helm")
	dir := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	must(t, execute(".", "helm", "package", "testdata/repo/chart", "--destination", dir))
	must(t, execute(dir, "helm", "repo", "index", ".", "--url", server.URL))
	must(t, os.WriteFile(filepath.Join(dir, "values.yaml"), []byte("zone: remote\n"), 0o600))
	manifest := strings.Replace(
		application("''", "chart: pools\ntargetRevision: 1.0.0\nhelm: {valueFiles: [medium.yaml, '"+server.URL+"/values.yaml']}"),
		argoCD.repoURL, server.URL, 1)

	_, err := generate(t, adopt(t, manifest))
	wantText(t, fmt.Sprint(err), "does not download values over http")

	t.Setenv("KARPENTER_RENDER_HELM_VALUES_FILE_SCHEMES", "https, http")
	t.Setenv("KARPENTER_RENDER_OFFLINE", "false")
	t.Setenv("KARPENTER_RENDER_CRD_SOURCE", t.TempDir())
	if diff := cmp.Diff(render(t, decode(t, manifest)).bystanders(), render(t, adopt(t, manifest)).bystanders()); diff != "" {
		t.Error(diff)
	}
}

func TestTheApplicationSetExamplePinsEachCluster(t *testing.T) {
	need(t, "helm")
	data, err := os.ReadFile(filepath.Join(project, "examples/applicationset/applicationset.yaml"))
	must(t, err)
	var set v1alpha1.ApplicationSet
	must(t, yaml.UnmarshalStrict(data, &set))

	got := map[string]string{}
	for _, element := range set.Spec.Generators[0].List.Elements {
		app := fillIn(t, set.Spec.Template, element.Raw)
		app.Spec.Source.RepoURL = argoCD.repoURL
		got[app.Name] = render(t, app)["NodePool/general"].GetAPIVersion()
	}
	want := map[string]string{"pools-staging": "karpenter.sh/v1", "pools-production": "karpenter.sh/v1beta1"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnAdoptedApplicationSetFillsInTheSameValues(t *testing.T) {
	need(t, "helm")
	manifest := `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: pools}
spec:
  goTemplate: true
  generators: []
  template:
    metadata: {name: "pools-{{.cluster}}"}
    spec:
      project: default
      destination: {name: "{{.cluster}}"}
      source:
        repoURL: ` + argoCD.repoURL + `
        path: chart
        helm:
          parameters: [{name: cluster, value: "{{.cluster}}"}]
          valuesObject:
            account: "{{ index . \"account\" }}"
            note: see {{.note}}
`
	adopted, err := product(t, manifest, "argocd", "adopt", "-", "--version", builtIn)
	must(t, err)
	var renders []objects
	for _, text := range []string{manifest, adopted} {
		var set v1alpha1.ApplicationSet
		must(t, yaml.UnmarshalStrict([]byte(text), &set))
		renders = append(renders, render(t, fillIn(t, set.Spec.Template, []byte(`{"cluster": "a", "account": "0123", "note": "b: #c"}`))).bystanders())
	}
	if diff := cmp.Diff(renders[0], renders[1]); diff != "" {
		t.Error(diff)
	}
}
