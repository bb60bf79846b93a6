package argo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/argocd"
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// An application is one Application that is being built.
type application struct {
	*reader
	declared
	app     *cluster.App
	sources []*manifest.Node
}

// sourcesOf follows Argo CD: a hydrator's source wins over sources, which win over source.
func sourcesOf(o *manifest.Object) []*manifest.Node {
	spec := o.Root.Get("spec")
	switch dry := spec.At("sourceHydrator.drySource"); {
	case dry.Exists():
		return []*manifest.Node{dry}
	case len(spec.Get("sources").Items()) > 0:
		return spec.Get("sources").Items()
	case spec.Get("source").Exists():
		return []*manifest.Node{spec.Get("source")}
	}
	return nil
}

func (r *reader) build(ctx context.Context, d declared) (*cluster.App, error) {
	a := application{reader: r, declared: d, sources: sourcesOf(d.Object)}
	cascades := slices.ContainsFunc(d.Root.At("metadata.finalizers").Items(), func(n *manifest.Node) bool {
		return strings.HasPrefix(n.Text(), "resources-finalizer.argocd.argoproj.io")
	})
	a.app = &cluster.App{
		Name: d.Name(), Kind: cluster.Application, Position: d.Origin(), Destination: r.destinationOf(d),
		AsWritten: true, KeepsObjects: !cascades && !d.generated, Repositories: slices.Clone(d.repositories),
	}
	for _, written := range a.sources {
		objects, err := a.buildSource(ctx, written)
		if err != nil {
			return nil, err
		}
		deliver.Keep(a.app, objects)
	}
	a.app.Objects = lastOfEach(a.app.Objects)
	// The files that a git generator took this app's parameters from.
	for _, n := range d.Root.Walk() {
		if n.File != d.File && n.File != a.app.File && n.File != "" && !slices.Contains(a.app.Parameters, n.File) {
			a.app.Parameters = append(a.app.Parameters, n.File)
		}
	}
	return a.app, nil
}

// lastOfEach keeps the last of the Karpenter objects that several sources give, as Argo CD does.
// Two in one source stay, since that is seldom meant and gets a finding.
func lastOfEach(objects []*manifest.Object) []*manifest.Object {
	type key struct{ group, kind, name string }
	last := map[key]*manifest.Object{}
	for _, o := range objects {
		last[key{o.Group(), o.Kind(), o.Name()}] = o
	}
	return manifest.Filter(objects, func(o *manifest.Object) bool {
		winner := last[key{o.Group(), o.Kind(), o.Name()}]
		return !karpenter.IsAnyProvider(o) || winner == o || path.Dir(winner.File) == path.Dir(o.File)
	})
}

// at is the place of a source, or of the app where the source's own is in a template.
func (a application) at(n *manifest.Node) finding.Position {
	if n == nil || n.Line == 0 {
		return a.app.Position
	}
	return n.Position
}

func (a application) buildSource(ctx context.Context, written *manifest.Node) ([]*manifest.Object, error) {
	url, folder := written.Get("repoURL").Text(), written.Get("path").Text()
	switch {
	case written.Get("chart").Text() != "", strings.HasPrefix(url, "oci://") && !written.Get("ref").Exists(),
		deliver.IsUpstreamGit(url) && folder != "":
		return a.install(ctx, written, deliver.Tree{}, "")
	case folder == "" && written.Get("ref").Exists():
		return nil, nil
	}
	tree, err := a.locate(ctx, written, folder)
	if unavailable, ok := errors.AsType[*deliver.Unavailable](err); ok {
		a.reportUnavailable(ctx, written, unavailable)
		return nil, nil
	}
	dir, _ := tree.Path(folder)
	written = a.withOverrides(tree, dir, written)
	settings, problems := argocd.ReadSource(written, tree.Top, dir, a.environment(written))
	reach := a.Reach(tree, settings.Spec).With(deliver.ReachOfText(deliver.Text(written.Get("kustomize"))))
	if problems.Failed() {
		if a.Claim(a.app, tree, reach); reach.Defines || a.Had(a.app) {
			a.app.Unread.Add(problems.Sorted()[0].At(a.at(written)))
		}
		return nil, nil
	}
	before := len(a.app.Unread)
	var objects []*manifest.Object
	switch {
	case settings.Spec.Helm != nil:
		objects, err = a.install(ctx, written, tree, dir)
	case settings.Spec.Directory != nil && a.hasJsonnet(tree, written, reach):
	case reach.Matters() || reach.IsIncomplete || !tree.Exists(dir) || a.Had(a.app) || a.Wants(deliver.Text(written.Get("kustomize"))):
		objects, err = a.Build(ctx, a.app, tree, settings.Spec, reach)
	}
	return a.throughPlugin(objects, settings, written, tree, before), err
}

func (a application) locate(ctx context.Context, written *manifest.Node, expected string) (deliver.Tree, error) {
	return a.Locate(ctx, deliver.Reference{
		URL: written.Get("repoURL").Text(), Revision: written.Get("targetRevision").Spelt(), Path: expected, From: a.from,
	})
}

// reportUnavailable reports a source that is not on this machine, if anything says that it has to do with Karpenter.
func (a application) reportUnavailable(ctx context.Context, written *manifest.Node, unavailable *deliver.Unavailable) {
	folder := written.Get("path").Text()
	settings, _ := argocd.ReadSource(written, "", "", a.environment(written))
	var release deliver.Release
	a.addValues(ctx, &release, written, settings, deliver.Tree{}, "")
	values := release.AllValues()
	// At another revision, the same path here says what the source is about.
	here := a.Here(a.from)
	var local deliver.Reach
	if dir, _ := here.Path(folder); path.Clean(folder) != "." {
		local = a.Reach(here, source.Spec{Path: dir})
	}
	names := []string{a.app.Name, folder, path.Base(written.Get("repoURL").Text())}
	if slices.ContainsFunc(names, deliver.IsNamedForNodes) || a.Had(a.app) || deliver.HoldsObjects(values) ||
		deliver.ReachOfText(deliver.Text(written)).Defines || local.Defines || local.Declares {
		deliver.NotRead(a.app, a.at(written), unavailable.Cause, unavailable.Fix, deliver.Digest(deliver.Text(written), deliver.Text(values)))
		return
	}
	if deliver.NoteNodeSettings(a.app, a.at(written), values, written.Get("targetRevision").Spelt()) {
		return
	}
	const message = "An Application's source is not on this machine. " +
		"Nothing suggests that it holds Karpenter objects, so it is taken to have none."
	a.app.Unread.Add(finding.NotRead.New(message, "If it may, check its repository out and name that with --repo URL=DIR.").
		At(a.at(written)).As(finding.Info))
}

// hasJsonnet reports a folder in which Argo CD would evaluate Jsonnet that has to do with Karpenter.
func (a application) hasJsonnet(tree deliver.Tree, written *manifest.Node, reach deliver.Reach) bool {
	i := slices.IndexFunc(reach.Files, func(name string) bool { return path.Ext(name) == ".jsonnet" })
	if i < 0 {
		return false
	}
	files := a.List(tree, path.Dir(reach.Files[i]))
	if all := reach.With(a.ReachOf(tree, files...)); all.Mentions || a.Had(a.app) {
		deliver.NotRead(a.app, a.at(written), "it has Jsonnet, which is not evaluated", deliver.Supply,
			a.Basis(tree, all.Files, deliver.Text(written)))
	}
	return true
}

// throughPlugin gives this plugin's parameters to the objects. Any other may do anything to them, and is taken to convert them.
func (a application) throughPlugin(objects []*manifest.Object, s argocd.Source, written *manifest.Node, tree deliver.Tree,
	unreadBefore int,
) []*manifest.Object {
	if s.Plugin == argocd.NoPlugin {
		return objects
	}
	a.app.AsWritten = false
	if s.Plugin == argocd.ThisPlugin {
		return withOptions(objects, s.Options, written.Get("plugin"), a.at(written))
	}
	files := a.List(tree, s.Spec.Path)
	name := cmp.Or(written.At("plugin.name").Text(), "that Argo CD discovers")
	if len(a.app.Unread) > unreadBefore || len(objects) == 0 && a.ReachOf(tree, files...).Defines {
		a.app.Unread = a.app.Unread[:unreadBefore]
		deliver.NotRead(a.app, a.at(written), "it needs the plugin "+name+", which is not run here", deliver.Supply,
			a.Basis(tree, files, deliver.Text(written)))
	} else if slices.ContainsFunc(objects, karpenter.IsAnyProvider) {
		unused := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return slices.Contains(a.app.Reads, name) })
		f := finding.NotRead.New(fmt.Sprintf("%s is read without the plugin %s, its settings and the other files of its folder.",
			deliver.Subject(a.app), name), "If the plugin changes Karpenter's objects, check its output with karpenter-render check -.")
		f.Basis = a.Basis(tree, unused, deliver.Text(written.Get("plugin")))
		a.app.Unread.Add(f.At(a.at(written)).As(finding.Info))
	}
	return objects
}

// withOptions puts the plugin's parameters into the KarpenterRender object, over whose own fields they win.
func withOptions(objects []*manifest.Object, options config.Layer, plugin *manifest.Node, at finding.Position) []*manifest.Object {
	if len(options) == 0 {
		return objects
	}
	for i, setting := range options {
		options[i].Position = at
		for _, parameter := range plugin.Get("parameters").Items() {
			if value := parameter.Get("string"); parameter.Get("name").Text() == setting.Name && value != nil && value.Line > 0 {
				options[i].Position = value.Position
			}
		}
	}
	own, _ := config.FromInput(objects) // a render reports what is wrong with them
	return append(slices.DeleteFunc(objects, config.IsObject), config.NewObject(slices.Concat(own, options), at))
}

// environment has the build variables that are the same for every commit.
func (a application) environment(written *manifest.Node) argocd.Environment {
	variables := map[string]string{
		"NAME": a.app.Name, "NAMESPACE": a.Root.At("spec.destination.namespace").Text(), "PROJECT_NAME": a.Root.At("spec.project").Text(),
		"SOURCE_PATH": written.Get("path").Text(), "SOURCE_REPO_URL": deliver.ShowURL(written.Get("repoURL").Text()),
		"SOURCE_TARGET_REVISION": written.Get("targetRevision").Spelt(),
	}
	return func(name string) string {
		if own, ok := strings.CutPrefix(name, "ARGOCD_APP_"); ok && strings.HasPrefix(own, "REVISION") {
			return "$" + name
		} else if ok {
			return variables[own]
		}
		return ""
	}
}

// withOverrides applies the merge patches that a source's folder holds for it. They cannot say where the source is.
func (a application) withOverrides(tree deliver.Tree, dir string, written *manifest.Node) *manifest.Node {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + a.app.Name + ".yaml"} {
		file := path.Join(dir, name)
		text, ok := tree.Read(file)
		patches, _ := deliver.ParseValues(text, finding.Position{File: file, Line: 1})
		if !ok || len(patches) == 0 {
			continue
		}
		for _, key := range []string{"repoURL", "path", "chart", "targetRevision"} {
			patches[0].Remove(key)
		}
		merged := deliver.Merge(written, patches[0])
		for _, n := range merged.Walk() {
			n.RemoveFunc(func(child *manifest.Node) bool { return !child.Exists() })
		}
		merged.Position, written = written.Position, merged
	}
	return written
}
