package argocd

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/argoproj/argo-cd/v3/cmpserver"
	"github.com/argoproj/argo-cd/v3/cmpserver/plugin"
	"github.com/argoproj/argo-cd/v3/reposerver"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	repocache "github.com/argoproj/argo-cd/v3/reposerver/cache"
	"github.com/argoproj/argo-cd/v3/reposerver/metrics"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	"github.com/argoproj/argo-cd/v3/util/cache"
	"github.com/argoproj/argo-cd/v3/util/git"
	"github.com/sirupsen/logrus"
	"k8s.io/apimachinery/pkg/api/resource"
)

// project is the root of this repository.
const project = "../.."

// data holds the cases, their repository and the recordings.
const data = project + "/internal/cli/testdata/argocd3"

// argoCD is the one installation that the tests share: Argo CD finds its
// folders through the environment, so a process has room for one.
var argoCD struct {
	address string
	client  apiclient.RepoServerServiceClient
	// repoURL names a git repository of the cases' files and the project's examples.
	repoURL string
	// environmentFile is where the plugin named by spy leaves its variables.
	environmentFile string
}

// spy names a second plugin, which renders nothing.
const spy = "spy"

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	logrus.SetOutput(io.Discard)
	// Not the test's own folder, whose name can outgrow a socket's path.
	scratch, err := os.MkdirTemp("", "argocd")
	if err != nil {
		return err
	}
	defer removeScratch(scratch)
	if err := setEnvironment(scratch); err != nil {
		return err
	}
	if err := commitRepository(filepath.Join(scratch, "repo")); err != nil {
		return err
	}
	stopSidecars, err := startSidecars(scratch)
	if err != nil {
		return err
	}
	defer stopSidecars()
	address, stop, err := startRepoServer()
	if err != nil {
		return err
	}
	defer stop()
	connection, client, err := apiclient.NewRepoServerClientset(address, 0, apiclient.TLSConfiguration{DisableTLS: true}).NewRepoServerClient()
	if err != nil {
		return err
	}
	defer connection.Close()
	argoCD.address, argoCD.client = address, client
	if m.Run() != 0 {
		return errors.New("tests failed")
	}
	return nil
}

// removeScratch first unlocks the folders that the repo-server keeps unreadable.
func removeScratch(scratch string) {
	_ = exec.Command("chmod", "-R", "u+rwx", scratch).Run()
	os.RemoveAll(scratch)
}

// setEnvironment puts the plugin on PATH, and Helm 3, which this release of Argo CD ships.
func setEnvironment(scratch string) error {
	bin := filepath.Join(scratch, "bin")
	helm, err := exec.LookPath("helm3")
	if err != nil {
		return fmt.Errorf("run make tools: %w", err)
	}
	err = errors.Join(
		execute(project, "go", "build", "-o", bin+"/", "./cmd/karpenter-render"),
		execute(project+"/argocd/preview", "go", "build", "-o", bin+"/", "./cmd/karpenter-render-preview"),
		os.Symlink(helm, filepath.Join(bin, "helm")),
	)
	if err != nil {
		return err
	}
	var errs []error
	for name, value := range map[string]string{
		"PATH":                       bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TMPDIR":                     scratch,
		"ARGOCD_PLUGINSOCKFILEPATH":  scratch,
		"ARGOCD_CMP_WORKDIR":         scratch,
		"ARGOCD_GPG_ENABLED":         "false",
		"ARGOCD_LOG_LEVEL":           "panic",
		"KARPENTER_RENDER_OFFLINE":   "true",
		"KARPENTER_RENDER_CACHE_DIR": filepath.Join(scratch, "cache"),
	} {
		errs = append(errs, os.Setenv(name, value))
	}
	return errors.Join(errs...)
}

func commitRepository(dir string) error {
	argoCD.repoURL = "file://" + dir
	return errors.Join(
		os.CopyFS(dir, os.DirFS(filepath.Join(data, "repo"))),
		os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(project, "examples"))),
		execute(dir, "git", "init", "--initial-branch=main"),
		execute(dir, "git", "add", "."),
		execute(dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "commit", "--message=test"),
	)
}

func execute(dir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// startSidecars serves the plugin.yaml that users install, and the spy.
func startSidecars(scratch string) (stop func(), err error) {
	config, err := plugin.ReadPluginConfig(filepath.Join(project, "argocd"))
	if err != nil {
		return nil, err
	}
	stopPlugin, err := startSidecar(*config)
	if err != nil {
		return nil, err
	}
	argoCD.environmentFile = filepath.Join(scratch, "environment")
	config.Metadata.Name = spy
	config.Spec.Generate = plugin.Command{Command: []string{"sh", "-c", `env -0 | grep -zE '^(ARGOCD_(APP|ENV)|KUBE|PARAM)_' >"$0"`, argoCD.environmentFile}}
	stopSpy, err := startSidecar(*config)
	if err != nil {
		stopPlugin()
		return nil, err
	}
	return func() { stopPlugin(); stopSpy() }, nil
}

func startSidecar(config plugin.PluginConfig) (stop func(), err error) {
	sidecar, err := cmpserver.NewServer(plugin.CMPServerInitConstants{PluginConfig: config})
	if err != nil {
		return nil, err
	}
	server, err := sidecar.CreateGRPC()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", config.Address())
	if err != nil {
		return nil, err
	}
	go func() { _ = server.Serve(listener) }()
	return server.Stop, nil
}

func startRepoServer() (address string, stop func(), err error) {
	store := repocache.NewCache(cache.NewCache(cache.NewInMemoryCache(time.Hour)), time.Hour, time.Hour, 0)
	limits := repository.RepoServerInitConstants{
		MaxCombinedDirectoryManifestsSize: resource.MustParse("10M"),
		HelmManifestMaxExtractedSize:      1 << 30,
		HelmRegistryMaxIndexSize:          1 << 30,
	}
	repoServer, err := reposerver.NewServer(metrics.NewMetricsServer(), store, nil, limits, git.NoopCredsStore{})
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := repoServer.CreateGRPC()
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().String(), server.Stop, nil
}
