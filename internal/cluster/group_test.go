package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func TestTrees(t *testing.T) {
	documents := map[string]string{
		"pool":  "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: api}\nspec: {template: {spec: {nodeClassRef: {name: nodes}}}}\n",
		"alpha": "apiVersion: karpenter.sh/v1alpha5\nkind: Provisioner\nmetadata: {name: api}\n",
		"class": "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: nodes}\n",
	}
	// A file holds the document that it is named for. Bars part the trees.
	for _, want := range []string{
		"classes/class pools/pool",
		"live/classes/class live/pools/pool | trial/classes/class trial/pools/pool",
		"classes/live/class pools/live/pool | classes/trial/class pools/trial/pool",
		"common/class live/pool trial/pool",
		"nodes/alpha nodes/class nodes/pool",
		"live/alpha | trial/class trial/pool",
		"live/pool | trial/class trial/pool",
		"live/class | shared/pool | trial/class",
		"examples/alpha.1 | examples/alpha.2",
	} {
		var objects []*manifest.Object
		for _, name := range strings.Fields(strings.ReplaceAll(want, "|", "")) {
			kind, _, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ".")
			objects = append(objects, manifest.Parse(name, []byte(documents[kind])).Objects...)
		}
		var trees []string
		for _, tree := range cluster.ConversionSets(objects) {
			var files []string
			for _, o := range tree {
				files = append(files, o.File)
			}
			slices.Sort(files)
			trees = append(trees, strings.Join(files, " "))
		}
		slices.Sort(trees)
		if got := strings.Join(trees, " | "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
