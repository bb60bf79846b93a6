package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// dryRun converts and validates the manifests for every commit of the route, and returns the objects of the last.
func (p *planner) dryRun(route []Stop) (objectSet, error) {
	if !p.request.Manifests.Named {
		return objectSet{}, nil
	}
	if len(p.objects)+len(p.pair.head.Pins)+len(p.pair.head.Unread) == 0 && p.base == nil {
		p.findings.Add(finding.NoInput.New("The input holds no Karpenter object or version.",
			"Check the path, or the command that feeds stdin. For the general upgrade path, name no path."))
	}
	var commits []config.Layer
	for _, stop := range route {
		for _, step := range stop.Steps {
			if step.Options != nil {
				commits = append(commits, layerOf(step.Options))
			}
		}
	}
	if len(commits) == 0 {
		commits = append(commits, p.layers.Overrides)
	}
	var end []*manifest.Object
	for _, commit := range commits {
		request, settings := p.renderRequest(commit), p.settingsAt(commit)
		if p.isStillOnBase(settings.Release) {
			continue
		}
		request.AsWritten = p.asWritten(p.pair.head, settings.Release)
		objects, findings, err := render.Convert(request, settings)
		for _, f := range append(render.Guard(request, settings), findings...) {
			if !p.isCoveredByRoute(f) {
				p.findings.Add(f)
			}
		}
		if err != nil {
			return nil, err
		}
		end = objects
	}
	return objectSetOf(end), nil
}

// isStillOnBase reports whether a stop comes before the change's v1 objects can be applied, so that it runs with the base's.
func (p *planner) isStillOnBase(at release.Release) bool {
	isV1 := func(o *manifest.Object) bool { return karpenter.GenerationOf(o) == karpenter.V1 }
	return p.base != nil && at.Before(release.V1API) && p.to.AtLeast(release.V1API) && p.written.has(isV1)
}

func layerOf(options map[string]string) config.Layer {
	var layer config.Layer
	for _, name := range slices.Sorted(maps.Keys(options)) {
		layer = layer.With(name, options[name])
	}
	return layer
}

func (p *planner) settingsAt(commit config.Layer) cluster.Settings {
	return p.pair.head.Settings(cluster.Layers{Defaults: p.layers.Defaults, Overrides: commit})
}

// renderRequest has no API versions, since those that the cluster serves today change along the route.
func (p *planner) renderRequest(commit config.Layer) render.Request {
	return render.Request{
		Objects: p.objects, Pins: p.pair.head.Pins, Defaults: p.layers.Defaults, Overrides: commit,
		CRDs: p.request.CRDs, Namespace: p.request.Namespace, NotPruned: true, Validators: p.request.validators,
	}
}

// isCoveredByRoute reports whether a finding asks for a step that the route has, or that lies behind the cluster.
func (p *planner) isCoveredByRoute(f finding.Finding) bool {
	switch f.Code {
	case finding.ForcefulExpiry:
		return p.from.AtLeast(release.V1API)
	case finding.AlphaKept, finding.KubeletAnnotated, finding.KubeletAnnotationLive, finding.KubeletMoved:
		return p.from != p.to && !p.refuses(f)
	default:
		return false
	}
}

// refuses reports whether a finding is an error that neither the user nor the route accepts.
func (p *planner) refuses(f finding.Finding) bool {
	return p.options.Refuses(f) && !slices.Contains(p.accepted, f.Code) && !p.ignores(f)
}

// finalFindings says each thing once, though every commit may have said it, and applies strict and allow.
// A conversion takes the manifests as written for the start, so its word on nodes yields to the verdicts.
func (p *planner) finalFindings(pools []Pool) finding.List {
	impacts := map[string]finding.Impact{}
	for _, pool := range pools {
		impacts[pool.Name] = pool.Impact
	}
	type subject struct {
		code                       finding.Code
		kind, name, field, message string
		position                   finding.Position
		refused                    bool
	}
	seen := map[subject]bool{}
	var final finding.List
	for _, f := range p.findings {
		s := subject{f.Code, f.Resource.Kind, f.Resource.Name, f.Field, when(f.Resource.Name == "", f.Message), f.Position, p.refuses(f)}
		aboutPool := f.Resource.Kind == karpenter.NodePool || f.Resource.Kind == karpenter.Provisioner
		overruled := aboutPool && !s.refused && f.Impact != finding.None && f.Impact != impacts[f.Resource.Name]
		if seen[s] || overruled {
			continue
		}
		seen[s] = true
		f.Release = cmp.Or(f.Release, p.to.String())
		final.Add(f)
	}
	policy := p.options.Policy()
	// Under strict, only the user can accept that nodes are replaced.
	if !policy.Strict {
		policy.Allow = slices.Concat(policy.Allow, p.accepted)
	}
	return policy.Apply(final)
}
