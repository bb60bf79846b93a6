package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A release newer than this build has no digests, so its CRDs may come from the input. But repositories
// hold stale copies, and applying one would drop fields from live objects. This file tells the two apart.

// A crdSet is the input's CRDs from one chart, or those from no chart.
type crdSet struct {
	// chart is the chart's path in Helm's comments, if there are any.
	chart   string
	objects []*manifest.Object
	// byChart says that the chart is of the target version.
	byChart bool
	// unchanged says that they may be those of the minor version before.
	unchanged bool
	// doubt says why they may not be the target's, and is empty if they are.
	doubt string
	// incomplete ones cannot be used, whatever the user allows.
	incomplete bool
}

// inputCRDs returns the set that is most surely the target's, or nil if the input has no CRDs.
func (r *run) inputCRDs() *crdSet {
	sets := r.groupCRDs(r.clusterObjects())
	for _, s := range sets {
		r.examine(s)
	}
	if len(sets) == 0 {
		return nil
	}
	return slices.MinFunc(sets, func(a, b *crdSet) int { return a.rank() - b.rank() })
}

func (s *crdSet) rank() int {
	return slices.Index([]bool{s.doubt == "" && !s.unchanged && s.byChart, s.doubt == "" && !s.unchanged, s.doubt == "", !s.incomplete, true},
		true)
}

// groupCRDs sorts the CRDs by the chart that rendered them. One that the nearest release no longer ships is in no set.
func (r *run) groupCRDs(objects []*manifest.Object) []*crdSet {
	var sets []*crdSet
	byOrigin, withController := map[origin]*crdSet{}, map[origin]bool{}
	add := func(from origin, o *manifest.Object) {
		if !r.isCRD(o) || release.IsCRDName(o.Name()) && digestIn(r.target.Nearest(), o.Name()) == "" {
			return
		}
		if byOrigin[from] == nil {
			byOrigin[from] = &crdSet{chart: from.path}
			sets = append(sets, byOrigin[from])
		}
		byOrigin[from].objects = append(byOrigin[from].objects, o)
	}
	for _, o := range objects {
		from := r.origins[o]
		add(from, o)
		if o.Chart != nil && byOrigin[from] == nil {
			for _, skipped := range o.Chart.SkippedCRDs {
				add(from, skipped)
			}
		}
		if slices.ContainsFunc(r.controllers, func(c cluster.Controller) bool { return c.Object == o && r.runsTarget(c) }) {
			withController[from] = true
		}
	}
	for from, s := range byOrigin {
		s.byChart = from.path != "" && withController[from] || from.chart != nil && r.isTargetChart(from.chart)
	}
	return sets
}

// isCRD reports whether an object is a CRD of Karpenter's. A release that is not known may have new ones, in any API group.
func (r *run) isCRD(o *manifest.Object) bool {
	switch {
	case !isDefinition(o):
		return false
	case r.target.Known():
		return release.IsCRDName(o.Name())
	case o.Chart != nil:
		return crd.IsKarpenters(o.Name()) || r.isTargetChart(o.Chart)
	}
	return crd.IsKarpenters(o.Name()) || r.origins[o].isKarpenters()
}

func isDefinition(o *manifest.Object) bool {
	return o.Kind() == "CustomResourceDefinition" && !o.Fragment
}

func (r *run) isTargetChart(chart *manifest.Chart) bool {
	return chart.IsKarpenters() && strings.TrimPrefix(chart.Version, "v") == r.target.String()
}

// runsTarget is false for an older chart whose image tag alone was changed, since its CRDs are the old ones.
func (r *run) runsTarget(c cluster.Controller) bool {
	labelled, err := release.Parse(c.Root.Get("metadata", "labels", "app.kubernetes.io/version").Text())
	return c.Container.Version() == r.target.String() && (err != nil || labelled == r.target)
}

func (s *crdSet) named(name string) *manifest.Object {
	if i := slices.IndexFunc(s.objects, func(o *manifest.Object) bool { return o.Name() == name }); i >= 0 {
		return s.objects[i]
	}
	return nil
}

// examine decides whether a set is the target's.
func (r *run) examine(s *crdSet) {
	nearest := r.target.Nearest()
	if s.doubt = s.defect(nearest); s.doubt != "" {
		s.incomplete = true
		return
	}
	found := r.compare(s, nearest)
	s.unchanged = !found.changed && nearest.Line() != r.target.Line()
	missing := slices.IndexFunc(nearest.CRDs(), func(c release.CRD) bool { return s.named(c.Name) == nil })
	switch {
	case found.stale != "":
		s.doubt = found.stale
	case s.byChart:
	case found.odd != "":
		s.doubt = fmt.Sprintf("%s has other fields than in Karpenter %s, and none that is new", found.odd, nearest.Line())
	case s.unchanged:
		s.doubt = fmt.Sprintf("nothing sets them apart from those of Karpenter %s", nearest.Line())
	case missing >= 0:
		s.doubt = fmt.Sprintf("%s is not among them", nearest.CRDs()[missing].Name)
	case !slices.ContainsFunc(r.controllers, r.runsTarget) && !s.isFromCRDChart():
		s.doubt = "they come with no chart or controller of that version"
	}
}

// isFromCRDChart is for what Helm printed for the karpenter-crd chart, which shows no version.
func (s *crdSet) isFromCRDChart() bool {
	return s.objects[0].Chart == nil && strings.HasSuffix("/"+s.chart, "/karpenter-crd")
}

// defect says what keeps a set from being any release's.
func (s *crdSet) defect(nearest release.Release) string {
	for _, c := range nearest.CRDs() {
		if crd.IsEssential(c) && s.named(c.Name) == nil {
			return c.Name + " is not among them"
		}
	}
	lacksSchema := func(version *manifest.Node) bool { return !version.At("schema.openAPIV3Schema").Is(manifest.Map) }
	for _, o := range s.objects {
		if versions := o.Root.At("spec.versions").Items(); len(versions) == 0 || slices.ContainsFunc(versions, lacksSchema) {
			return o.Name() + " has no schema"
		}
		if !sameSpec(o, s.named(o.Name())) {
			return "there are two different copies of " + o.Name()
		}
	}
	return ""
}

// files prints the set in one layout, whatever the input's was, and in the order of upstream's files.
func (s *crdSet) files() ([]crd.File, error) {
	var files []crd.File
	for _, o := range s.objects {
		if s.named(o.Name()) != o {
			continue
		}
		definition := manifest.NewMap(o.Root.Get("apiVersion").Clone(), o.Root.Get("kind").Clone(), o.Root.Get("spec").Clone())
		definition.Ensure("metadata").Set("name", manifest.NewString(o.Name()))
		data, err := yaml.Marshal(definition.Fields())
		if err != nil {
			return nil, fmt.Errorf("printing the CRD %s: %w", o.Name(), err)
		}
		files = append(files, crd.File{Name: o.Name(), Data: data})
	}
	slices.SortFunc(files, func(a, b crd.File) int {
		_, groupA, _ := strings.Cut(a.Name, ".")
		_, groupB, _ := strings.Cut(b.Name, ".")
		return cmp.Or(strings.Compare(groupA, groupB), strings.Compare(a.Name, b.Name))
	})
	return files, nil
}
