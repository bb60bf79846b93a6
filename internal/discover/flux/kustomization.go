package flux

import (
	"context"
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

func (d *delivery) kustomizationMatters(s *step) bool {
	p := s.place
	return p.Mentions || p.leads || p.hasApps || p.unavailable != nil || d.isNamed(s)
}

// isNamed reports whether a Kustomization's own declaration, or its past, ties it to Karpenter. To depend on it does not.
func (d *delivery) isNamed(s *step) bool {
	text := s.Name()
	for _, field := range []string{"path", "sourceRef", "patches", "components"} {
		text += " " + deliver.Text(s.spec().Get(field))
	}
	return d.Had(s.app) || suggestsKarpenter(text) || d.Wants(text)
}

// build takes kustomize-controller's steps for one Kustomization.
func (d *delivery) build(ctx context.Context, s *step) error {
	p := s.place
	if p.unavailable != nil {
		d.reportUnavailable(ctx, s)
		return nil
	}
	reach := p.With(deliver.ReachOfText(deliver.Text(s.spec().Get("patches"))))
	built, err := d.buildPlace(ctx, s, reach)
	if err != nil || built == nil {
		return err
	}
	objects, failure := d.substitute(s, d.WithPodsParsed(built))
	if failure != nil {
		d.fail(ctx, s, *failure)
		return nil
	}
	d.take(s, objects)
	return nil
}

// buildPlace returns nil if the build fails. That is a finding only if the Kustomization leads to Karpenter.
func (d *delivery) buildPlace(ctx context.Context, s *step, reach deliver.Reach) ([]*manifest.Object, error) {
	p := s.place
	if p.malformed != nil {
		d.Claim(s.app, p.tree, reach)
		d.fail(ctx, s, finding.BuildFailed.New(fmt.Sprintf("%s has a spec that Flux does not accept: %v.", deliver.Subject(s.app), p.malformed),
			"Correct the spec.").At(s.app.Position))
		return nil, nil
	}
	reach.Declares = false
	if p.tree.Exists(p.spec.Path) {
		result, err := p.tree.Build(ctx, p.spec)
		if err != nil {
			return nil, err
		}
		if result.Findings.Failed() {
			reach = d.lostWith(ctx, s, reach)
		}
	}
	built, err := d.Build(ctx, s.app, p.tree, p.spec, reach)
	mayLack := hasVariable(strings.Join(p.spec.Flux.Components, " ")) ||
		p.repository.Object != nil && !p.repository.spec().Get("include").Empty()
	for i, f := range s.app.Unread {
		if f.File == p.spec.Path {
			s.app.Unread[i].Position = s.app.Position
		}
		if f.Code == finding.BuildFailed && mayLack {
			s.app.Unread = s.app.Unread[:i]
			deliver.NotRead(s.app, s.app.Position, "it needs files that its source includes, or a component that is not known", deliver.Supply,
				d.Basis(p.tree, reach.Files, deliver.Text(s.spec())))
			break
		}
	}
	return built, err
}

// lostWith adds what a Kustomization that fails would have led to. Declares then says that it may matter, though it defines nothing.
func (d *delivery) lostWith(ctx context.Context, s *step, reach deliver.Reach) deliver.Reach {
	beyond := d.beyond(ctx, s.place.tree, reach.Files)
	for _, name := range beyond.Files {
		d.reached[name] = true
	}
	hasRelease := func(name string) bool {
		return slices.ContainsFunc(d.written(s.place.tree, name), func(o *manifest.Object) bool {
			return o.Group() == helmGroup && (suggestsKarpenter(o.Name()+deliver.Text(o.Root.At("spec.chart"))) || d.hasLocalChart(ctx, o))
		})
	}
	reach = reach.With(beyond)
	reach.Declares = beyond.Mentions || slices.ContainsFunc(reach.Files, hasRelease)
	return reach
}

// fail reports what keeps Flux from applying a Kustomization, unless that has nothing to do with Karpenter.
func (d *delivery) fail(ctx context.Context, s *step, f finding.Finding) {
	reach := d.lostWith(ctx, s, s.place.Reach)
	d.Claim(s.app, s.place.tree, reach)
	if reach.Defines || reach.Declares || d.Had(s.app) {
		s.app.Unread.Add(f)
	}
}

func (d *delivery) reportUnavailable(ctx context.Context, s *step) {
	repository, dir := s.place.repository, fromTop(s.spec().Get("path").Text())
	basis, uses := deliver.Text(s.spec()), s.hidden
	if repository.Object != nil {
		url := repository.spec().Get("url").Text()
		if deliver.IsUpstreamGit(url) { // it has the CRDs, and no NodePool to deliver
			if pin, ok := cluster.ReadPin(revisionOf(repository), gitRepository); ok {
				s.app.Pins = append(s.app.Pins, pin)
			}
			return
		}
		basis, uses = basis+deliver.Text(repository.spec()), slices.Concat(uses, repository.hidden)
	}
	// The working files tell what another revision, or any value of a variable, is likely to give.
	known, _, _ := strings.Cut(dir, "${")
	if known != dir {
		known = fromTop(known[:strings.LastIndex(known, "/")+1])
	}
	var likely deliver.Reach
	if known != "." || known != dir {
		likely = d.at(ctx, d.from, known)
		likely = likely.With(d.beyond(ctx, d.Here(d.from), likely.Files))
	}
	for _, folder := range copiedFolders(repository, s.spec().At("sourceRef.name").Text()) {
		likely = likely.With(d.ReachOf(d.Here(d.from), d.List(d.Here(d.from), path.Join(d.Here(d.from).Top, folder))...))
	}
	if !d.isNamed(s) && !likely.Mentions {
		return
	}
	if known == dir {
		for _, name := range likely.Files {
			d.reached[name] = true
		}
	}
	v := d.variables(s, nil)
	basis += fmt.Sprint(v.Values) + d.digestOf(slices.Concat(uses, v.hidden))
	deliver.NotRead(s.app, s.app.Position, s.place.unavailable.Cause, s.place.unavailable.Fix, d.Basis(d.Here(d.from), likely.Files, basis))
}

// take hands a step's objects to its app, and follows those that are Flux's.
func (d *delivery) take(s *step, objects []object) {
	var kept []*manifest.Object
	var uses []hidden
	for _, o := range objects {
		d.KeepWorkloads(s.app, o.Object)
		text := textOf(o.Object)
		if source.IsFluxInput(text) {
			if o.Object = deliver.Parsed(o.Object); o.Root.Is(manifest.Map) {
				d.add(o)
			}
		}
		isFlux := strings.HasSuffix(o.Group(), ".fluxcd.io") || o.Group() == operatorGroup
		if isForArgoCD(o.Object) || !isFlux && o.reference().kind != secret && manifest.MentionsKarpenter(text) {
			kept = append(kept, o.Object)
		}
		if strings.HasPrefix(o.Group(), "karpenter") || karpenter.IsGlobalSettings(o.Object) {
			uses = append(uses, o.hidden...)
		}
	}
	deliver.Keep(s.app, kept)
	d.reportHidden(s.app, uses)
}
