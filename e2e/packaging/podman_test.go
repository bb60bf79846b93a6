package packaging_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

// Podman's default limits are higher than a test that itself runs in a container may ask for.
const (
	fileLimit    = "--ulimit=nofile=4096:4096"
	processLimit = "--ulimit=nproc=4096:4096"
)

// podman keeps its images in a store that lasts as long as the test, pulls nothing and gives containers no network.
type podman struct {
	global []string
	policy string
}

func newPodman(t *testing.T) podman {
	t.Helper()
	harness.Program(t, "podman")
	if os.Geteuid() != 0 {
		harness.Missing(t, "root, to run containers as other users")
	}
	// Podman refuses a long path for its run state, as that of t.TempDir can be.
	dir, err := os.MkdirTemp("", "podman-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	policy := harness.Tree{"policy.json": `{"default": [{"type": "insecureAcceptAnything"}]}`}.Write(t)
	return podman{
		global: []string{
			"--root", dir + "/root", "--runroot", dir + "/run", "--tmpdir", dir + "/tmp",
			"--storage-driver", "vfs", "--cgroup-manager", "cgroupfs", "--events-backend", "none",
		},
		policy: filepath.Join(policy, "policy.json"),
	}
}

func (p podman) call(t *testing.T, stdin string, args ...string) harness.Result {
	t.Helper()
	return harness.Command{Stdin: stdin}.Run(t, "podman", slices.Concat(p.global, args)...)
}

// build keeps no layer for each instruction, since the vfs driver would copy the whole image for each.
func (p podman) build(t *testing.T, tag string, args ...string) {
	t.Helper()
	p.call(t, "", append([]string{
		"build", "--network", "none", "--pull=never", fileLimit, processLimit, "--layers=false", "--signature-policy", p.policy, "--tag", tag,
	}, args...)...).OK(t)
}

func (p podman) run(t *testing.T, stdin string, args ...string) harness.Result {
	t.Helper()
	return p.call(t, stdin, append([]string{
		"run", "--rm", "--interactive", "--network", "none", "--pull=never", fileLimit, processLimit, "--security-opt", "no-new-privileges",
	}, args...)...)
}

// standIn builds a base image from the given files and this machine's own programs.
func (p podman) standIn(t *testing.T, tag string, files harness.Tree, instructions string, programs ...string) {
	t.Helper()
	root := files.Write(t)
	for _, name := range programs {
		path := harness.Program(t, name)
		copyFile(t, path, filepath.Join(root, "bin", name))
		// ldd fails on a static program, which needs no libraries.
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(harness.Command{}.Run(t, "ldd", path).Stdout, -1) {
			copyFile(t, library, filepath.Join(root, library))
		}
	}
	if err := os.Mkdir(filepath.Join(root, "tmp"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(filepath.Join(root, "tmp"), 0o777|os.ModeSticky); err != nil {
		t.Fatal(err)
	}
	recipe := harness.Tree{"Dockerfile": "FROM scratch\nCOPY . /\n" + instructions}.Write(t)
	p.build(t, tag, "--file", filepath.Join(recipe, "Dockerfile"), root)
}

// goStandIn builds a stand-in for the golang image, and returns the build's arguments. The toolchain and its caches are
// mounted at their own paths, which are part of the cache's keys, so the build compiles no dependency again.
func (p podman) goStandIn(t *testing.T) []string {
	t.Helper()
	harness.Command{Dir: harness.Root()}.Run(t, "go", "mod", "download").OK(t)
	root, modules, cache := goEnv(t, "GOROOT"), goEnv(t, "GOMODCACHE"), goEnv(t, "GOCACHE")
	p.standIn(t, "localhost/go", harness.Tree{"etc/ssl/certs/ca-certificates.crt": ""},
		fmt.Sprintf("ENV PATH=%q GOMODCACHE=%q GOCACHE=%q GOPROXY=off", root+"/bin:/bin", modules, cache),
		"sh", "install", "mkdir", "mktemp", "rm")
	return []string{
		"--build-arg", "GO_IMAGE=localhost/go",
		"--volume", root + ":" + root + ":ro", "--volume", modules + ":" + modules + ":ro", "--volume", cache + ":" + cache,
	}
}
