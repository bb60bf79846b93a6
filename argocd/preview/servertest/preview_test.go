package servertest

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"

	"github.com/karpenter-render/karpenter-render/argocd/preview/internal/preview"
)

var update = flag.Bool("update", false, "rewrite the example's expected output")

// runPreview returns stdout if the command exits 0, and otherwise stderr.
func runPreview(t *testing.T, manifest string, wantExit int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if exit := preview.Main(t.Context(), append([]string{"-"}, args...), strings.NewReader(manifest), &stdout, &stderr); exit != wantExit {
		t.Fatalf("exit %d, want %d:\n%s%s", exit, wantExit, &stdout, &stderr)
	}
	if wantExit == 0 {
		return stdout.String()
	}
	if stdout.Len() > 0 {
		t.Errorf("a failed preview printed:\n%s", &stdout)
	}
	return stderr.String()
}

func plaintext(args ...string) []string {
	return append([]string{"--server", argoCD.address, "--plaintext"}, args...)
}

func TestThePreviewExample(t *testing.T) {
	need(t, "helm", "awk")
	bin := t.TempDir()
	must(t, execute("..", "go", "build", "-o", bin, "./cmd/karpenter-render-preview"))
	example := filepath.Join(project, "examples/preview")
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{filepath.Join(example, "run.sh"), argoCD.repoURL}, plaintext()...)...)
	cmd.Env = append(cmd.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	got, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, got)
	}
	wantText(t, string(got), "\n-apiVersion: karpenter.sh/v1beta1\n+apiVersion: karpenter.sh/v1\n")
	expected := filepath.Join(example, "expected.txt")
	want, err := os.ReadFile(expected)
	must(t, err)
	if *update {
		must(t, os.WriteFile(expected, got, 0o600))
	} else if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("-update rewrites %s:\n%s", expected, diff)
	}
}

func TestPreview(t *testing.T) {
	folder := application("directory", "")
	for name, c := range map[string]struct {
		manifest string
		args     []string
		exit     int
		want     []string
	}{
		"colour":           {folder, []string{"--version", builtIn, "--color", "always"}, 0, []string{"\x1b[32m+apiVersion: karpenter.sh/v1\x1b[0m"}},
		"warnings":         {folder, []string{"--version", builtIn}, 0, []string{"\nwarning: NodePool/web: forceful-expiry: ", "pools: 2 changed, 0 added, 0 removed, 4 unchanged"}},
		"revision":         {folder, []string{"--version", builtIn, "--revision", "next"}, 0, []string{"5 unchanged"}},
		"CRDs in one line": {folder, []string{"--version", builtIn, "--parameter", "crds=always"}, 0, []string{"# CustomResourceDefinition/nodepools.karpenter.sh added", "5 added"}},
		"a new pin":        {withPlugin("directory", ""), []string{"--version", "0.37.8"}, 0, []string{"-apiVersion: karpenter.sh/v1\n+apiVersion: karpenter.sh/v1beta1\n"}},
		"the same pin":     {withPlugin("directory", ""), nil, 0, []string{"pools: 0 changed"}},
		"two apps":         {"\ufeff" + folder + "---\n" + strings.Replace(folder, "name: pools", "name: more", 1), []string{"--version", builtIn}, 0, []string{"pools: 2", "more: 2"}},
		"no version":       {folder, nil, 1, []string{"through the plugin: the render was refused\nerror "}},
		"no such folder":   {application("absent", ""), nil, 1, []string{"as it stands", "absent"}},
		"another plugin":   {application("directory", "plugin: {name: vault}"), nil, 2, []string{"another plugin"}},
		"a template":       {"kind: ApplicationSet\n", nil, 2, []string{"argocd appset generate"}},
		"an unknown field": {application("overlay", "kustomize: {namePrefx: a-}"), nil, 2, []string{"application pools", `"source.kustomize.namePrefx"`}},
		"a newer policy":   {folder + "  syncPolicy: {automated: {enabled: true}}\n", []string{"--version", builtIn}, 0, []string{"pools: 2 changed"}},
		"a dry source":     {strings.Replace(folder, "  source:\n", "  sourceHydrator:\n   syncSource: {targetBranch: next, path: absent}\n   drySource:\n", 1), []string{"--version", builtIn}, 0, []string{"pools: 2 changed"}},
		"no app":           {"kind: ConfigMap\n", nil, 2, []string{"holds no Application"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantText(t, runPreview(t, c.manifest, c.exit, plaintext(c.args...)...), c.want...)
		})
	}
}

func TestPreviewOfSeveralSources(t *testing.T) {
	need(t, "helm")
	manifest := strings.ReplaceAll(`kind: Application
metadata: {name: pools}
spec:
  sources:
    - {repoURL: "URL", path: directory}
    - {repoURL: "URL", path: chart, helm: {valueFiles: [$values/values/large.yaml]}}
    - {repoURL: "URL", ref: values}
`, `"URL"`, `"`+argoCD.repoURL+`"`)
	wantText(t, runPreview(t, manifest, 1, plaintext("--version", builtIn)...), "through the plugin", "in another source")
	wantText(t, runPreview(t, manifest, 0, plaintext("--version", builtIn, "--source", "1")...), "2 changed")
}

func TestPreviewUsesTLSByDefault(t *testing.T) {
	folder := application("directory", "")
	wantText(t, runPreview(t, folder, 2, "--server", argoCD.address), "cannot reach the repo-server", "pass --plaintext")

	// The HTTP test server lends a certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))

	start := func(secure func(*tls.Config)) string {
		// Each server keeps its clones below TMPDIR.
		scratch, err := os.MkdirTemp("", "")
		must(t, err)
		t.Setenv("TMPDIR", scratch)
		address, stop, err := startRepoServer(secure)
		must(t, err)
		t.Cleanup(stop)
		return address
	}
	selfSigned := start(func(*tls.Config) {})
	wantText(t, runPreview(t, folder, 0, "--server", selfSigned, "--version", builtIn), "2 changed")
	wantText(t, runPreview(t, folder, 2, "--server", selfSigned, "--plaintext"), "leave out --plaintext")
	wantText(t, runPreview(t, folder, 2, "--server", selfSigned, "--ca-file", authority), "does not match --ca-file")

	signed := start(func(c *tls.Config) { c.Certificates = lender.TLS.Certificates })
	wantText(t, runPreview(t, folder, 0, "--server", signed, "--ca-file", authority, "--version", builtIn), "2 changed")

	mutual := start(func(c *tls.Config) { c.ClientAuth = tls.RequireAnyClientCert })
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	keyFile := filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	wantText(t, runPreview(t, folder, 2, "--server", mutual), "cannot reach the repo-server", "--client-cert")
	wantText(t, runPreview(t, folder, 0, "--server", mutual, "--client-cert", authority, "--client-key", keyFile, "--version", builtIn), "2 changed")
}

func TestPreviewSaysWhatIsMissing(t *testing.T) {
	folder := application("directory", "")
	for _, sockets := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent")} {
		t.Setenv("ARGOCD_PLUGINSOCKFILEPATH", sockets)
		wantText(t, runPreview(t, folder, 2, plaintext()...), "sidecar is not registered", "it has no plugins")
	}

	// The port stays ours, and nothing on it ever answers.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	wantText(t, runPreview(t, folder, 2, "--server", silent.Addr().String(), "--timeout", "200ms"), "cannot reach the repo-server", "port-forward")
}

func TestPreviewNamesABrokenSidecar(t *testing.T) {
	// A server that has none of a plugin's methods stands in for a broken sidecar.
	sockets, err := os.MkdirTemp("", "")
	must(t, err)
	listener, err := net.Listen("unix", filepath.Join(sockets, "karpenter-render.sock"))
	must(t, err)
	server := grpc.NewServer()
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	t.Setenv("ARGOCD_PLUGINSOCKFILEPATH", sockets)
	wantText(t, runPreview(t, application("directory", ""), 2, plaintext()...), "has a socket but does not answer")
}
