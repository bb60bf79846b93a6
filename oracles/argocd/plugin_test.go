package argocd

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"google.golang.org/grpc"
)

func previewArgs(more ...string) []string {
	return append([]string{"-", "--server", argoCD.address, "--plaintext", "--version", builtIn, "--kube-version", "1.31.4"}, more...)
}

func TestThePluginConvertsAndAddsTheCRDs(t *testing.T) {
	manifest := application(t, v1alpha1.ApplicationSource{Path: "examples/helm/pools"})
	if got := render(t, *decode[v1alpha1.Application](t, manifest).Spec.Source)["NodePool/general"].GetAPIVersion(); got != "karpenter.sh/v1beta1" {
		t.Fatalf("the example's NodePool is at %s", got)
	}
	adopted, _ := runProgram(t, manifest, 0, "karpenter-render", "argocd", "adopt", "-", "--version", builtIn, "--crds", "always")
	got := render(t, *decode[v1alpha1.Application](t, adopted).Spec.Source)
	if got["NodePool/general"].GetAPIVersion() != "karpenter.sh/v1" || got["CustomResourceDefinition/nodepools.karpenter.sh"] == nil {
		t.Errorf("want a v1 NodePool and its CRD, got %v", got)
	}
}

func TestAnAdoptedDrySourceRenders(t *testing.T) {
	app := adopt[v1alpha1.Application](t, `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: pools}
spec:
  sourceHydrator:
    drySource: {repoURL: "`+argoCD.repoURL+`", targetRevision: main, path: examples/helm/pools, helm: {releaseName: dry}}
    syncSource: {targetBranch: hydrated, path: pools}
`, builtIn)
	// The hydrator adds the options to what GetDrySource gives.
	dry, source := app.Spec.SourceHydrator.DrySource, app.Spec.SourceHydrator.GetDrySource()
	source.Helm, source.Plugin = dry.Helm, dry.Plugin
	if got := render(t, source)["NodePool/general"].GetAPIVersion(); got != "karpenter.sh/v1" {
		t.Errorf("the NodePool is at %s", got)
	}
}

func TestARefusalReachesTheApp(t *testing.T) {
	manifest := application(t, decode[v1alpha1.ApplicationSource](t, "{path: chart, helm: {valueFiles: [a.yaml, b.yaml, a.yaml]}}"))
	_, err := generate(t, *adopt[v1alpha1.Application](t, manifest, builtIn).Spec.Source)
	wantText(t, fmt.Sprint(err), "unknown-argocd-version", versionVariable)
	_, stderr := runProgram(t, manifest, 1, "karpenter-render-preview", previewArgs()...)
	wantText(t, stderr, "the render was refused\nerror unknown-argocd-version")
}

// An option that Argo CD gains fails here until the plugin supports or refuses it.
func TestEveryNativeOptionIsAnnounced(t *testing.T) {
	source := adopt[v1alpha1.Application](t, application(t, v1alpha1.ApplicationSource{Path: "folder"}), builtIn).Spec.Source
	details, err := argoCD.client.GetAppDetails(t.Context(), &apiclient.RepoServerAppDetailsQuery{
		Repo: &v1alpha1.Repository{Repo: source.RepoURL}, Source: source, AppName: "pools", NoCache: true,
	})
	must(t, err)
	known := map[string]bool{"helm.passCredentials": true, "kustomize.version": true, "directory.jsonnet": true}
	for _, announcement := range details.GetPlugin().GetParametersAnnouncement() {
		known[announcement.Name] = true
	}
	for prefix, block := range map[string]reflect.Type{
		"helm.":      reflect.TypeFor[v1alpha1.ApplicationSourceHelm](),
		"kustomize.": reflect.TypeFor[v1alpha1.ApplicationSourceKustomize](),
		"directory.": reflect.TypeFor[v1alpha1.ApplicationSourceDirectory](),
	} {
		for field := range block.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !known[prefix+name] {
				t.Errorf("the plugin does not know %s%s", prefix, name)
			}
		}
	}
}

func TestThePreviewSendsArgoCD3sFieldsOnTheNativeSide(t *testing.T) {
	manifest := application(t, decode[v1alpha1.ApplicationSource](t,
		"{path: overlay, kustomize: {commonLabels: {team: web}, labelWithoutSelector: true, labelIncludeTemplates: true}}"))
	stdout, _ := runProgram(t, manifest, 0, "karpenter-render-preview", previewArgs("--parameter", "kustomize.labelIncludeTemplates=false")...)
	wantText(t, stdout, "\n-        team: web\n", "pools: 1 changed")
}

func TestTheSidecarFollowsTheRepoServer(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "base"), os.DirFS(filepath.Join(argoCDModule(t, "Dir"), "manifests/base/repo-server"))))
	must(t, os.CopyFS(filepath.Join(dir, "sidecar"), os.DirFS(filepath.Join(project, "argocd/sidecar"))))
	must(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(`resources: [base]
components: [sidecar]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/name, value: argocd-repo-server}
      - {op: test, path: /spec/template/spec/containers/1/resources/limits/memory, value: 2Gi}
`), 0o600))
	must(t, execute(dir, "kustomize", "build"))
}

func TestThePreviewNamesABrokenSidecar(t *testing.T) {
	// A server that has none of a plugin's methods stands in for a broken sidecar.
	sockets, err := os.MkdirTemp("", "")
	must(t, err)
	listener, err := net.Listen("unix", filepath.Join(sockets, "karpenter-render.sock"))
	must(t, err)
	server := grpc.NewServer()
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	t.Setenv("ARGOCD_PLUGINSOCKFILEPATH", sockets)
	_, stderr := runProgram(t, application(t, v1alpha1.ApplicationSource{Path: "folder"}), 2, "karpenter-render-preview", previewArgs()...)
	wantText(t, stderr, "has a socket but does not answer")
}
