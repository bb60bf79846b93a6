package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A set is the objects of one run.
type set struct {
	*job
	input []*manifest.Object
	// edits are the pools and classes. An input object that was taken up and has no edit leaves the output.
	edits   []*Edit
	takenUp map[*manifest.Object]bool
	// passed are Karpenter's objects that no rule touches, but that the target's CRDs must admit.
	passed   []*manifest.Object
	findings finding.List
}

func newSet(j *job, objects []*manifest.Object) *set {
	s := &set{job: j, input: objects, takenUp: map[*manifest.Object]bool{}}
	foreign := foreignClassNames(objects)
	var ours []*manifest.Object
	for _, o := range objects {
		if s.triage(o, foreign) {
			ours, s.takenUp[o] = append(ours, o), true
		}
	}
	s.edits = iter.Map(ours, func(o **manifest.Object) *Edit { return &Edit{Object: (*o).Edit(), input: *o, job: j} })
	return s
}

// add puts a new object in the set, beside the one that it was made from.
func (s *set) add(from *Edit, root *manifest.Node) *Edit {
	e := &Edit{Object: from.Beside(root), input: from.input, job: s.job, settings: from.settings}
	s.edits = append(s.edits, e)
	return e
}

// remove takes objects out of the output, and keeps their findings.
func (s *set) remove(match func(*Edit) bool) {
	s.edits = slices.DeleteFunc(s.edits, func(e *Edit) bool {
		if !match(e) {
			return false
		}
		s.findings.Add(e.findings...)
		return true
	})
}

func (s *set) outcome() Outcome {
	out := Outcome{Findings: s.findings, Checkable: s.passed}
	made := map[*manifest.Object][]*manifest.Object{}
	for _, e := range s.edits {
		out.Findings.Add(e.findings...)
		o, source := e.Object, e.input
		if o.Root.Equal(source.Root) {
			o = source
		}
		out.Checkable = append(out.Checkable, o)
		if e.legacy {
			made[source] = slices.Insert(made[source], 0, o)
		} else {
			made[source] = append(made[source], o)
		}
	}
	for _, o := range s.input {
		successors := []*manifest.Object{o}
		if s.takenUp[o] {
			successors = made[o]
		}
		out.Objects = append(out.Objects, successors...)
		if karpenter.IsKarpenter(o) {
			out.Findings.Add(repeats(o, !slices.Equal(successors, []*manifest.Object{o}))...)
		}
	}
	return out
}

// repeats judges an object's repeated keys. Kubernetes has a rule for them, so an object that is
// not edited passes, unless it is really two documents that lack a marker.
func repeats(o *manifest.Object, edited bool) finding.List {
	var findings finding.List
	for _, f := range o.Repeats {
		if !edited && !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec"}, f.Field) {
			f = f.As(finding.Warning)
		}
		findings.Add(f)
	}
	return findings
}

// A directory finds the edits of one kind by name.
type directory map[address][]*Edit

type address struct{ tree, name string }

// previousNames is where kustomize records the names that an object had before a prefix or suffix.
// A transformer sees the new name of a class beside the old one in the pool's reference.
const previousNames = "internal.config.kubernetes.io/previousNames"

func (e *Edit) names() []string {
	names := strings.FieldsFunc(e.Name()+","+e.Annotation(previousNames).Text(), func(r rune) bool { return r == ',' })
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *set) directory(match func(*Edit) bool) directory {
	d := directory{}
	for _, e := range s.edits {
		if match(e) {
			for _, name := range e.names() {
				d[address{e.Tree, name}] = append(d[address{e.Tree, name}], e)
			}
		}
	}
	return d
}

// nearest returns the edits of a name whose files are closest to another's. A present name wins over a previous one.
func (d directory) nearest(from *Edit, name string) []*Edit {
	found := d[address{from.Tree, name}]
	if present := slices.DeleteFunc(slices.Clone(found), func(e *Edit) bool { return e.Name() != name }); len(present) > 0 {
		found = present
	}
	return closest(found, from.File)
}

// closest keeps the candidates whose files are nearest to a file. Identical copies of the nearest
// that are as many folders away stay beside it, so that they are all edited alike.
func closest(candidates []*Edit, file string) []*Edit {
	nearest := cluster.Nearest(file, candidates, func(e *Edit) string { return e.File })
	for _, e := range candidates {
		if !slices.Contains(nearest, e) && cluster.AsNear(file, e.File, nearest[0].File) && e.at("spec").Equal(nearest[0].at("spec")) {
			nearest = append(slices.Clip(nearest), e)
		}
	}
	return nearest
}

// A family is a class and the pools that use it. Twins are identical copies of the class.
type family struct {
	class *Edit
	twins []*Edit
	pools []*Edit
}

// families groups the NodePools by class. Strays are the pools whose class is not in the input.
func (s *set) families() (families []*family, strays []*Edit) {
	isClass := func(e *Edit) bool { return e.Kind() == karpenter.EC2NodeClass }
	classes, byClass := s.directory(isClass), map[*Edit]*family{}
	for _, e := range s.edits {
		if isClass(e) {
			byClass[e] = &family{class: e}
			families = append(families, byClass[e])
		}
	}
	isTwin := map[*Edit]bool{}
	for _, pool := range s.edits {
		if pool.Kind() != karpenter.NodePool {
			continue
		}
		found := classes.nearest(pool, pool.text(classRef+".name"))
		if len(found) == 0 {
			strays = append(strays, pool)
			continue
		}
		if i := slices.IndexFunc(found, func(e *Edit) bool {
			return !e.at("spec").Equal(found[0].at("spec")) || !e.Annotation(keepNameFor).Equal(found[0].Annotation(keepNameFor))
		}); i >= 0 {
			pool.report(finding.AmbiguousReference, classRef+".name",
				fmt.Sprintf("Two different classes are named %s: at %s and at %s.", found[0].Name(), found[0].Place(), found[i].Place()),
				"Rename one of them, or render each cluster's folder on its own.")
		}
		f := byClass[found[0]]
		f.pools, f.twins = append(f.pools, pool), found[1:]
		for _, twin := range f.twins {
			isTwin[twin] = true
		}
	}
	return slices.DeleteFunc(families, func(f *family) bool { return isTwin[f.class] && len(f.pools) == 0 }), strays
}
