package render

import (
	"cmp"
	"fmt"
	"regexp"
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

// sourceComment is the line in which Helm names a document's file. It captures the chart's path.
var sourceComment = regexp.MustCompile(`(?m)^# Source: ([^/\s]+(?:/charts/[^/\s]+)*)/(?:templates|crds)/`)

// inputCRDs returns the set that is most surely the target's, or nil if the input has no CRDs.
func (r *run) inputCRDs() *crdSet {
	objects := r.Objects
	if r.Cluster != nil {
		objects = r.Cluster
	}
	sets := r.groupCRDs(objects)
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

// groupCRDs sorts the CRDs by the chart that rendered them.
func (r *run) groupCRDs(objects []*manifest.Object) []*crdSet {
	type origin struct {
		comment string
		chart   *manifest.Chart
	}
	var sets []*crdSet
	byOrigin, withController := map[origin]*crdSet{}, map[origin]bool{}
	add := func(from origin, o *manifest.Object) {
		if byOrigin[from] == nil {
			byOrigin[from] = &crdSet{chart: from.comment}
			sets = append(sets, byOrigin[from])
		}
		byOrigin[from].objects = append(byOrigin[from].objects, o)
	}
	var comment string
	for _, o := range objects {
		text, _ := o.YAML() // an object that was read has its text
		if match := sourceComment.FindStringSubmatch(text); match != nil {
			comment = match[1]
		}
		if o.Blank() { // a file in crds/ starts with ---, which leaves Helm's comment in a document of its own
			continue
		}
		from := origin{comment, o.Chart}
		if o.Chart != nil {
			from.comment = o.Chart.Path
		}
		comment = ""
		if r.isCRD(o) {
			add(from, o)
		}
		if o.Chart != nil && byOrigin[from] == nil {
			for _, skipped := range o.Chart.SkippedCRDs {
				if r.isCRD(skipped) {
					add(from, skipped)
				}
			}
		}
		if slices.ContainsFunc(r.controllers, func(c cluster.Controller) bool { return c.Object == o && r.runsTarget(c) }) {
			withController[from] = true
		}
	}
	for from, s := range byOrigin {
		s.byChart = from.comment != "" && withController[from] || from.chart != nil && r.isTargetChart(from.chart)
	}
	return sets
}

// isCRD reports whether an object is a CRD of Karpenter's. A release that is not known may have new ones.
func (r *run) isCRD(o *manifest.Object) bool {
	if o.Kind() != "CustomResourceDefinition" || o.Fragment {
		return false
	}
	return release.IsCRDName(o.Name()) || !r.target.Known() && (crd.IsKarpenters(o.Name()) || o.Chart != nil && r.isTargetChart(o.Chart))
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
	var shapes []crd.Shape
	for _, o := range s.objects {
		shapes = append(shapes, shapesOf(o)...)
	}
	like, isLike := crd.Lookalike(shapes, nearest)
	s.unchanged = like == nearest && nearest.Line() != r.target.Line() && r.mayEqual(s, nearest)
	missing := slices.IndexFunc(nearest.CRDs(), func(c release.CRD) bool { return s.named(c.Name) == nil })
	switch {
	case isLike && like != nearest:
		s.doubt = fmt.Sprintf("they have exactly the fields of Karpenter %s", like.Line())
	case s.byChart:
	case s.unchanged:
		s.doubt = fmt.Sprintf("nothing sets them apart from those of Karpenter %s", nearest.Line())
	case missing >= 0:
		s.doubt = fmt.Sprintf("%s is not among them", nearest.CRDs()[missing].Name)
	case !slices.ContainsFunc(r.controllers, r.runsTarget) && !s.isFromCRDChart():
		s.doubt = "they come with no chart or controller of that version"
	}
}

// isFromCRDChart is for what helm template printed for the karpenter-crd chart, which shows no version.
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

// mayEqual compares a set with a known release that has the same fields. A release may change only rules or descriptions.
func (r *run) mayEqual(s *crdSet, known release.Release) bool {
	files, err := r.CRDs(known, "")
	if err != nil {
		return true
	}
	for _, f := range files {
		own := s.named(f.Name)
		for _, o := range manifest.Parse(f.Name, f.Data).Objects {
			if own != nil && o.Root != nil && !o.Root.At("spec.versions").Equal(own.Root.At("spec.versions")) {
				return false
			}
		}
	}
	return true
}

func shapesOf(definition *manifest.Object) []crd.Shape {
	var shapes []crd.Shape
	spec := definition.Root.Get("spec")
	for _, version := range spec.Get("versions").Items() {
		shape := crd.Shape{APIVersion: spec.Get("group").Text() + "/" + version.Get("name").Text(), Kind: spec.At("names.kind").Text()}
		for _, root := range version.At("schema.openAPIV3Schema.properties").Entries() {
			if root.Key == "spec" || root.Key == "status" {
				shape.Fields = append(append(shape.Fields, root.Key), fieldsBelow(root.Key, root)...)
			}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

func fieldsBelow(path string, schema *manifest.Node) []string {
	var paths []string
	for _, property := range schema.Get("properties").Entries() {
		below := path + "." + property.Key
		paths = append(append(paths, below), fieldsBelow(below, property)...)
	}
	if items := schema.Get("items"); items.Exists() {
		paths = append(paths, fieldsBelow(path+"[]", items)...)
	}
	return paths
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
