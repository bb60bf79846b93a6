package source

import (
	"context"
	"errors"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// templateComment is the line in which Helm names a document's template, after the chart's name.
// It captures that name, the template, and the part of the template that leads to a dependency.
var templateComment = regexp.MustCompile(`(?m)^# Source: ([^/\n]+)/(((?:charts/[^/\n]+/)*).+)$`)

func (r *reader) chart(ctx context.Context, dir string, options helm.Options) error {
	r.charts++
	options.Root, options.Offline = r.root(), options.Offline || r.Chart.Offline
	objects, err := renderChart(ctx, dir, options)
	failure, failed := errors.AsType[*helm.Error](err)
	switch {
	case failed && failure.Offline:
		r.fail(failure.Finding(dir), &Obstacle{Need: kustomize.NeedsNetwork, Cause: "its dependencies have to be downloaded"})
	case failed:
		r.fail(failure.Finding(dir), nil)
	case errors.Is(err, exec.ErrNotFound):
		r.noHelm = err
		r.fail(finding.BuildFailed.New("The chart was not rendered, because helm is not on PATH.", "Install Helm 3 or 4.").
			At(finding.Position{File: filepath.Join(dir, "Chart.yaml")}), kustomize.NoHelm())
	case err != nil:
		return err
	default:
		r.add(part{objects: objects}, r.budget.AdmitObjects(dir, objects))
	}
	return nil
}

// renderChart renders a chart's folder. The CRDs of a release newer than this build knows are in its chart
// alone, so if they were skipped, they are kept aside.
func renderChart(ctx context.Context, dir string, options helm.Options) ([]*manifest.Object, error) {
	objects, err := template(ctx, dir, options)
	if err != nil || !options.SkipCRDs {
		return objects, err
	}
	controllers := cluster.FindControllers(objects)
	i := slices.IndexFunc(controllers, func(c cluster.Controller) bool { return c.Chart != nil && isNewer(c.Container.Version()) })
	if i < 0 {
		return objects, nil
	}
	options.SkipCRDs = false
	all, err := template(ctx, dir, options)
	chart := controllers[i].Chart
	for _, o := range all {
		if o.Chart != nil && o.Chart.Path == chart.Path && o.Kind() == "CustomResourceDefinition" {
			chart.SkippedCRDs = append(chart.SkippedCRDs, o)
		}
	}
	return objects, err
}

// template runs Helm. Each object is placed in its template, whose lines are not the output's.
func template(ctx context.Context, dir string, options helm.Options) ([]*manifest.Object, error) {
	file := filepath.Join(dir, "Chart.yaml")
	data, err := helm.Template(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	objects := manifest.Parse(file, data).Objects
	var chart *manifest.Chart
	charts := map[string]*manifest.Chart{}
	for _, o := range objects {
		text, _ := o.YAML() // an object that was just read has its text
		if match := templateComment.FindStringSubmatch(text); match != nil {
			file = filepath.Join(dir, match[2])
			chartPath := path.Join(match[1], match[3])
			if charts[chartPath] == nil {
				owner := helm.Owner(dir, match[2])
				charts[chartPath] = &manifest.Chart{Path: chartPath, Name: owner.Name, Version: owner.Version}
			}
			chart = charts[chartPath]
		}
		o.Chart = chart
		// A new CRD need not mention Karpenter.
		if chart != nil && chart.IsKarpenters() && strings.Contains(text, "CustomResourceDefinition") && isNewer(chart.Version) {
			o.Parsed()
		}
		o.Relocate(file)
	}
	return objects, nil
}

func isNewer(version string) bool {
	r, err := release.Parse(version)
	return err == nil && !r.Known()
}
