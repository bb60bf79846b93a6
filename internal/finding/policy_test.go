package finding_test

import (
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// The expected values are those of docs/options.md, for strict and allow.
func TestPolicy(t *testing.T) {
	allow := func(code finding.Code) []finding.Code { return []finding.Code{code} }
	for name, c := range map[string]struct {
		policy finding.Policy
		code   finding.Code
		want   finding.Severity
	}{
		"a warning":                     {finding.Policy{}, finding.NotRead, finding.Warning},
		"a warning, strict":             {finding.Policy{Strict: true}, finding.NotRead, finding.Error},
		"an allowed warning, strict":    {finding.Policy{Strict: true, Allow: allow(finding.NotRead)}, finding.NotRead, finding.Warning},
		"another allowed code, strict":  {finding.Policy{Strict: true, Allow: allow(finding.VersionFloats)}, finding.NotRead, finding.Error},
		"a notice, strict":              {finding.Policy{Strict: true}, finding.VersionChosen, finding.Info},
		"a hidden warning":              {finding.Policy{WarningsHidden: true}, finding.NotRead, finding.Warning},
		"one that must be seen, hidden": {finding.Policy{WarningsHidden: true}, finding.VersionFloats, finding.Error},
		"the same, allowed": {
			finding.Policy{WarningsHidden: true, Allow: allow(finding.VersionFloats)}, finding.VersionFloats, finding.Warning,
		},
		"a safety check":                 {finding.Policy{}, finding.ClusterSkipsStop, finding.Error},
		"an allowed safety check":        {finding.Policy{Allow: allow(finding.ClusterSkipsStop)}, finding.ClusterSkipsStop, finding.Warning},
		"the same, strict":               {finding.Policy{Strict: true, Allow: allow(finding.ClusterSkipsStop)}, finding.ClusterSkipsStop, finding.Warning},
		"an error that nothing can lift": {finding.Policy{Allow: allow(finding.BuildFailed)}, finding.BuildFailed, finding.Error},
	} {
		t.Run(name, func(t *testing.T) {
			f := c.code.New("What is wrong.", "What to do.")
			got := c.policy.Apply(finding.List{f, f})
			if len(got) != 1 || got[0].Severity != c.want {
				t.Fatalf("got %v, want one %s", got, c.want)
			}
			if refuses := c.policy.Refuses(f); refuses != (c.want == finding.Error) {
				t.Errorf("Refuses is %t for a finding that ends as %s", refuses, c.want)
			}
		})
	}
}
