package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
	"github.com/karpenter-render/karpenter-render/internal/render/validate"
)

// This file holds what a render does differently for a release newer than this build knows.

// unpinnedCRDs takes the CRDs from the input's chart, or else from a trusted source, which also wins over a chart's that may be stale.
func (r *run) unpinnedCRDs(emit bool) ([]crd.File, error) {
	set := r.inputCRDs()
	if set != nil && set.doubt == "" && !set.unchanged {
		r.reportChart(set)
		return set.files()
	}
	files, err := r.CRDs(r.target, "")
	if err == nil {
		r.flag(finding.CRDsUnverified, "version",
			fmt.Sprintf("The CRDs of Karpenter %s are taken from the CRD source, which the administrator trusts: %s.", r.target, joinNames(files)),
			"If that release has others, add them to the source, which must be a folder or list its files.")
		return files, nil
	}
	if errors.Is(err, crd.ErrUnpinned) && !r.OnlyCRDs {
		err = fmt.Errorf("%w, or render Karpenter's chart of that version with its CRDs", err)
	}
	if set == nil {
		return nil, err
	}
	if set.doubt == "" {
		r.reportChart(set)
		return set.files()
	}
	if !set.incomplete {
		f := set.objects[0].Finding(finding.CRDsSuspect, "",
			fmt.Sprintf("The CRDs in the input may not be those of Karpenter %s: %s. Another version's CRDs can drop fields from live objects.",
				r.target, set.doubt),
			fmt.Sprintf("Replace them with that version's. If they are that already, add %s to the option allow.", finding.CRDsSuspect))
		f.Resource = finding.Resource{}
		allowed := !r.options.Refuses(f)
		if allowed || emit {
			r.findings.Add(f)
		}
		if allowed {
			return set.files()
		}
	}
	if errors.Is(err, crd.ErrUnpinned) {
		err = fmt.Errorf("the CRDs in the input are not used, since %s. There is %w", set.doubt, err)
	}
	return nil, err
}

func (r *run) reportChart(set *crdSet) {
	from := "the input, beside the controller of that version"
	switch {
	case set.byChart:
		from = fmt.Sprintf("the chart %s in the input", set.chart)
	case set.isFromCRDChart():
		from = fmt.Sprintf("what Helm rendered for the chart %s, which shows no version", set.chart)
	}
	f := finding.CRDsUnverified.New(fmt.Sprintf("The CRDs of Karpenter %s are taken from %s.", r.target, from), "Nothing to do.")
	if set.unchanged {
		f.Message += fmt.Sprintf(" Nothing sets them apart from those of %s, so they may be a stale copy.", r.target.Nearest().Line())
		f.Fix, f.Severity = "Check that the chart is upstream's, with its own CRDs.", finding.Warning
	}
	r.findings.Add(f.At(finding.Position{File: set.objects[0].File}))
}

func joinNames(files []crd.File) string {
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

// admitNewKinds leaves a kind that no known release has to the validation, which has the release's own CRDs if anything does.
func (r *run) admitNewKinds(outcome *convert.Outcome) {
	if r.target.Known() {
		return
	}
	for _, o := range outcome.Objects {
		if o.Group() != karpenter.CoreGroup && o.Group() != karpenter.AWSGroup {
			continue
		}
		isUnknown := func(f finding.Finding) bool { return f.Code == finding.UnknownAPI && f.Resource == o.Resource() }
		if i := slices.IndexFunc(outcome.Findings, isUnknown); i >= 0 {
			r.newKinds = append(r.newKinds, newKind{o, outcome.Findings[i]})
			outcome.Findings = slices.Delete(outcome.Findings, i, i+1)
		}
	}
}

// A newKind is an object of a kind or API version that no known release has, and the finding that says so.
type newKind struct {
	object  *manifest.Object
	unknown finding.Finding
}

// checkableNewKinds returns those that the release's own CRDs can validate, and reports the others.
func (r *run) checkableNewKinds(crds []crd.File) []*manifest.Object {
	var objects []*manifest.Object
	for _, k := range r.newKinds {
		// A digest, or a mirror with no index, covers only the known files.
		definedApart := slices.ContainsFunc(r.clusterObjects(), func(o *manifest.Object) bool {
			return r.isCRD(o) && o.Root.At("spec.names.kind").Text() == k.object.Kind() &&
				!slices.ContainsFunc(crds, func(f crd.File) bool { return f.Name == o.Name() })
		})
		// A mistyped NodePool would pass unconverted, and the live one be pruned.
		isMistyped := slices.ContainsFunc(karpenter.Kinds(), func(known karpenter.Kind) bool {
			return known.Converted && strings.EqualFold(known.Name, k.object.Kind())
		})
		switch {
		case len(crds) > 0 && r.options.Validate && !definedApart:
			objects = append(objects, k.object)
		case isMistyped:
			r.findings.Add(k.unknown)
		default:
			r.findings.Add(r.mayBeNew(k.unknown))
		}
	}
	return objects
}

// describeMissingCRD does not say that the release lacks the kind, since its CRD may only have been missed.
func (r *run) describeMissingCRD(o *manifest.Object) finding.Finding {
	return o.Finding(finding.InvalidField, "apiVersion",
		fmt.Sprintf("None of the CRDs that were found for Karpenter %s serves kind %q at %q. Without its CRD, the API server rejects the object.",
			r.target, o.Kind(), o.APIVersion()),
		"If that release has the kind, add its CRD to the input. Otherwise correct the kind or the apiVersion.")
}

// mayBeNew turns an error about something that the nearest known release lacks into a warning.
func (r *run) mayBeNew(f finding.Finding) finding.Finding {
	f.Message += fmt.Sprintf(" It may be new in Karpenter %s.", r.target)
	f.Fix += fmt.Sprintf(" If %s has it, leave it as it is.", r.target)
	return f.As(finding.Warning)
}

// describeByNearest reports what the nearest known release rejects. Releases add fields, listed values
// and labels, so only other faults are errors.
func (r *run) describeByNearest(o *manifest.Object, problem validate.Problem) finding.Finding {
	f := r.describe(o, problem)
	f.Message = fmt.Sprintf("Karpenter %s, the nearest known release, rejects this: %s.", r.target.Nearest(), problem.Message)
	path, n := fieldAt(o, problem.Path)
	isLabel := func(n *manifest.Node) bool {
		return strings.HasPrefix(n.Value, karpenter.AWSGroup+"/") || strings.HasPrefix(n.Key, karpenter.AWSGroup+"/")
	}
	isValue := problem.Kind == validate.Invalid && n.Exists() &&
		(n.Is(manifest.String) && r.target.ListsValues(o.APIVersion(), o.Kind(), path) ||
			strings.HasSuffix(path, ".requirements[].key") && isLabel(n) ||
			strings.HasSuffix(path, ".labels") && slices.ContainsFunc(n.Entries(), isLabel))
	if problem.Kind == validate.Unknown || isValue {
		return r.mayBeNew(f)
	}
	f.Fix += fmt.Sprintf(" If %s accepts it, supply that release's CRDs.", r.target)
	return f
}

// admitNewKubeletSettings allows for a newer minor version's newer kubelet. A misspelt setting stops
// all launches and the API server does not catch it, so it stays an error where nobody sees a warning.
func (r *run) admitNewKubeletSettings(findings finding.List) {
	for i, f := range findings {
		if f.Code == finding.UnknownField && r.target.Line() != r.target.Nearest().Line() && !r.WarningsHidden {
			findings[i] = r.mayBeNew(f)
		}
	}
}
