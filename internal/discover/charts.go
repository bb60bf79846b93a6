package discover

import (
	"context"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// findCharts renders the charts that the user names, and those with a template of Karpenter's objects.
func findCharts(ctx context.Context, s search) ([]*cluster.App, error) {
	var apps []*cluster.App
	appOf := func(dir string) *cluster.App {
		i := slices.IndexFunc(apps, func(app *cluster.App) bool { return app.Name == dir })
		if i < 0 {
			file := path.Join(dir, "Chart.yaml")
			i = len(apps)
			apps = append(apps, &cluster.App{
				Name: dir, Kind: cluster.Chart, Position: finding.Position{File: file}, Paths: []string{dir},
				Reads: []string{file, path.Join(dir, "values.yaml")},
			})
		}
		return apps[i]
	}
	named := map[string]bool{}
	for _, name := range s.named {
		if path.Base(name) == "Chart.yaml" {
			name = path.Dir(name)
		}
		if helm.Is(name) && !s.workspace.Kustomized(path.Join(name, "kustomization.yaml")) {
			named[appOf(name).Name] = true
		}
	}
	for _, t := range s.manifests.Templates {
		if t.Chart != "" {
			app := appOf(outermostChart(t.Chart))
			app.Reads = append(app.Reads, t.Start.File)
		}
	}
	for _, app := range apps {
		built, err := s.workspace.Build(ctx, source.Spec{Path: app.Name})
		if err != nil {
			return nil, err
		}
		app.Objects, app.Unread = relevant(built.Objects), chartFailures(built, named[app.Name])
	}
	return apps, nil
}

// outermostChart gives the chart that holds a subchart, whose values it sets.
func outermostChart(dir string) string {
	for path.Base(path.Dir(dir)) == "charts" && helm.Is(path.Dir(path.Dir(dir))) {
		dir = path.Dir(path.Dir(dir))
	}
	return dir
}

// chartFailures does not hold a chart to rendering with its default values alone, unless the user named it.
func chartFailures(built source.Result, named bool) finding.List {
	var findings finding.List
	for _, f := range built.Findings {
		if f.Code == finding.BuildFailed && (built.Obstacle != nil || !named) {
			f = finding.NotRead.New("The chart's Karpenter objects are not checked. "+f.Message,
				"Render it with the values that you deploy it with: karpenter-render render CHART --values FILE.").At(f.Position)
		}
		findings.Add(f)
	}
	return findings
}
