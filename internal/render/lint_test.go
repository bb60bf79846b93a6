package render_test

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

func TestLintStopsOnlyAStrictRender(t *testing.T) {
	const pool = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: web}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: web}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [arm]}]
`
	for name, c := range map[string]struct {
		request render.Request
		strict  string
		want    finding.Severity
	}{
		"hidden warnings": {render.Request{WarningsHidden: true}, "false", finding.Warning},
		"strict":          {render.Request{}, "true", finding.Error},
		"strict migrate":  {render.Request{RewritesSource: true, InPlace: true}, "true", finding.Warning},
	} {
		c.request.Objects = manifest.Parse("pool.yaml", []byte(pool)).Objects
		c.request.Overrides = layer("version", "1.14.1", "strict", c.strict, "crds", "never")
		result := run(t, c.request)
		if len(result.Findings) != 1 || result.Findings[0].Severity != c.want {
			t.Errorf("%s: want one %s, got:\n%s", name, c.want, result.Findings)
		}
		if c.want != finding.Error && !result.Objects[0].Root.Get("spec").Equal(c.request.Objects[0].Root.Get("spec")) {
			t.Errorf("%s: the spec changed", name)
		}
	}
}
