package source

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/chart"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// templateComment is the line in which Helm names a document's template, after the chart's name.
var templateComment = regexp.MustCompile(`(?m)^# Source: [^/\n]+/(.+)$`)

// Chart renders a chart's folder. Each object is placed in its template, whose lines are not the output's.
func Chart(ctx context.Context, dir string, options chart.Options) ([]*manifest.Object, finding.List, error) {
	file := filepath.Join(dir, "Chart.yaml")
	data, err := chart.Template(ctx, dir, options)
	if failure, ok := errors.AsType[*chart.Error](err); ok {
		message := "The chart does not render: " + strings.TrimSuffix(strings.Join(strings.Fields(failure.Message), " "), ".") + "."
		return nil, finding.List{finding.BuildFailed.New(message, "Mend the chart or its values until helm template succeeds.").At(finding.Position{File: file})}, nil
	} else if err != nil {
		return nil, nil, err
	}
	if len(data) > manifest.MaxInput {
		return nil, finding.List{manifest.InputTooLarge(file)}, nil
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
