package render

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An origin is the chart that rendered an object. It is zero if nothing shows one.
type origin struct {
	// path is as Helm gives it, such as platform/charts/karpenter.
	path string
	// chart is nil unless this program read the chart.
	chart *manifest.Chart
}

func (from origin) isKarpenters() bool {
	return (&manifest.Chart{Name: path.Base(from.path)}).IsKarpenters()
}

// Helm names a document's file in a comment. To a post-renderer, Helm 4 names it in an annotation.
const (
	helmFileAnnotation = "postrenderer.helm.sh/postrender-filename"
	helmFilePattern    = `([^/\s]+(?:/charts/[^/\s]+)*)/(?:templates|crds)/`
)

var (
	helmFile      = regexp.MustCompile(`^` + helmFilePattern)
	sourceComment = regexp.MustCompile(`(?m)^# Source: ` + helmFilePattern)
)

// findOrigins also parses every CRD, since one that a release adds need not mention Karpenter.
func findOrigins(objects []*manifest.Object) map[*manifest.Object]origin {
	origins := map[*manifest.Object]origin{}
	var comment string
	for _, o := range objects {
		text, _ := o.YAML() // an object that was read has its text
		if match := sourceComment.FindStringSubmatch(text); match != nil {
			comment = match[1]
		}
		if o.Blank() { // a file in crds/ starts with ---, which leaves Helm's comment in a document of its own
			continue
		}
		if strings.Contains(text, "CustomResourceDefinition") {
			o.Parsed()
		}
		switch annotated := helmFile.FindStringSubmatch(o.Annotation(helmFileAnnotation).Text()); {
		case o.Chart != nil:
			origins[o] = origin{o.Chart.Path, o.Chart}
		case annotated != nil:
			origins[o] = origin{path: annotated[1]}
		default:
			origins[o] = origin{path: comment}
		}
		comment = ""
	}
	return origins
}

// reportUnclaimedCRDs warns of the unprotected CRDs that a release newer than this build may have added: all but those of another chart.
func (r *run) reportUnclaimedCRDs(objects []*manifest.Object) {
	if r.target.Known() {
		return
	}
	mayBeKarpenters := map[origin]bool{{}: true}
	for _, o := range r.Objects {
		if r.isCRD(o) {
			mayBeKarpenters[r.origins[o]] = true
		}
	}
	var names []string
	for _, o := range objects {
		if isDefinition(o) && !r.isCRD(o.Source()) && mayBeKarpenters[r.origins[o.Source()]] && !isProtected(o) {
			names = append(names, o.Name())
		}
	}
	if len(names) == 0 {
		return
	}
	const mostNamed = 5
	if slices.Sort(names); len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	r.findings.Add(finding.CRDsUnverified.New(
		fmt.Sprintf("Nothing shows whether Karpenter %s ships these CRDs: %s. They get no sync wave and are not protected from pruning, "+
			"which would delete their objects.", r.target, strings.Join(names, ", ")),
		"If it does, give them the annotations that its other CRDs have in the output, or render its chart with karpenter-render.").
		As(finding.Warning))
}

func isProtected(o *manifest.Object) bool {
	annotations := stringMap(o.Root.At("metadata.annotations"))
	protected := maps.Clone(annotations)
	maps.Copy(protected, crd.Protect(annotations))
	return maps.Equal(annotations, protected)
}
