package flux

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
)

// reportUnavailable accounts for a Kustomization whose files are not on this machine.
func (d *delivery) reportUnavailable(ctx context.Context, s *step) {
	repository, dir, here := s.place.repository, fromTop(s.spec().Get("path").Text()), d.Here(d.from)
	if repository.Object != nil && deliver.IsUpstreamGit(repository.spec().Get("url").Text()) { // it has the CRDs, and no NodePool to deliver
		if pin, ok := cluster.ReadPin(revisionOf(repository), gitRepository); ok {
			s.app.Pins = append(s.app.Pins, pin)
		}
		return
	}
	likely := d.likelyAt(ctx, dir)
	for _, folder := range copiedFolders(repository, s.spec().At("sourceRef.name").Text()) {
		likely = likely.With(d.ReachOf(here, d.List(here, path.Join(here.Top, folder))...))
	}
	if !d.isNamed(s) && !likely.Mentions && !deliver.IsNamedForNodes(s.Name()) && !deliver.IsNamedForNodes(dir) {
		d.passedOver = append(d.passedOver, s)
		return
	}
	if !hasVariable(dir) {
		for _, name := range likely.Files {
			d.reached[name] = true
		}
	}
	deliver.NotRead(s.app, s.app.Position, s.place.unavailable.Cause, s.place.unavailable.Fix, d.Basis(here, likely.Files, d.settingsOf(s)))
}

// reportUnavailableChart accounts for a HelmRelease whose chart is in a source that is not on this machine.
func (d *delivery) reportUnavailableChart(s *step, r *release) {
	values := r.AllValues()
	text := deliver.Text(values)
	isNamed := r.isNamed || deliver.IsNamedForKarpenter(s.Name()) || deliver.IsNamedForNodes(r.Chart)
	if isNamed || d.Had(s.app) || deliver.ReachOfText(text).Defines || deliver.HoldsObjects(values) {
		deliver.NotRead(s.app, s.app.Position, r.unavailable.Cause, r.unavailable.Fix, deliver.Digest(r.Chart, text, r.from.text()))
		return
	}
	deliver.NoteNodeSettings(s.app, s.app.Position, values, r.from.revision())
}

// settingsOf digests what a Kustomization's objects depend on, apart from its files.
func (d *delivery) settingsOf(s *step) string {
	repository, v := s.place.repository, d.variables(s, nil)
	return deliver.Digest(s.text(), repository.text(), fmt.Sprint(v.Values), d.digestOf(slices.Concat(repository.hidden, v.hidden)))
}

// templated matches a path from the first element that has a variable, or a ResourceSet's expression.
var templated = regexp.MustCompile(`[^/]*(\$\{|<<).*`)

// likelyAt returns the working files that tell what a path is likely to give, at another revision or with any value of a variable.
func (d *delivery) likelyAt(ctx context.Context, dir string) deliver.Reach {
	if dir == "." { // every repository has a top folder
		return deliver.Reach{}
	}
	likely := d.at(ctx, d.from, fromTop(templated.ReplaceAllString(dir, "")))
	return likely.With(d.beyond(ctx, d.Here(d.from), likely.Files))
}

// reportPassedOver names the Kustomizations that were not read, if only they can hold the NodePools of a cluster with a controller.
func (d *delivery) reportPassedOver() {
	installs := func(s *step) bool { return len(s.app.Installations) > 0 }
	hasNodePool := func(s *step) bool { return slices.ContainsFunc(s.app.Objects, karpenter.IsNodePool) }
	if !slices.ContainsFunc(d.steps, installs) || slices.ContainsFunc(d.steps, hasNodePool) {
		return
	}
	for _, s := range d.passedOver {
		f := finding.NotRead.New(fmt.Sprintf("%s was not read, because %s. It may hold NodePools, since Flux is not seen to deliver any other.",
			deliver.Subject(s.app), s.place.unavailable.Cause), s.place.unavailable.Fix).At(s.app.Position).As(finding.Info)
		f.Basis = d.settingsOf(s)
		s.app.Unread.Add(f)
	}
}

// noteArtifact says where the repository's files stand in for an artifact, so that a move to another one shows in a plan.
func (d *delivery) noteArtifact(s *step) {
	from := s.place.repository
	if from.Object == nil || from.Kind() != ociRepository && from.Kind() != bucket ||
		!s.place.Defines && !deliver.IsNamedForKarpenter(s.spec().Get("path").Text()) {
		return
	}
	f := finding.NotRead.New(fmt.Sprintf("%s takes its files from the %s, which is not downloaded. That path is checked here instead.",
		deliver.Subject(s.app), from.reference()), "If they differ: "+deliver.Supply).At(from.Origin()).As(finding.Info)
	f.Basis = deliver.Digest(from.spec().Get("url").Text(), from.spec().Get("bucketName").Text(), from.revision(), d.digestOf(from.hidden))
	s.app.Unread.Add(f)
}

var pathField = regexp.MustCompile(`\bpath: *["']?([^"',}#\r\n]+)`)

// pathsInText finds the paths of Kustomizations in text that is not parsed.
func pathsInText(text string) []string {
	var paths []string
	for _, match := range pathField.FindAllStringSubmatch(text, -1) {
		paths = append(paths, fromTop(strings.TrimSpace(match[1])))
	}
	return paths
}

// reportResourceSet accounts for a ResourceSet whose templates name Karpenter, or a path with its objects.
func (d *delivery) reportResourceSet(ctx context.Context, set object) {
	var likely deliver.Reach
	for _, n := range set.spec().Walk() {
		if n.Key == "path" && n.Text() != "" {
			likely = likely.With(d.likelyAt(ctx, fromTop(n.Text())))
		}
		for _, dir := range pathsInText(n.Text()) {
			likely = likely.With(d.likelyAt(ctx, dir))
		}
	}
	if likely.Defines || suggestsKarpenter(set.Name()+" "+set.text()) {
		deliver.NotRead(set.by.app, set.Origin(), "the templates of the ResourceSet "+set.Name()+" are not evaluated", deliver.Supply,
			deliver.Digest(set.text(), d.digestOf(set.hidden)))
	}
}
