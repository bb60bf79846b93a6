package discover

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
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
		app.HasDefaultValues = !named[app.Name] && !s.workspace.HasValues()
		if !built.Findings.Failed() && !s.workspace.HasValues() {
			app.Unread.Add(s.silentTemplates(app)...)
		}
	}
	return apps, nil
}

// silentTemplates reports the templates of Karpenter's objects that give none, as one behind a switch does.
func (s search) silentTemplates(app *cluster.App) finding.List {
	var findings finding.List
	for _, t := range s.manifests.Templates {
		gives := func(o *manifest.Object) bool {
			return karpenter.IsAnyProvider(o) && path.Base(o.File) == path.Base(t.Start.File)
		}
		// A helper's objects come out of the template that includes it.
		if strings.HasPrefix(path.Base(t.Start.File), "_") {
			gives = karpenter.IsAnyProvider
		}
		if slices.Contains(app.Reads, t.Start.File) && !slices.ContainsFunc(app.Objects, gives) {
			findings.Add(finding.NotRead.New("With the chart's default values this template gives no Karpenter object, so it is not checked.",
				"Render it with the values that you deploy it with: karpenter-render render CHART --values FILE.").At(t.Headers()[0].Position))
		}
	}
	return findings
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
