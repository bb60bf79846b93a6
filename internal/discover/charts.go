package discover

import (
	"context"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// findCharts renders the charts that the user names, and those with a template of Karpenter's objects, in a vendored dependency too.
func (s search) findCharts(ctx context.Context) ([]*cluster.App, error) {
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
	templates := s.chartTemplates()
	for _, t := range templates {
		if app := appOf(outermostChart(t.chart)); !slices.Contains(app.Reads, t.at.File) {
			app.Reads = append(app.Reads, t.at.File)
		}
	}
	for _, archive := range s.vendored.unreadable {
		app := appOf(outermostChart(path.Dir(path.Dir(archive))))
		app.Reads = append(app.Reads, archive)
	}
	apps = slices.DeleteFunc(apps, func(app *cluster.App) bool { return s.claimed[app.File] && !s.workspace.HasValues() })
	for _, app := range apps {
		built, err := s.buildChart(ctx, app.Name, named[app.Name])
		if err != nil {
			return nil, err
		}
		app.Objects, app.Unread = manifest.Filter(built.Objects, IsRelevant), chartFailures(built, named[app.Name])
		app.HasDefaultValues = !named[app.Name] && !s.workspace.HasValues()
		if !built.Findings.Failed() && !s.workspace.HasValues() {
			app.Unread.Add(silentTemplates(app, templates)...)
		}
		tree := s.treeOf(app.Name)
		setBasis(app.Unread, s.builder.Basis(tree, s.builder.List(tree, app.Name)))
		r := deliver.Release{Position: app.Position, Tree: tree, Dir: app.Name, IsPartial: true}
		s.builder.InstallDependencies(app, r, nil, app.Objects)
	}
	return apps, nil
}

// A chartTemplate is a template of Karpenter's objects in a chart, or in an archive among its dependencies.
type chartTemplate struct {
	chart, name, text string
	// at is its first object, or the archive.
	at finding.Position
}

func (s search) chartTemplates() []chartTemplate {
	var templates []chartTemplate
	for _, t := range s.manifests.Templates {
		if t.Chart != "" {
			templates = append(templates, chartTemplate{t.Chart, t.Start.File, t.Text, t.Headers()[0].Position})
		}
	}
	return append(templates, s.vendored.templates...)
}

// isHelper reports whether the template's objects come out of another that includes it: Helm prints
// neither a file whose name starts with an underscore, nor what is in a define.
func (t chartTemplate) isHelper() bool {
	if strings.HasPrefix(path.Base(t.name), "_") {
		return true
	}
	tree := parse.New(t.name)
	tree.Mode = parse.SkipFuncCheck
	_, err := tree.Parse(t.text, "", "", map[string]*parse.Tree{})
	return err == nil && !apiVersion.MatchString(tree.Root.String())
}

// givesAny reports whether one of a chart's objects can be from the template.
func (t chartTemplate) givesAny(objects []*manifest.Object) bool {
	isHelper, kinds := t.isHelper(), namesKind.FindAllStringSubmatch(t.text, -1)
	return slices.ContainsFunc(objects, func(o *manifest.Object) bool {
		isNamed := len(kinds) == 0 || slices.ContainsFunc(kinds, func(match []string) bool { return match[1] == o.Kind() })
		return karpenter.IsAnyProvider(o) && (path.Base(o.File) == path.Base(t.name) || isHelper && isNamed)
	})
}

// silentTemplates reports the templates of Karpenter's objects that give none, as one behind a switch does.
func silentTemplates(app *cluster.App, templates []chartTemplate) finding.List {
	var findings finding.List
	for _, t := range templates {
		if !slices.Contains(app.Reads, t.at.File) || t.givesAny(app.Objects) {
			continue
		}
		subject := "this template"
		if t.name != t.at.File {
			subject = "this archive's " + t.name
		}
		findings.Add(finding.NotRead.New("With the chart's default values "+subject+" gives no Karpenter object, so it is not checked.",
			"Render it with the values that you deploy it with: karpenter-render render CHART --values FILE.").At(t.at))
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
