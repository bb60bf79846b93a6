package helmfile

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// A release is one entry of releases that is being read.
type release struct {
	deliver.Release
	file
	app   *cluster.App
	entry *manifest.Node
	// gap says why its objects cannot be worked out, as a clause that can follow "because".
	gap string
	// hasObjects says that a values file which is a template holds Karpenter's objects, as for a chart that prints its values.
	hasObjects bool
}

// install reads one release.
func (f file) install(ctx context.Context, entry *manifest.Node) (*cluster.App, error) {
	app := &cluster.App{
		Name: entry.Get("name").Text(), Kind: cluster.Helmfile, Position: entry.Position, Destination: f.destination(), AsWritten: true,
		Reads: []string{f.name},
	}
	r := &release{file: f, app: app, entry: f.inherited(entry)}
	r.Release = deliver.Release{Position: entry.Position, Source: string(cluster.Helmfile), Tree: f.tree}
	r.Helm.ReleaseName, r.Helm.Namespace = app.Name, r.entry.Get("namespace").Text()
	if isMasked(app.Name + r.Helm.Namespace) {
		r.Helm.ReleaseName, r.Helm.Namespace = "", ""
	}
	r.findChart()
	r.addValues()
	values := deliver.Text(r.AllValues())
	spec := source.Spec{Path: r.Dir}
	if helm.Is(r.Dir) {
		spec.Helm = &r.Helm
	}
	var reach deliver.Reach
	if r.Dir != "" {
		reach = f.Reach(f.tree, spec)
	}
	basis := func() string { return f.Basis(f.tree, slices.Concat(f.inputs(), reach.Files)) }
	var objects []*manifest.Object
	var err error
	switch {
	case !r.isInstalled():
		f.Claim(app, f.tree, reach)
	case r.gap != "" && (r.Dir != "" || isMasked(r.Chart) || r.hasObjects):
		if reach.Defines || r.hasObjects || deliver.IsNamedForKarpenter(app.Name) || f.Had(app) {
			f.Claim(app, f.tree, reach)
			deliver.NotRead(app, app.Position, r.gap, supply, basis())
		}
	case r.Dir != "" && spec.Helm == nil:
		// helmfile makes a chart of a kustomization or a folder of manifests.
		objects, err = f.Build(ctx, app, f.tree, spec, reach)
	default:
		objects, err = f.Install(ctx, app, r.Release)
	}
	deliver.Keep(app, objects)
	r.reportTemplates(values, basis)
	return app, err
}

// reportTemplates says where an action stands in for a value that the objects or the version depend on.
func (r *release) reportTemplates(values string, basis func() string) {
	failed := slices.IndexFunc(r.app.Unread, func(f finding.Finding) bool { return f.Code == finding.BuildFailed })
	placeholders := placeholder.FindAllString(values+" "+r.entry.Get("installed").Text(), -1)
	isTemplated := len(placeholders) > 0 || r.entry.Get("condition").Exists() && !r.areValuesWhole
	switch {
	case isMasked(r.Version.Text()) && len(r.app.Installations) > 0:
		r.app.Unread = nil
		deliver.NotRead(r.app, r.Version.Position, "its version comes from a template",
			"Set the cluster's version in .karpenter-render.yaml.", basis())
	case isTemplated && failed >= 0:
		r.app.Unread = slices.Delete(r.app.Unread, failed, failed+1)
		deliver.NotRead(r.app, r.app.Position, "its chart does not render without the values that a template gives", supply, basis())
	case isTemplated && slices.ContainsFunc(r.app.Objects, karpenter.IsAnyProvider):
		f := finding.NotRead.New(deliver.Subject(r.app)+" is read with placeholders for the values that a template gives.", supply)
		others := slices.DeleteFunc(r.inputs(), func(name string) bool { return slices.Contains(r.app.Reads, name) })
		f.Basis = r.Basis(r.tree, others, append(placeholders, deliver.Text(r.values))...)
		r.app.Unread.Add(f.At(r.app.Position).As(finding.Info))
	case isTemplated:
		for i, f := range r.app.Unread {
			if f.Code == finding.NotRead && f.Severity != finding.Info {
				r.app.Unread[i].Basis = deliver.Digest(f.Basis, basis())
			}
		}
	}
}

// inherited lays a release over the templates that it names.
func (f file) inherited(entry *manifest.Node) *manifest.Node {
	var layers []*manifest.Node
	for _, parent := range entry.Get("inherit").Items() {
		for _, layer := range f.withBases() {
			for _, template := range layer.all("templates") {
				if template.Key == parent.Get("template").Text() {
					kept := deliver.Merge(template)
					for _, key := range parent.Get("except").Items() {
						kept.Remove(key.Text())
					}
					layers = append(layers, kept)
				}
			}
		}
	}
	merged := deliver.Merge(append(layers, entry)...)
	if len(layers) > 0 {
		values := manifest.NewList()
		for _, layer := range append(layers, entry) {
			values.Append(layer.Get("values").Clone().Items()...)
		}
		merged.Set("values", values)
	}
	return merged
}

// isInstalled is true where a template decides.
func (r *release) isInstalled() bool {
	if condition := r.entry.Get("condition").Text(); condition != "" && r.values.At(condition).Text() == "false" {
		return false
	}
	return r.entry.Get("installed").Text() != "false"
}

func (r *release) findChart() {
	chart := r.withName(r.entry.Get("chart").Text())
	dir := path.Join(path.Dir(r.name), chart)
	switch {
	case isMasked(chart):
		r.Chart, r.gap = chart, "its chart comes from a template"
	case strings.HasPrefix(chart, ".") || chart != "" && r.tree.Exists(dir):
		r.Dir = dir
	default:
		r.Chart, r.Version = chart, r.entry.Get("version")
		alias, name, _ := strings.Cut(chart, "/")
		for _, layer := range r.withBases() {
			for _, repository := range layer.all("repositories") {
				if repository.Get("name").Text() == alias {
					r.Chart, r.Repository = name, repository.Get("url").Text()
				}
			}
		}
	}
	for _, key := range []string{"strategicMergePatches", "jsonPatches", "transformers", "postRenderer", "valuesTemplate", "setTemplate"} {
		if !r.entry.Get(key).Empty() {
			r.gap = cmp.Or(r.gap, "it has "+key+", which is not evaluated")
		}
	}
}

func (r *release) addValues() {
	for _, item := range r.entry.Get("values").Items() {
		switch given := r.withName(item.Text()); {
		case item.Is(manifest.Map):
			r.Values = append(r.Values, item)
		case isMasked(given) || helm.IsURL(given):
			r.lacks("the name of one of its values files comes from a template, or is remote")
		case strings.Contains(given, "*"):
			for _, name := range r.glob(given) {
				r.addValuesFile(name)
			}
		default:
			r.addValuesFile(path.Join(path.Dir(r.name), given))
		}
	}
	for _, key := range []string{"set", "setString"} {
		for _, item := range r.entry.Get(key).Items() {
			if !item.Get("value").Exists() {
				r.lacks("it sets a value from a file or a list")
			}
			value := strings.ReplaceAll(item.Get("value").Spelt(), ",", `\,`)
			r.Parameters = append(r.Parameters, deliver.Parameter{
				Name: item.Get("name").Text(), Value: value, IsString: key != "set", Position: item.Position,
			})
		}
	}
	if !r.entry.Get("secrets").Empty() {
		r.lacks("some of its values are secrets")
	}
}

func (r *release) lacks(cause string) {
	r.IsPartial, r.gap = true, cmp.Or(r.gap, cause)
}

func (r *release) withName(text string) string {
	return strings.ReplaceAll(text, releaseName, r.app.Name)
}

func (r *release) addValuesFile(name string) {
	switch {
	case !r.tree.Exists(name) && r.entry.Get("missingFileHandler").Exists():
	case path.Ext(name) == ".gotmpl":
		values := r.read(name)
		r.app.Reads = append(r.app.Reads, name)
		if r.Values = append(r.Values, values.documents...); !values.isWhole() || !r.tree.Exists(name) {
			r.hasObjects = r.hasObjects || deliver.ReachOfText(values.text).Defines
			r.lacks("its values file " + r.tree.Relative(name) + " is a template that has to be run, or is missing")
		}
	case r.AddValuesFile(r.app, &r.Release, r.tree, name) != nil:
		r.lacks("its values file " + r.tree.Relative(name) + " cannot be read")
	}
}
