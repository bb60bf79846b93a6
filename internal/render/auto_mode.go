package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// AutoModeFaults gives a warning for each thing in a NodePool of EKS Auto Mode that Karpenter's own CRD refuses.
// Auto Mode's CRD is not published. It serves the same API, with other rules for the keys of labels.
func (v *Validators) AutoModeFaults(objects []*manifest.Object, placeholders manifest.Placeholders) (finding.List, error) {
	var findings finding.List
	for _, pool := range objects {
		if !karpenter.IsAutoModePool(pool) || pool.Fragment || pool.Version() != "v1" {
			continue
		}
		problems, err := v.check(v.of(crd.BuiltIn()), pool, placeholders)
		if err != nil {
			return nil, fmt.Errorf("validating %s: %w", pool.Resource(), err)
		}
		for _, problem := range problems[:min(len(problems), finding.MostForAnObject)] {
			path, _ := fieldAt(pool, problem.Path)
			if strings.HasSuffix(path, "requirements[].key") || slices.Contains(problem.Path, "labels") {
				continue
			}
			fix := "Check it with kubectl apply --dry-run=server."
			if problem.Suggestion != "" {
				fix = fmt.Sprintf("Did you mean %s?", problem.Suggestion)
			}
			message := fmt.Sprintf("Karpenter's own CRD rejects this, and that of EKS Auto Mode is likely to: %s.", problem.Message)
			findings.Add(pool.FindingAt(finding.AutoModeLimit, problem.Path, message, fix).As(finding.Warning))
		}
	}
	return findings, nil
}
