package render

import (
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/crd"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/validate"
)

func (r *run) validate(objects []*manifest.Object, crds []crd.File) error {
	if !r.options.Validate || len(crds) == 0 {
		return nil
	}
	validator := validate.New(crds)
	lists, err := iter.MapErr(objects, func(slot **manifest.Object) (finding.List, error) {
		o := *slot
		problems, err := validator.Check(o.Root.Fields(), r.placeholders.In)
		var findings finding.List
		for _, problem := range problems[:min(len(problems), finding.MostForAnObject)] {
			findings.Add(r.describe(o, problem))
		}
		return findings, err
	})
	// A kept Provisioner and its NodePool have the same faults, on the same lines.
	type place struct {
		code finding.Code
		finding.Position
	}
	reported := map[place]bool{}
	for _, f := range r.findings {
		reported[place{f.Code, f.Position}] = f.Line > 0
	}
	for _, f := range slices.Concat(lists...) {
		if f.Resource.Kind != migrate.Provisioner && f.Resource.Kind != migrate.AWSNodeTemplate || !reported[place{f.Code, f.Position}] {
			r.findings.Add(f)
		}
	}
	return err
}

func (r *run) describe(o *manifest.Object, problem validate.Problem) finding.Finding {
	code, fix := finding.InvalidField, "Correct the value."
	switch problem.Kind {
	case validate.Unknown:
		code, fix = finding.UnknownField, "Delete it, or check its indentation and spelling."
	case validate.Required:
		fix = "Add the field."
	case validate.Invalid:
	}
	if problem.Suggestion != "" {
		fix = fmt.Sprintf("Did you mean %s?", problem.Suggestion)
	}
	return o.FindingAt(code, problem.Path, fmt.Sprintf("Karpenter %s refuses this: %s.", r.target, problem.Message), fix)
}
