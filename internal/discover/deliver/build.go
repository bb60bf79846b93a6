package deliver

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// Supply is the fix for objects that no reader can evaluate.
const Supply = "Pipe the manifests that it gives into karpenter-render check -."

// Build builds a source and returns all its objects, which the reader then gives to Keep. The reach is that of the
// source and of its settings. A build that fails gives no objects, and a finding on the app if it has to do with Karpenter.
func (b *Builder) Build(ctx context.Context, app *cluster.App, t Tree, spec source.Spec, reach Reach) ([]*manifest.Object, error) {
	b.Claim(app, t, reach)
	if !t.Exists(spec.Path) {
		b.missing(app, t, spec.Path)
		return nil, nil
	}
	built, err := t.Build(ctx, spec)
	if err != nil {
		return nil, err
	}
	settings := spec
	settings.Path = ""
	basis := func() string { return b.Basis(t, reach.Files, strings.ReplaceAll(settings.String(), t.Top+"/", "")) }
	if err := b.ReportSkipped(ctx, app, t, built, reach); err != nil {
		return nil, err
	}
	if !built.Findings.Failed() {
		b.noteRevision(app, t, reach)
		if spec.Flux == nil && app.Kind != cluster.HelmRelease {
			b.KeepWorkloads(app, built.Objects...)
		}
		return built.Objects, nil
	}
	failure := built.Findings.Sorted()[0]
	isOurs := reach.Defines || b.Had(app)
	switch {
	case !isOurs && !reach.Declares && (!reach.IsIncomplete || !IsNamedForKarpenter(app.Name+" "+t.Relative(spec.Path))):
	case built.Obstacle != nil:
		NotRead(app, app.Position, built.Obstacle.Cause, Supply, basis())
	case isOurs && (len(built.Skipped) == 0 || reach.IsIncomplete) && (spec.Helm == nil || !b.lacksDependency(t, spec.Path)):
		app.Unread.Add(failure)
	default:
		// The failure may come from what was left out.
		NotRead(app, app.Position, "it does not build here: "+strings.TrimSuffix(failure.Message, "."), Supply, basis())
	}
	return nil, nil
}

// missing reports a source whose path the repository lacks, or that leaves it.
func (b *Builder) missing(app *cluster.App, t Tree, name string) {
	switch {
	case !b.Had(app) && !IsNamedForKarpenter(app.Name+" "+t.Relative(name)):
	case t.Holds(name):
		app.Unread.Add(finding.BuildFailed.New(fmt.Sprintf("%s has the path %s, which the repository lacks.", Subject(app), t.Relative(name)),
			"Correct the path, or remove the app.").At(app.Position))
	default:
		app.Unread.Add(source.Outside(t.Relative(name)).At(app.Position))
	}
}

// Had reports whether an app had Karpenter's objects before the change, so that its failure is our finding whatever it reaches now.
func (b *Builder) Had(app *cluster.App) bool { return b.options.Had[app.Key()] }

// Claim notes that an app reads some files, so that they are not discovered again. Build and Install call it.
func (b *Builder) Claim(app *cluster.App, t Tree, reach Reach) {
	app.Reads = append(app.Reads, reach.Files...)
	if t.Tip != "" && !slices.Contains(app.Tips, t.Tip) {
		app.Tips = append(app.Tips, t.Tip)
	}
	if t.Repository != "" && !slices.Contains(app.Repositories, t.Repository) {
		app.Repositories = append(app.Repositories, t.Repository)
	}
	if t.Pinned != "" {
		for _, name := range reach.Files {
			app.Reads = append(app.Reads, source.Spell(path.Join(t.Working, t.Relative(name))))
		}
	}
}

// noteRevision says where the objects are not those of the files that the user sees.
func (b *Builder) noteRevision(app *cluster.App, t Tree, reach Reach) {
	switch {
	case !reach.Defines:
	case t.Assumed != "" && !t.IsGiven:
		f := finding.NotRead.New(fmt.Sprintf(
			"%s tracks the branch %q, which this clone does not have. It is checked with the working files instead.",
			Subject(app), t.Assumed), fetchFix).At(app.Position)
		f.Basis = b.Basis(t, reach.Files, t.Assumed)
		app.Unread.Add(f)
	case t.Assumed != "":
		f := finding.NotRead.New(fmt.Sprintf("%s tracks the revision %q, and the folder from --repo is taken to hold that.",
			Subject(app), t.Assumed), "Give --repo a git clone that has the revision.").At(app.Position).As(finding.Info)
		f.Basis = Digest(t.Assumed)
		app.Unread.Add(f)
	case t.Pinned != "":
		f := finding.NotRead.New(fmt.Sprintf("%s is built at the revision %q. Later edits to its files are not checked.", Subject(app), t.Pinned),
			"They are checked and planned in the change that moves its revision.").At(app.Position).As(finding.Info)
		app.Unread.Add(f)
	}
}

// upstreamCRD matches the addresses of Karpenter's own CRDs, which hold no other object.
var upstreamCRD = regexp.MustCompile(`(aws|kubernetes-sigs)/karpenter[^/]*/.*(pkg/apis/crds|charts/karpenter[^/]*/(crds|templates))`)

// ReportSkipped accounts for the remote resources and charts that a kustomization was built without. Build calls it.
func (b *Builder) ReportSkipped(ctx context.Context, app *cluster.App, t Tree, built source.Result, reach Reach) error {
	for _, remote := range built.Skipped {
		k := b.document(t, remote.File)
		if remote.Chart >= 0 {
			if err := b.installEntry(ctx, app, t, remote, k.Get("helmCharts").Items(), reach); err != nil {
				return err
			}
			continue
		}
		// A kustomization that patches Karpenter's objects, and lists none, must have them from the remote resource.
		isSource := b.factsOf(t, remote.File).Defines || reach.Defines && !slices.ContainsFunc(built.Objects, karpenter.IsAnyProvider)
		if upstreamCRD.MatchString(remote.Name) || !isSource && !reach.Defines && !IsNamedForKarpenter(remote.Name+" "+t.Relative(remote.File)) {
			continue
		}
		at := finding.Position{File: remote.File}
		for _, n := range k.Walk() {
			if n.Value == remote.Name {
				at = n.Position
			}
		}
		basis := Digest(remote.Name)
		if isSource {
			basis = b.Basis(t, reach.Files)
		}
		NotRead(app, at, "its resource "+ShowURL(remote.Name)+" is remote", "Copy that into the repository. Or: "+Supply, basis)
	}
	return nil
}

// installEntry takes an entry of helmCharts for a release of a remote chart.
func (b *Builder) installEntry(ctx context.Context, app *cluster.App, t Tree, remote kustomize.Remote, entries []*manifest.Node,
	reach Reach,
) error {
	if remote.Chart >= len(entries) {
		return nil
	}
	entry := entries[remote.Chart]
	if entry.Get("repo").Text() == "" && reach.Defines {
		NotRead(app, entry.Position, "its chart "+remote.Name+" is not in the repository", Supply, Digest(Text(entry)))
		return nil
	}
	r := Release{
		Position: entry.Position, Source: "Kustomization", Chart: remote.Name, Repository: entry.Get("repo").Text(),
		Version: entry.Get("version"),
	}
	addFile := func(name *manifest.Node) {
		if name.Text() != "" {
			b.AddValuesFile(app, &r, t, path.Join(path.Dir(remote.File), name.Text()))
		}
	}
	addFile(entry.Get("valuesFile"))
	r.Values = append(r.Values, entry.Get("valuesInline"))
	for _, name := range entry.Get("additionalValuesFiles").Items() {
		addFile(name)
	}
	_, err := b.Install(ctx, app, r)
	return err
}

// document returns the first document of a file, or nil.
func (b *Builder) document(t Tree, name string) *manifest.Node {
	documents, _ := b.documents(t, name)
	return append(slices.Clip(documents), nil)[0]
}

// Subject names an app at the start of a sentence.
func Subject(app *cluster.App) string {
	switch app.Kind {
	case cluster.Terraform:
		return app.Name
	case cluster.Helmfile:
		return "The release " + app.Name
	}
	return "The " + string(app.Kind) + " " + app.Name
}

// NotRead reports a part of an app that could not be evaluated. The cause is a clause that can follow "because".
// The basis digests all that the part depends on, without the names of files.
func NotRead(app *cluster.App, at finding.Position, cause, fix, basis string) {
	f := finding.NotRead.New(fmt.Sprintf("%s was not read in full, because %s. Karpenter objects that come from there are not checked.",
		Subject(app), cause), fix).At(at)
	f.Basis = basis
	app.Unread.Add(f)
}

// Keep adds to an app those of its objects that have to do with Karpenter, and those that declare further apps or clusters.
// An app that holds a KarpenterRender object is no longer delivered as written.
func Keep(app *cluster.App, objects []*manifest.Object) {
	for _, o := range objects {
		if declaration := Declaration(o); declaration != nil {
			app.Objects = append(app.Objects, declaration)
		} else if o.Root != nil || o.IsBrokenKarpenter() {
			app.Objects = append(app.Objects, o)
		}
		app.AsWritten = app.AsWritten && !config.IsObject(o)
	}
}

// Declaration returns an app of Argo CD or Flux, or a Secret that registers a cluster, parsed. It is nil for any other object.
func Declaration(o *manifest.Object) *manifest.Object {
	if o.Root != nil {
		return nil
	}
	text, _ := o.YAML() // an object that was read has its own text
	if !source.DeclaresApps([]byte(text)) || strings.Contains(text, "\nkind: CustomResourceDefinition") {
		return nil
	}
	if parsed := o.ParsedCopy(); parsed.Root != nil {
		return parsed
	}
	return nil
}
