package servertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// The component is applied to Argo CD's own manifests, and the Helm values must add the same.
func TestTheSidecarFitsArgoCDsInstall(t *testing.T) {
	need(t, "kustomize")
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/argoproj/argo-cd/v2").Output()
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "base"), os.DirFS(filepath.Join(strings.TrimSpace(string(module)), "manifests/base/repo-server"))))
	must(t, os.CopyFS(filepath.Join(dir, "sidecar"), os.DirFS(filepath.Join(project, "argocd/sidecar"))))
	must(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte("resources: [base]\ncomponents: [sidecar]\n"), 0o600))
	built, err := exec.Command("kustomize", "build", dir).Output()
	must(t, err)
	var deployment appsv1.Deployment
	must(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(parse(t, string(built))["Deployment/argocd-repo-server"].Object, &deployment, true))
	pod := deployment.Spec.Template.Spec

	data, err := os.ReadFile(filepath.Join(project, "argocd/helm-values.yaml"))
	must(t, err)
	var values struct {
		RepoServer struct {
			ExtraContainers []corev1.Container
			Volumes         []corev1.Volume
		}
	}
	must(t, yaml.UnmarshalStrict(data, &values))
	sidecar := values.RepoServer.ExtraContainers[0]

	if len(pod.Containers) != 2 || pod.Containers[0].Name != "argocd-repo-server" || !cmp.Equal(pod.Containers[1], sidecar) {
		t.Errorf("want the repo-server and then the sidecar of the Helm values, got:\n%s", built)
	}
	if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return cmp.Equal(v, values.RepoServer.Volumes[0]) }) {
		t.Error("the component lacks the volume of the Helm values")
	}
	for _, mount := range sidecar.VolumeMounts {
		if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }) {
			t.Errorf("the pod has no volume %s", mount.Name)
		}
	}
}
