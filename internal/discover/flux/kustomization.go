package flux

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	d.noteArtifact(s)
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

// take hands a step's objects to its app, and follows those that are Flux's.
func (d *delivery) take(s *step, objects []object) {
	var kept []*manifest.Object
	var uses []hidden
	for _, o := range objects {
		d.KeepWorkloads(s.app, o.Object)
		text := textOf(o.Object)
		if source.IsFluxInput(text) {
			if o.Object = o.ParsedCopy(); o.Root.Is(manifest.Map) {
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
