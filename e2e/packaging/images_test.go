package packaging_test

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const (
	functionImage = "localhost/function"
	sidecarImage  = "localhost/sidecar"
)

func TestImages(t *testing.T) {
	crds := harness.CRDSource(t)
	p := newPodman(t)
	p.standIn(t, "localhost/argocd", harness.Tree{"etc/passwd": "argocd:x:999:999::/home/argocd:/bin/sh\n"},
		"ENV PATH=/bin", "sh", "cat", "id", "git", "helm")
	args := append(p.goStandIn(t),
		"--build-arg", "SIDECAR_IMAGE=localhost/argocd", "--build-arg", "VERSION=v1.2.3",
		// A folder as the source keeps a release that the context lacks from being downloaded.
		"--build-context", "crds="+crds, "--build-arg", "CRD_SOURCE=/nowhere", harness.Root())
	// Each compiling stage is built once, and then given to both targets under its own name.
	var built []string
	for _, stage := range []string{"bundle", "build"} {
		p.build(t, "localhost/"+stage, append([]string{"--target", stage}, args...)...)
		built = append(built, "--build-context", stage+"=docker-image://localhost/"+stage)
	}
	args = append(built, args...)

	t.Run("function", func(t *testing.T) {
		p.build(t, functionImage, append([]string{"--target", "function"}, args...)...)
		testFunctionImage(t, p)
	})
	t.Run("sidecar", func(t *testing.T) {
		p.build(t, sidecarImage, append([]string{"--target", "sidecar"}, args...)...)
		testSidecarImage(t, p)
	})
}

func testFunctionImage(t *testing.T, p podman) {
	list, err := yaml.Marshal(map[string]any{
		"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": harness.Parse(t, alphaPools(t)),
		"functionConfig": map[string]any{
			"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]string{"name": "function-input"},
			"data": map[string]string{"version": "0.37.8", "legacy": "drop", "webhookService": "karpenter", "webhookNamespace": "karpenter"},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	// As kustomize and kpt start it: by the user's name, with no arguments.
	offline := []string{"--env", "KARPENTER_RENDER_OFFLINE=true"}
	answer := p.run(t, string(list), slices.Concat(offline, []string{"--user", "nobody", functionImage})...).OK(t)
	expectRender(t, harness.Parse(t, answer))

	// Offline, a pull succeeds only if the image has every release intact.
	p.run(t, "", functionImage, "crds", "pull", "--all", "--offline").OK(t)
	expectContains(t, p.run(t, "", functionImage, "version").OK(t), "karpenter-render v1.2.3 ")
	if user := p.call(t, "", "image", "inspect", "--format", "{{.Config.User}}", functionImage).OK(t); user != "65534:65534\n" {
		t.Errorf("the image's user is %q, want nobody's number", user)
	}
}

func testSidecarImage(t *testing.T, p podman) {
	// As the sidecar's manifests start it: only /tmp can be written.
	confined := []string{"--read-only", "--cap-drop", "all", "--env", "KARPENTER_RENDER_OFFLINE=true"}
	facts := p.run(t, "", append(confined, sidecarImage, "sh", "-ec",
		`id -u; git --version; helm create "$HOME/chart"; cat /home/argocd/cmp-server/config/plugin.yaml`)...).OK(t)
	if !strings.HasPrefix(facts, "999\ngit version") {
		t.Errorf("want the user 999 and git, got:\n%s", facts)
	}
	expectContains(t, facts, harness.ReadFile(t, harness.Root("argocd", "plugin.yaml")))

	chart := harness.Tree{
		".git/HEAD":            "ref: refs/heads/main\n",
		"Chart.yaml":           "apiVersion: v2\nname: pools\nversion: 1.0.0\n",
		"templates/pools.yaml": alphaPools(t),
	}.Write(t)
	rendered := p.run(t, "", append(confined, "--volume", chart+":/app:ro", "--workdir", "/app",
		"--env", "ARGOCD_APP_NAME=pools", "--env", "ARGOCD_APP_SOURCE_PATH=.", "--env", `ARGOCD_APP_PARAMETERS=[
			{"name": "version", "string": "0.37.8"}, {"name": "crds", "string": "always"}, {"name": "webhookNamespace", "string": "karpenter"},
			{"name": "webhookService", "string": "karpenter"}, {"name": "webhookPort", "string": "8443"}, {"name": "legacy", "string": "drop"}]`,
		sidecarImage, "karpenter-render", "argocd", "generate")...).OK(t)
	expectRender(t, harness.Parse(t, rendered))
}
