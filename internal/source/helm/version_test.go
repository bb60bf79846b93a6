package helm_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

func TestOwnerIsTheChartThatHelmRenders(t *testing.T) {
	const umbrella = "name: platform\nversion: 0.1.0\ndependencies: [{name: karpenter-crd, alias: crds, version: 1.16.0}]\n"
	for name, c := range map[string]struct{ file, text, want string }{
		"as declared":      {"values.yaml", "", "1.16.0"},
		"locked":           {"Chart.lock", "dependencies: [{name: karpenter-crd, version: 1.16.1}]", "1.16.1"},
		"a stale archive":  {"charts/karpenter-crd-1.15.3.tgz", "", "1.15.3"},
		"a stale folder":   {"charts/karpenter-crd/Chart.yaml", "name: karpenter-crd\nversion: 1.14.1\n", "1.14.1"},
		"another's prefix": {"charts/karpenter-crd-extras-2.0.0.tgz", "", "1.16.0"},
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"Chart.yaml": {Data: []byte(umbrella)}, c.file: {Data: []byte(c.text)}}); err != nil {
			t.Fatal(err)
		}
		if got := helm.Owner(dir, "charts/crds/templates/a.yaml"); got != (helm.Metadata{Name: "karpenter-crd", Version: c.want}) {
			t.Errorf("%s: got %v, want version %s", name, got, c.want)
		}
	}
}
