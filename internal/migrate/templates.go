package migrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// reportTemplates names each line of a template that has an API version which the target does not store.
// A template is never rewritten. One with no such line gets a notice, since nothing else in it is checked.
func (j *job) reportTemplates() {
	for _, t := range j.manifests.Templates {
		s := j.settingsAt(t.Start.File)
		if !j.accept(s) {
			continue
		}
		var findings finding.List
		headers := t.Headers()
		for _, header := range headers {
			if !isStored(s.Release, header.APIVersion) {
				findings.Add(outdatedTemplate(t, header, s.Release))
			}
		}
		if len(findings) == 0 {
			findings.Add(finding.Template.New("The Karpenter objects in this text were not read, so they are not validated. "+t.Cause,
				"To validate them, pipe what it expands to into karpenter-render render -.").As(finding.Info).At(headers[len(headers)-1].Position))
		} else if t.Chart != "" && !slices.Contains(j.result.Charts, t.Chart) {
			j.result.Charts = append(j.result.Charts, t.Chart)
		}
		j.report(findings)
	}
}

func isStored(r release.Release, apiVersion string) bool {
	kinds := []string{karpenter.NodePool, karpenter.EC2NodeClass, karpenter.NodeOverlay}
	if r.Before(release.BetaAPI) {
		kinds = []string{karpenter.Provisioner, karpenter.AWSNodeTemplate}
	}
	return slices.ContainsFunc(kinds, func(kind string) bool { return r.Storage(kind) == apiVersion })
}

func outdatedTemplate(t discover.Template, header discover.TemplateHeader, target release.Release) finding.Finding {
	fix := "Edit it by hand: pipe what it expands to into karpenter-render render -, and follow the difference."
	if t.Chart != "" {
		fix = "Edit it by hand, following the chart's rendered difference, which migrate prints. Or render the chart through karpenter-render."
	}
	message := fmt.Sprintf("This template gives a %s object, which has to change for %s. A template is never rewritten.", header.APIVersion,
		target)
	return finding.Template.New(message, fix).As(finding.Warning).At(header.Position).About(header.APIVersion)
}

// RenderChart returns a chart's output with its default values, as it is and as the target needs
// it. Both are empty if the findings include an error.
func (m Migrator) RenderChart(ctx context.Context, dir string, target release.Release) (Change, finding.List, error) {
	before, err := helm.Template(ctx, dir, helm.Options{SkipCRDs: true, Offline: m.Offline})
	if err != nil {
		return Change{}, nil, err
	}
	file := manifest.Parse(dir, before)
	request := m.Request
	request.Objects, request.InPlace, request.NotPruned = file.Objects, true, true
	request.Defaults = request.Defaults.With("version", target.String())
	request.Overrides = request.Overrides.With("crds", config.CRDsNever)
	result, err := render.Run(request)
	if err != nil || result.Findings.Failed() {
		return Change{}, result.Findings, err
	}
	after, err := file.Rewrite(result.Objects)
	return Change{Path: dir, Before: before, After: after}, result.Findings, err
}
