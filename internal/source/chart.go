package source

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// templateComment is the line in which Helm names a document's template, after the chart's name.
var templateComment = regexp.MustCompile(`(?m)^# Source: [^/\n]+/(.+)$`)

// Chart renders a chart's folder. Each object is placed in its template, whose lines are not the output's.
func Chart(ctx context.Context, dir string, options helm.Options) ([]*manifest.Object, finding.List, error) {
	file := filepath.Join(dir, "Chart.yaml")
	data, err := helm.Template(ctx, dir, options)
	if failure, ok := errors.AsType[*helm.Error](err); ok {
		return nil, finding.List{failure.Finding(dir)}, nil
	} else if err != nil {
		return nil, nil, err
	}
	objects := manifest.Parse(file, data).Objects
	for _, o := range objects {
		text, _ := o.YAML() // an object that was just read has its text
		if match := templateComment.FindStringSubmatch(text); match != nil {
			file = filepath.Join(dir, match[1])
		}
		o.Relocate(file)
	}
	return objects, nil, nil
}
