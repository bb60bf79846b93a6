package discover

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/argo"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

var (
	// environmentFile captures the environment from the path of a values file in its chart.
	environmentFile = regexp.MustCompile(`^(?:values[._-]([^/]+)|([^/]+)[._-]values|` +
		`(?:values|envs?|environments|clusters)/(?:values[._-])?(.+?)(?:[/._-]values)?)\.ya?ml$`)
	notEnvironment = regexp.MustCompile(`(?i)\b(common|base|defaults?|global|shared|examples?|sample|template|schema|secrets?|enc|sops)\b`)
)

// chartStart is a chart of Applications with its default values, and with each environment's.
func (s search) chartStart(ctx context.Context, dir string) argo.Start {
	file := path.Join(dir, "Chart.yaml")
	start := argo.Start{File: file, Objects: func() ([]*manifest.Object, error) {
		return s.buildStart(ctx, file, s.workspace.ChartWith(dir, nil))
	}}
	if s.workspace.HasValues() {
		return start
	}
	tree := s.builder.Here(file)
	for _, values := range s.builder.List(tree, dir) {
		match := environmentFile.FindStringSubmatch(source.Below(dir, values))
		if match == nil || slices.ContainsFunc(match[1:], notEnvironment.MatchString) {
			continue
		}
		build := func() ([]*manifest.Object, error) {
			spec := s.workspace.ChartWith(dir, nil)
			options := *spec.Helm
			options.ValueFiles, spec.Helm = []string{values}, &options
			return s.buildStart(ctx, values, spec)
		}
		start.Environments = append(start.Environments, argo.Environment{Name: strings.Join(match[1:], ""), File: values, Objects: build})
	}
	return start
}
