package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// mayMatter decides by a HelmRelease's own text whether to look up what it refers to.
func (r *reader) mayMatter(o *manifest.Object) bool {
	spec := o.Root.Get("spec")
	from := cmp.Or(spec.At("chart.spec.sourceRef"), spec.Get("chartRef"))
	if kind := from.Get("kind").Text(); kind == gitRepository || kind == bucket || kind == "HelmChart" || kind == externalArtifact {
		return true
	}
	if hasVariable(spec.At("chart.spec.chart").Text()+from.Get("name").Text()) || suggestsKarpenter(textOf(o)) || r.Wants(textOf(o)) {
		return true
	}
	if values := spec.Get("values"); deliver.HoldsObjects(values) || deliver.NodeSettings(values) != "" {
		return true
	}
	isRelated := func(n *manifest.Node) bool { return r.isRelated(n.Get("name").Text()) }
	return isRelated(from) || slices.ContainsFunc(spec.Get("valuesFrom").Items(), isRelated)
}

func (d *delivery) releaseMatters(s *step) bool {
	s.isSought = s.isSought || d.Had(s.app) || d.mayMatter(s.Object) || slices.ContainsFunc(d.references(s), func(ref reference) bool {
		o, ok := d.delivered(ref)
		return ok && (suggestsKarpenter(textOf(o.Object)) || d.Wants(textOf(o.Object)))
	})
	return s.isSought
}

// hasLocalChart reports whether a HelmRelease, as it is written, names a folder with Karpenter's objects.
func (r *reader) hasLocalChart(ctx context.Context, o *manifest.Object) bool {
	dir := fromTop(o.Root.At("spec.chart.spec.chart").Text())
	t, err := r.Locate(ctx, deliver.Reference{Path: dir, From: o.File})
	return err == nil && o.Root.At("spec.chart.spec.sourceRef.kind").Text() == gitRepository &&
		r.Reach(t, source.Spec{Path: t.Join(dir), Helm: &source.Helm{}}).Defines
}

// A release is a HelmRelease on its way to deliver.Install.
type release struct {
	deliver.Release
	// chart is the spec that names the chart: the release's own, or a HelmChart's.
	chart *manifest.Node
	// from is the chart's source, if the repository defines it.
	from        object
	unavailable *deliver.Unavailable
	// defines says that a local chart has templates of Karpenter's objects, and isNamed that an unavailable one is likely to.
	defines, isNamed bool
	hidden           []hidden
	// reads are the files of the ConfigMaps that hold its values.
	reads []string
	// problems are faults in its values, which are ours to report only if the release has to do with Karpenter.
	problems finding.List
}

// install takes helm-controller's steps for one HelmRelease.
func (d *delivery) install(ctx context.Context, s *step) error {
	r := &release{hidden: slices.Clone(s.hidden)}
	r.Position, r.Source = s.app.Position, string(cluster.HelmRelease)
	r.Helm.ReleaseName, r.Helm.Namespace = releaseName(s.object), cmp.Or(s.spec().Get("targetNamespace").Text(), s.Namespace())
	r.Helm.SkipTests = true
	r.Helm.SkipSchemaValidation = s.spec().At("install.disableSchemaValidation").Text() == "true"
	d.findChart(ctx, s, r)
	d.addValues(s, r)
	s.app.Release = r.identity(s)
	if r.unavailable != nil {
		d.reportUnavailableChart(s, r)
	} else if err := d.render(ctx, s, r, hasVariable(r.valuesText())); err != nil {
		return err
	}
	d.finish(s, r)
	return nil
}

func (r *release) valuesText() string { return deliver.Text(r.AllValues()) }

// identity is zero if it is not known, or if uninstalling the release deletes nothing.
func (r *release) identity(s *step) cluster.HelmInstall {
	chart := path.Base(r.Chart)
	if r.Dir != "" {
		chart = r.chartFile("Chart.yaml").Get("name").Text()
	}
	storage := cmp.Or(s.spec().Get("storageNamespace").Text(), s.Namespace())
	// This is how the chart karpenter-crd is told to leave its CRDs behind.
	keeps := r.AllValues().Get("additionalAnnotations", "helm.sh/resource-policy").Text() == "keep"
	if keeps || r.unavailable != nil || hasVariable(s.spec().Get("releaseName").Text()+r.Helm.Namespace+storage+chart) {
		return cluster.HelmInstall{}
	}
	return cluster.HelmInstall{
		Name: r.Helm.ReleaseName, Namespace: r.Helm.Namespace, StorageNamespace: storage, Chart: chart,
		RenamesInPlace: s.spec().At("upgrade.chartNameChangeStrategy").Text() == "InPlaceUpdate",
	}
}

// chartFile reads a file of a local chart. Helm reports one that does not parse.
func (r *release) chartFile(name string) *manifest.Node {
	text, _ := r.Tree.Read(path.Join(r.Dir, name))
	documents, _ := deliver.ParseValues(text, finding.Position{})
	return deliver.Merge(documents...)
}

func (o object) text() string {
	if o.Object == nil {
		return ""
	}
	return deliver.Text(o.spec())
}

func (d *delivery) render(ctx context.Context, s *step, r *release, hasPlaceholders bool) error {
	rendered, err := d.Install(ctx, s.app, r.Release)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(s.app.Unread, func(f finding.Finding) bool { return f.Code == finding.BuildFailed })
	if i >= 0 && (r.IsPartial || hasPlaceholders) && r.Tree.Exists(r.Dir) {
		// The chart may fail only for want of those values.
		cause := "some of its values are not known, and without them it does not render: " + strings.TrimSuffix(s.app.Unread[i].Message, ".")
		s.app.Unread = slices.Delete(s.app.Unread, i, i+1)
		deliver.NotRead(s.app, s.app.Position, cause, deliver.Supply, d.Basis(r.Tree, s.app.Reads, r.valuesText()))
	}
	postRenderController(s)
	var objects []object
	for _, o := range d.postRender(s, r, rendered, slices.ContainsFunc(rendered, karpenter.IsAnyProvider) || d.Had(s.app)) {
		objects = append(objects, object{Object: source.WithCommonMetadata(o, s.spec().Get("commonMetadata")), written: o, by: s})
	}
	d.take(s, objects)
	return nil
}

// finish adds what only a release that has to do with Karpenter needs.
func (d *delivery) finish(s *step, r *release) {
	app := s.app
	hasObjects := slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider)
	if !hasObjects && len(app.Pins)+len(app.Installations)+len(app.Unread) == 0 && !d.Had(app) && !r.defines {
		return
	}
	for i, f := range app.Unread {
		if f.Basis != "" {
			app.Unread[i].Basis = deliver.Digest(f.Basis, deliver.Text(s.spec().Get("postRenderers")), d.digestOf(r.hidden),
				r.from.revision(), deliver.Text(r.chart.Get("valuesFiles")))
		}
	}
	app.Unread.Add(r.problems...)
	app.Reads = append(app.Reads, app.File)
	d.claim(app, r.from)
	app.Reads = append(app.Reads, r.reads...)
	d.reportHidden(app, slices.DeleteFunc(r.hidden, func(h hidden) bool { return !h.isWritten && !hasObjects && !r.defines }))
}

func (o object) revision() string {
	if o.Object == nil {
		return ""
	}
	return deliver.Text(o.spec().Get("ref"))
}

// findChart follows chart.spec or chartRef to a folder, or to a chart in a registry.
func (d *delivery) findChart(ctx context.Context, s *step, r *release) {
	owner := s.object
	r.chart = s.spec().At("chart.spec")
	ref := owner.refer(cmp.Or(s.spec().Get("chartRef"), r.chart.Get("sourceRef")))
	from, isFound := d.find(ref)
	if isFound && ref.kind == "HelmChart" {
		r.hidden, r.chart, ref = append(r.hidden, from.hidden...), from.spec(), from.refer(from.spec().Get("sourceRef"))
		from, isFound = d.find(ref)
	}
	r.Chart, r.Version, r.from = r.chart.Get("chart").Text(), r.chart.Get("version"), from
	if isFound {
		r.Repository, r.hidden = from.spec().Get("url").Text(), append(r.hidden, from.hidden...)
	}
	switch {
	case ref.kind == "HelmRepository", ref.kind == "" && r.Chart != "":
	case ref.kind == ociRepository && isFound:
		// A digest wins over both, but names no release. The tag beside it is taken to.
		r.Chart, r.Repository, r.Source = r.Repository, "", ref.kind
		r.Version = cmp.Or(from.spec().At("ref.semver"), from.spec().At("ref.tag"))
		if digest := from.spec().At("ref.digest").Text(); digest != "" {
			version := manifest.NewString(r.Version.Spelt() + "@" + digest)
			version.Position = cmp.Or(r.Version, from.spec()).Position
			r.Version = version
		}
	case deliver.IsUpstreamGit(r.Repository):
		r.Version = revisionOf(from)
	case ref.kind == gitRepository || ref.kind == bucket || ref.kind == externalArtifact && isFound:
		r.Version = nil
		r.Tree, r.Dir, r.unavailable = d.open(ctx, ref, from, fromTop(r.Chart))
		r.defines = r.unavailable == nil && d.Reach(r.Tree, source.Spec{Path: r.Dir, Helm: &r.Helm}).Defines
		r.isNamed = deliver.IsNamedForKarpenter(r.Repository) || d.hasLocalChart(ctx, s.Object)
	default:
		r.isNamed = deliver.IsNamedForKarpenter(ref.name)
		r.unavailable = &deliver.Unavailable{
			Cause: fmt.Sprintf("its chart comes from the %s, which is not in this repository", ref),
			Fix:   "Keep that object beside the HelmRelease. Or: " + deliver.Supply,
		}
	}
}

// releaseName follows helm-controller, which shortens a name that Helm would refuse.
func releaseName(o object) string {
	const longest, hashLength = 53, 12
	name := o.Name()
	if namespace := o.spec().Get("targetNamespace").Text(); namespace != "" {
		name = namespace + "-" + name
	}
	name = cmp.Or(o.spec().Get("releaseName").Text(), name)
	// Helm refuses a placeholder in a name.
	name = manifest.Placeholders{}.Replace(name, "unknown")
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%x", name[:longest-hashLength-1], sha256.Sum256([]byte(name)))[:longest]
}
