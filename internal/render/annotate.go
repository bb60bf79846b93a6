package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// These are on an object's own metadata, which does not trigger drift.
const (
	sourceAnnotation = config.Group + "/source-api"
	// warningsAnnotation holds one warning a line.
	warningsAnnotation = config.Group + "/warnings"
)

// mostOnOthers bounds the warnings about other resources that each NodePool repeats, since all of an
// object's annotations must fit in 256 KiB.
const mostOnOthers = 10

// annotate puts each warning on the objects that it is about, since Argo CD shows nothing else.
// A warning about the whole run, or about a resource that passes through unchanged, goes on every
// NodePool and EC2NodeClass, or on the CRDs if there are none.
func (r *run) annotate(objects []*manifest.Object, crds *placement) []*manifest.Object {
	warnings := map[finding.Resource][]string{}
	for _, f := range r.policy().Apply(r.findings) {
		if f.Severity == finding.Warning {
			about := f.Resource
			about.APIVersion = ""
			if f.Code == finding.Placeholder {
				about, f.Message = finding.Resource{}, "Placeholders pass through as typed, and are not validated."
			}
			warnings[about] = append(warnings[about], string(f.Code)+": "+f.Message+" "+f.Fix)
		}
	}
	about := func(o *manifest.Object) []string {
		return warnings[finding.Resource{Kind: o.Kind(), Name: o.Name(), Namespace: o.Namespace()}]
	}
	var others []string
	for _, o := range objects {
		if o.Root != nil && o.Kind() != "" && !o.Edited() && !karpenter.IsKarpenter(o) {
			for _, warning := range about(o) {
				others = append(others, warning+" ("+o.Resource().String()+")")
			}
		}
	}
	slices.Sort(others)
	if len(others) > mostOnOthers {
		others = append(others[:mostOnOthers],
			fmt.Sprintf("%d more warnings about other resources: karpenter-render check lists them.", len(others)-mostOnOthers))
	}
	general, shown := slices.Concat(warnings[finding.Resource{}], others), false
	annotated := slices.Clone(objects)
	for i, o := range objects {
		if own := karpenter.IsKarpenter(o) && !o.Fragment; own {
			annotated[i], shown = withAnnotations(o, slices.Concat(about(o), about(o.Source()), general)), true
		} else if o.Edited() {
			annotated[i] = withAnnotations(o, about(o))
		}
	}
	if !shown && len(general) > 0 {
		crds.adaptation.Annotations = map[string]string{warningsAnnotation: joinLines(general)}
	}
	return annotated
}

// withAnnotations leaves those of an earlier render on an object that this one did not change.
func withAnnotations(o *manifest.Object, warnings []string) *manifest.Object {
	if !o.Edited() {
		if len(warnings) == 0 || len(o.Repeats) > 0 || o.Annotation(sourceAnnotation) != nil || o.Annotation(warningsAnnotation) != nil {
			return o
		}
		o = o.Edit()
	}
	if source := o.Source().APIVersion(); source != o.APIVersion() {
		o.Annotate(sourceAnnotation, source)
	}
	if len(warnings) > 0 {
		o.Annotate(warningsAnnotation, joinLines(warnings))
	} else {
		o.Unannotate(func(key string) bool { return key == warningsAnnotation })
	}
	return o
}

func joinLines(lines []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n")
}
