package source

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// templateComment is the line in which Helm names a document's template, after the chart's name.
var templateComment = regexp.MustCompile(`(?m)^# Source: [^/\n]+/(.+)$`)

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

// renderChart renders a chart's folder. Each object is placed in its template, whose lines are not the output's.
func renderChart(ctx context.Context, dir string, options helm.Options) ([]*manifest.Object, error) {
	file := filepath.Join(dir, "Chart.yaml")
	data, err := helm.Template(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	objects := manifest.Parse(file, data).Objects
	for _, o := range objects {
		text, _ := o.YAML() // an object that was just read has its text
		if match := templateComment.FindStringSubmatch(text); match != nil {
			file = filepath.Join(dir, match[1])
		}
		o.Relocate(file)
	}
	return objects, nil
}
