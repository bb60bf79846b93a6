package source

import (
	"context"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// servedAPIs are what a chart may ask its cluster for before it gives Karpenter's objects or the apps that lead to them.
func servedAPIs() []string {
	return []string{
		"karpenter.sh/v1", "karpenter.sh/v1/NodePool", "karpenter.k8s.aws/v1", "karpenter.k8s.aws/v1/EC2NodeClass",
		"argoproj.io/v1alpha1", "argoproj.io/v1alpha1/Application", "argoproj.io/v1alpha1/ApplicationSet",
	}
}

var asksForOldAPI = regexp.MustCompile(`APIVersions\.Has\s+["\x60](karpenter\.(?:sh|k8s\.aws)/v1(?:alpha|beta)\d[\w/]*)`)

// buildForAnyCluster builds a chart whose cluster's APIs are not known. It gets today's, and the older ones that it asks
// for only if it gives nothing without them, since a chart that can do both may prefer the older.
func (w *Workspace) buildForAnyCluster(ctx context.Context, spec Spec) (Result, error) {
	build := func(more ...string) (Result, error) {
		chart := *spec.Helm
		chart.APIVersions, spec.Helm = append(servedAPIs(), more...), &chart
		return w.Build(ctx, spec)
	}
	result, err := build()
	if err != nil || result.Findings.Failed() || slices.ContainsFunc(result.Objects, karpenter.IsAnyProvider) {
		return result, err
	}
	var asked []string
	contents, _ := w.ChartContents(spec.Path) // what cannot be read has failed the build
	for _, content := range contents {
		for _, template := range content.Templates {
			for _, match := range asksForOldAPI.FindAllSubmatch(template.Data, -1) {
				asked = append(asked, string(match[1]))
			}
		}
	}
	if len(asked) == 0 {
		return result, nil
	}
	return build(asked...)
}
