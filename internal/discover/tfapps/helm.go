package tfapps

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
	"github.com/karpenter-render/karpenter-render/internal/source/terraform/eval"
)

// A helmRelease is a release as it is put together.
type helmRelease struct {
	deliver.Release
	// missing are the values that could not be read, and given all of them.
	missing, given []*eval.Value
	broken         *finding.Finding
}

// readRelease reads the arguments of a helm_release, or of a module that hands them to one.
func (r *run) readRelease(ctx context.Context, app *cluster.App, resource *eval.Resource, argument func(name string) *eval.Value) error {
	chart, repository, version := argument("chart"), argument("repository"), argument("version")
	isNamed := deliver.IsNamedForKarpenter(app.Name + " " + argument("name").Text())
	if chart.IsNull() {
		return nil
	}
	h := helmRelease{Release: deliver.Release{
		Position: resource.At, Source: "Terraform", Tree: r.repository.tree, Chart: chart.Text(), Repository: repository.Text(),
	}}
	r.addValues(&h, argument)
	if len(r.GapsIn(path.Base(chart.Text()))) > 0 {
		if isNamed || chart.MentionsKarpenter() || r.repository.builder.Had(app) {
			deliver.NotRead(app, resource.At, "its chart is not known: "+r.why(chart), setVariables, r.Basis(append(h.given, chart, version)...))
		}
		return nil
	}
	if !version.IsNull() {
		h.Version = manifest.NewString(version.Text())
		h.Version.Position = cmp.Or(version.At, resource.At)
	}
	h.Helm.ReleaseName, h.Helm.Namespace = r.plainName(argument("name"), "release"), r.plainName(argument("namespace"), "default")
	h.Dir = r.localChart(chart.Text(), repository.Text())
	app.AsWritten = argument("postrender").Empty() || !strings.Contains(deliver.Text(argument("postrender").Node()), "karpenter-render")
	t := app.Terraform
	annotations := h.AllValues().Get("additionalAnnotations")
	t.Address, t.HasCRDs = app.Name, path.Base(h.Chart) == "karpenter-crd"
	app.KeepsObjects = t.HasCRDs && annotations.Get("helm.sh/resource-policy").Text() == "keep"
	t.Release = r.Show(cmp.Or(argument("namespace").Text(), "default") + "/" + argument("name").Text())

	objects, err := r.repository.builder.Install(ctx, app, h.Release)
	if err != nil {
		return err
	}
	deliver.Keep(app, objects)
	r.reportValues(app, h, isNamed)
	t.Unread = r.unseenBasis(h, objects)
	if post := argument("postrender"); !post.Empty() && app.AsWritten && slices.ContainsFunc(objects, karpenter.IsAnyProvider) {
		r.notRead(app, post.Place(), "its post-renderer is a program", post)
	}
	for i, f := range app.Unread {
		if f.Code == finding.NotRead {
			app.Unread[i].Basis = deliver.Digest(f.Basis, r.hiddenBasis(h, f, version))
		}
	}
	return nil
}

// hiddenBasis adds what is behind the tokens that a finding's own basis has.
func (r *run) hiddenBasis(h helmRelease, f finding.Finding, version *eval.Value) string {
	gaps := r.Gaps(version)
	for _, v := range h.given {
		if f.Severity != finding.Info {
			gaps = append(gaps, r.Gaps(v)...)
		}
	}
	return r.BasisOf(gaps)
}

// unseenBasis digests the unknown values that a chart does not print. It may still test or change them.
func (r *run) unseenBasis(h helmRelease, objects []*manifest.Object) string {
	var printed, unseen []*eval.Gap
	for _, o := range objects {
		text, _ := o.YAML() // a built object has its own text
		printed = append(printed, r.GapsIn(text)...)
	}
	for _, v := range h.given {
		unseen = append(unseen, slices.DeleteFunc(r.Gaps(v), func(g *eval.Gap) bool { return slices.Contains(printed, g) })...)
	}
	if len(unseen) == 0 || len(objects) == 0 {
		return ""
	}
	return r.BasisOf(unseen)
}

// plainName gives Helm a name that it accepts.
func (r *run) plainName(v *eval.Value, fallback string) string {
	if !v.IsKnown() {
		return fallback
	}
	return cmp.Or(v.Text(), fallback)
}

// localChart returns the folder or archive of a chart, or "" for a remote one. Helm looks for a path first.
func (r *run) localChart(chart, repository string) string {
	if strings.Contains(chart, "://") || strings.Contains(repository, "://") && !strings.HasPrefix(repository, "file://") {
		return ""
	}
	given := chart
	if repository != "" {
		given = path.Join(strings.TrimPrefix(repository, "file://"), chart)
	}
	name, err := r.Locate(given)
	if err != nil {
		return path.Join(r.repository.tree.Top, "..", path.Base(chart)) // the build refuses it
	}
	full := r.repository.path(name)
	isChart := r.repository.tree.Exists(path.Join(full, "Chart.yaml")) || path.Ext(full) == ".tgz" && r.repository.tree.Exists(full)
	if isChart || strings.HasPrefix(cmp.Or(repository, chart), ".") {
		return full
	}
	return ""
}

// addValues follows the provider's order. Its version 2 has blocks where version 3 has lists, which evaluate alike.
func (r *run) addValues(h *helmRelease, argument func(name string) *eval.Value) {
	items := func(name string) []*eval.Value {
		v := argument(name)
		if v != nil {
			h.given = append(h.given, v)
		}
		if v.IsUnknown() || v.IsMap() {
			return []*eval.Value{v}
		}
		return v.Items()
	}
	for _, text := range items("values") {
		r.addValuesText(h, text)
	}
	for _, name := range []string{"set", "set_list", "set_sensitive", "set_wo"} {
		for _, entry := range items(name) {
			key, value := entry.Get("name"), entry.Get("value")
			if name == "set_sensitive" || name == "set_wo" {
				value = r.Redact(value, name)
			}
			if name == "set_list" && value.IsUnknown() {
				value = eval.List([]*eval.Value{value}, value.At)
			}
			switch {
			case entry.IsUnknown() || key.IsUnknown():
				h.missing = append(h.missing, entry)
			case !key.IsNull():
				h.set(entry, key.Text(), value)
			}
		}
	}
	h.IsPartial = len(h.missing) > 0
}

func (h *helmRelease) set(entry *eval.Value, name string, value *eval.Value) {
	kind := entry.Get("type").Text()
	p := deliver.Parameter{Name: name, Value: value.Text(), IsString: kind == "string", Position: entry.Get("name").Place()}
	if value.IsList() {
		var texts []string
		for _, item := range value.Items() {
			texts = append(texts, item.Text())
		}
		p.Value = "{" + strings.Join(texts, ",") + "}"
	}
	if kind == "literal" {
		p.IsString, p.Value = true, deliver.Literal(p.Value)
	}
	// Helm's command line sets all strings last, and the provider goes in order.
	h.Parameters = append(slices.DeleteFunc(h.Parameters, func(old deliver.Parameter) bool { return old.Name == name }), p)
}

func (r *run) addValuesText(h *helmRelease, text *eval.Value) {
	if text.IsNull() {
		return
	}
	if text.IsUnknown() || len(text.Guesses()) > 0 {
		h.missing = append(h.missing, text)
	}
	documents := r.Documents(text)
	for _, o := range documents[:min(len(documents), 1)] { // the provider reads only the first
		if o.Problem == nil {
			h.Values = append(h.Values, o.Root)
		} else if h.missing = append(h.missing, text); text.IsKnown() && len(text.Guesses()) == 0 {
			h.broken = o.Problem
		}
	}
}

// reportValues says where the objects of a chart may depend on values that were not read.
func (r *run) reportValues(app *cluster.App, h helmRelease, isNamed bool) {
	isOpen := slices.ContainsFunc(h.given, func(v *eval.Value) bool { return !v.IsKnown() })
	for i, f := range app.Unread {
		// A placeholder where the chart expects a map or a number fails a build that is sound.
		if f.Code == finding.BuildFailed && isOpen && r.repository.tree.Exists(h.Dir) {
			app.Unread = slices.Delete(app.Unread, i, i+1)
			r.notRead(app, app.Position, "its chart does not build with placeholders for the unknown values: "+clause(f.Message), h.given...)
			return
		}
	}
	for _, o := range manifest.Filter(app.Objects, karpenter.IsAnyProvider) {
		r.reportGaps(app, o, nil)
	}
	hasObjects := slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider)
	mayHaveObjects := hasObjects || h.Dir != "" && r.repository.builder.ReachOf(h.Tree, app.Reads...).Defines ||
		isNamed && len(app.Installations)+len(app.Pins)+len(app.Unread) == 0
	switch {
	case h.broken != nil && (mayHaveObjects || len(app.Installations) > 0):
		r.notRead(app, h.broken.Position, "its values cannot be read: "+clause(h.broken.Message), h.missing...)
	case mayHaveObjects:
		for _, v := range h.missing {
			r.unknown(app, "a part of its values", v)
		}
	}
}
