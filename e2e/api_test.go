package e2e_test

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/karpenter-render/karpenter-render/e2e/internal/harness"
)

const misspeltNodePool = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
functionConfig:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: options}
  data: {version: 1.14.1, crds: never}
items:
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: web}
  spec:
    wieght: 10
    template:
      spec:
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: web}
        requirements: []
`

// The caller gets a module of its own, since this one needs an older Karpenter than the product does.
// It takes the product's requirements, so that it builds from the module cache alone.
func TestAnotherModuleCanCallTheFunction(t *testing.T) {
	t.Parallel()
	const product = "github.com/karpenter-render/karpenter-render"
	module := regexp.MustCompile(`(?m)^module .*$`).ReplaceAllString(harness.ReadFile(t, harness.Root("go.mod")), "module example.com/caller")
	module += "\nrequire " + product + " v0.0.0\nreplace " + product + " => " + strconv.Quote(harness.Root()) + "\n"
	dir := harness.Tree{
		"go.mod":  module,
		"go.sum":  harness.ReadFile(t, harness.Root("go.sum")),
		"main.go": harness.ReadFile(t, harness.Root("fn/testdata/caller/main.go")),
	}.Write(t)

	command := harness.Command{Dir: dir, Stdin: misspeltNodePool, Env: []string{"GOPROXY=off", "GOWORK=off", "CGO_ENABLED=0"}}
	got := command.Run(t, "go", "run", ".", t.TempDir()).OK(t)
	want := "version=1.14.1 shown=false failed=true\nunknown-field NodePool/web spec.wieght error=true harmless=true explained=true\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
