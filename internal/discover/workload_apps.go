package discover

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/discover/tfapps"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// findWorkloadApps runs the readers again with a builder that wants workloads, and then takes what they leave.
// The files are true if they are worth a build. The function knows the files of the apps that matter on the other side.
func (s search) findWorkloadApps(ctx context.Context, files map[string]bool, matters func(file string) bool) ([]*cluster.App, error) {
	var err error
	if s.terraform, err = s.terraformAgain(ctx, files); err != nil {
		return nil, err
	}
	delivered, err := s.findDelivered(ctx)
	if err != nil {
		return nil, err
	}
	// An app that was not built has not claimed its files, and they are still its own.
	isFree := func(name string) bool { return !s.claimed[name] && (files[name] || !s.builder.HasReached(name)) }
	left, err := s.buildWorkloads(ctx, files, matters)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		chart, _ := chartOf(name)
		if chart == "" && source.IsManifestName(name) && !source.IsTemplateName(name) && isFree(name) && !s.workspace.Kustomized(name) &&
			!s.isBesideKustomization(name) && !isTestData(name) {
			left = append(left, s.fileApp(name))
		}
	}
	releases, err := s.findReleases(ctx, left)
	if err != nil {
		return nil, err
	}
	declared, tree, _ := s.readDeclared() // the first search has reported its faults
	return s.applyDeclared(ctx, slices.Concat(delivered, left, releases), declared.Clusters, tree)
}

func isTestData(name string) bool { return strings.Contains("/"+name, "/testdata/") }

// terraformAgain evaluates Terraform only if one of its files may hold a workload that matters.
func (s search) terraformAgain(ctx context.Context, files map[string]bool) (tfapps.Found, error) {
	for name, isWanted := range files {
		if isWanted && (terraform.Is(name) || slices.Contains(s.terraform.Reads, name)) {
			return tfapps.Apps(ctx, s.builder, s.named)
		}
	}
	found := s.terraform
	found.Apps = nil
	for _, app := range s.terraform.Apps {
		found.Apps = append(found.Apps, new(*app))
	}
	return found, nil
}

// buildWorkloads builds the kustomizations and charts that no tool delivers. One that fails gives nothing.
func (s search) buildWorkloads(ctx context.Context, files map[string]bool, matters func(file string) bool) ([]*cluster.App, error) {
	var apps []*cluster.App
	var builds []source.Spec
	for _, root := range s.workspace.Kustomizations() {
		isWanted := matters(root.Path) || slices.ContainsFunc(root.Reads, func(name string) bool { return files[name] })
		for _, chart := range root.Charts {
			s.claimed[path.Join(chart, "Chart.yaml")] = true
			isWanted = isWanted || slices.ContainsFunc(s.builder.List(s.treeOf(chart), chart), func(name string) bool { return files[name] })
		}
		if isWanted && !s.claimed[root.Path] && !isTestData(root.Path) {
			apps = append(apps, &cluster.App{Name: root.Dir, Kind: cluster.Kustomization, Position: finding.Position{File: root.Path}})
			builds = append(builds, source.Spec{Path: root.Dir})
		}
	}
	for _, dir := range s.chartsWith(files, matters) {
		apps = append(apps, &cluster.App{Name: dir, Kind: cluster.Chart, Position: finding.Position{File: path.Join(dir, "Chart.yaml")}})
		builds = append(builds, s.workspace.ChartWith(dir, nil))
	}
	for i, app := range apps {
		tree := s.treeOf(app.Name)
		objects, err := s.builder.Build(ctx, app, tree, builds[i], s.builder.Reach(tree, builds[i]))
		if err != nil {
			return nil, err
		}
		app.Objects, s.otherObjects[app] = declarationsIn(objects), objects
		if app.Kind == cluster.Chart && !s.workspace.HasValues() {
			s.builder.InstallDependencies(app, deliver.Release{Position: app.Position, Tree: tree, Dir: app.Name}, nil, nil)
		}
	}
	return apps, nil
}

// chartsWith returns the charts that hold a file which is worth a build. A chart that an app names gets other values than its own.
func (s search) chartsWith(files map[string]bool, matters func(file string) bool) []string {
	charts := map[string]bool{}
	for name, isWanted := range files {
		dir, _ := chartOf(name)
		if dir == "" && path.Base(name) == "values.yaml" && helm.Is(path.Dir(name)) {
			dir = path.Dir(name)
		}
		if dir == "" {
			continue
		}
		dir = outermostChart(dir)
		file := path.Join(dir, "Chart.yaml")
		isNamed := s.workspace.HasValues() && slices.Contains(s.named, dir)
		if isNamed || (isWanted || matters(file)) && !s.claimed[file] && !s.builder.HasReached(file) && !isTestData(file) {
			charts[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(charts))
}

func (s search) documentsOf(name string) []*manifest.Object {
	if f, ok := s.workspace.File(name); ok {
		return f.Parse().Objects
	}
	text, _ := s.workspace.Read(name) // one that cannot be read holds no workload
	return manifest.Parse(name, []byte(text)).Objects
}

func (s search) fileApp(name string) *cluster.App {
	objects := s.documentsOf(name)
	app := &cluster.App{Name: name, Kind: cluster.Files, Position: finding.Position{File: name}, Reads: []string{name}}
	app.Objects, s.otherObjects[app] = declarationsIn(objects), objects
	s.builder.KeepWorkloads(app, objects...)
	if len(objects) == 1 && valuesName.MatchString(name) && !s.builder.HasReached(name) && !slices.Contains(s.terraform.Reads, name) {
		s.keepValuesFile(app, objects[0])
	}
	return app
}

var valuesName = regexp.MustCompile(`(?i)values[^/]*$|(^|/)values/`)

// keepValuesFile reads the values that a pipeline or a person gives to helm. A chart's own are read by rendering it.
func (s search) keepValuesFile(app *cluster.App, document *manifest.Object) {
	if text, _ := document.YAML(); new(manifest.Budget).AdmitAll(app.File, text) != nil {
		return
	}
	values := document.ParsedCopy()
	if values.Kind() != "" && values.APIVersion() != "" || path.Base(app.File) == "values.yaml" && helm.Is(path.Dir(app.File)) {
		return
	}
	o := fit.ValuesFile(app.Name, values.Root)
	o.Position = values.Position
	s.builder.KeepWorkloads(app, o)
}

// locate gives the workloads that a kustomization has built the lines of the documents that they are made from.
// The map holds the workloads of the files that have been parsed for this.
func (p *podSearch) locate(app *cluster.App, written map[string][]*manifest.Object) {
	for i, o := range app.Workloads {
		if o.Origin().Line > 0 || fit.IsValues(o) {
			continue
		}
		var sources []*manifest.Object
		for _, name := range app.Reads {
			if _, isParsed := written[name]; !isParsed && p.placing[name] != "" {
				written[name] = nil
				for _, document := range p.documentsOf(name) {
					written[name] = append(written[name], fit.Parsed(document))
				}
			}
			sources = append(sources, manifest.Filter(written[name], func(w *manifest.Object) bool {
				return w.Kind() == o.Kind() && w.Name() == o.Name()
			})...)
		}
		if len(sources) > 0 {
			app.Workloads[i] = manifest.New(o.Root.Clone())
			app.Workloads[i].Relocate(o.File, sources...)
		}
	}
}
