package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// rehearse renders every commit of the route, and returns the pools and classes of the last.
func (p *planner) rehearse(route []Stop) (end fleet, err error) {
	if len(p.Paths) == 0 {
		return fleet{}, nil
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
		commits = append(commits, p.Overrides)
	}
	for _, commit := range commits {
		if end, err = p.render(commit); err != nil {
			return nil, err
		}
	}
	return end, nil
}

func layerOf(options map[string]string) config.Layer {
	var layer config.Layer
	for _, name := range slices.Sorted(maps.Keys(options)) {
		layer = layer.With(name, options[name])
	}
	return layer
}

func (p *planner) render(commit config.Layer) (fleet, error) {
	request := p.Request.Request
	// The cluster's API versions are today's, and strict is applied once, to the whole plan.
	request.APIVersions, request.Overrides = nil, commit.With("crds", config.CRDsNever).With("strict", "false")
	request.NotPruned = true
	result, err := render.Run(request)
	p.findings.Add(slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return p.isMoot(f, result.Release) })...)
	if err != nil {
		return nil, err
	}
	if result.Objects == nil {
		result.Objects = convert.Apply(p.Objects, result.Release, result.Options).Objects
	}
	return fleetOf(result.Objects), nil
}

// isMoot reports whether a finding of the render for a release has no bearing on a plan.
func (p *planner) isMoot(f finding.Finding, at release.Release) bool {
	switch f.Code {
	case finding.ControllerMismatch: // the route moves the controller too
		return p.from != p.to && at != p.pinned
	case finding.NoInput: // a change may remove everything
		return p.Base != nil && len(p.Base.Objects) > 0
	case finding.ForcefulExpiry:
		return p.from.AtLeast("1.0")
	case finding.AlphaKept, finding.KubeletAnnotated, finding.KubeletAnnotationLive, finding.KubeletMoved: // each asks for a step of the route
		return p.from != p.to && f.Severity != finding.Error
	default:
		return false
	}
}

// judged says each thing once, though every commit's render may have said it, and applies strict.
// A render takes the manifests as written for the start, so its word on nodes yields to the verdicts.
func (p *planner) judged(pools []Pool) finding.List {
	impacts := map[string]finding.Impact{}
	for _, pool := range pools {
		impacts[pool.Name] = pool.Impact
	}
	type subject struct {
		code                       finding.Code
		kind, name, field, message string
		finding.Position
	}
	seen := map[subject]bool{}
	var judged finding.List
	for _, f := range p.findings {
		s := subject{f.Code, f.Resource.Kind, f.Resource.Name, f.Field, when(f.Resource.Name == "", f.Message), f.Position}
		aboutPool := f.Resource.Kind == karpenter.NodePool || f.Resource.Kind == karpenter.Provisioner
		overruled := aboutPool && f.Severity != finding.Error && f.Impact != finding.None && f.Impact != impacts[f.Resource.Name]
		if seen[s] || overruled {
			continue
		}
		seen[s] = true
		if p.Base != nil && p.Base.Folder != "" {
			rename := strings.NewReplacer(p.Base.Folder, p.Base.Name)
			f.File, f.Message = rename.Replace(f.File), rename.Replace(f.Message)
		}
		if p.options.Strict && f.Severity == finding.Warning && !p.options.Allows(f.Code) && f.Code != finding.KubernetesRange {
			f = f.As(finding.Error)
		}
		judged.Add(f)
	}
	return judged.Sorted()
}
