package convert

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An objectSet is the objects of one run.
type objectSet struct {
	*job
	input []*manifest.Object
	// edits are the NodePools and EC2NodeClasses. An input object that was selected and has no edit is removed from the output.
	edits    []*Edit
	selected map[*manifest.Object]bool
	// passed are Karpenter's objects that no rule touches, but that the target's CRDs must accept.
	passed   []*manifest.Object
	findings finding.List
}

func newObjectSet(j *job, objects []*manifest.Object) *objectSet {
	s := &objectSet{job: j, input: objects, selected: map[*manifest.Object]bool{}}
	foreign := foreignClassNames(objects)
	var ours []*manifest.Object
	for _, o := range objects {
		if s.classify(o, foreign) {
			ours = append(ours, o)
			s.selected[o] = true
		}
	}
	s.edits = iter.Map(ours, func(o **manifest.Object) *Edit { return &Edit{Object: (*o).Edit(), input: *o, job: j} })
	return s
}

// add puts a new object in the set, beside the one that it was made from.
func (s *objectSet) add(from *Edit, root *manifest.Node) *Edit {
	e := &Edit{Object: from.Beside(root), input: from.input, job: s.job, settings: from.settings}
	s.edits = append(s.edits, e)
	return e
}

// remove takes objects out of the output, and keeps their findings.
func (s *objectSet) remove(match func(*Edit) bool) {
	s.edits = slices.DeleteFunc(s.edits, func(e *Edit) bool {
		if !match(e) {
			return false
		}
		s.findings.Add(e.findings...)
		return true
	})
}

func (s *objectSet) outcome() Outcome {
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
		if s.selected[o] {
			successors = made[o]
		}
		out.Objects = append(out.Objects, successors...)
		if karpenter.IsKarpenter(o) {
			out.Findings.Add(repeats(o, !slices.Equal(successors, []*manifest.Object{o}))...)
		}
	}
	return out
}

// repeats reports an object's repeated keys. Kubernetes has a rule for them, so an object that is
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

// A nameIndex finds the edits of one kind by name.
type nameIndex map[address][]*Edit

type address struct{ tree, name string }

// previousNames is where kustomize records the names that an object had before a prefix or suffix.
// A transformer sees the new name of an EC2NodeClass beside the old one in the NodePool's reference.
const previousNames = "internal.config.kubernetes.io/previousNames"

func (e *Edit) names() []string {
	names := strings.FieldsFunc(e.Name()+","+e.Annotation(previousNames).Text(), func(r rune) bool { return r == ',' })
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *objectSet) indexByName(match func(*Edit) bool) nameIndex {
	d := nameIndex{}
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
func (d nameIndex) nearest(from *Edit, name string) []*Edit {
	found := d[address{from.Tree, name}]
	if present := withName(found, name); len(present) > 0 {
		found = present
	}
	return closest(found, from.File)
}

// closest keeps the candidates whose files are nearest to a file. Those in the same folder as the nearest stay beside it,
// since one render gives them to one cluster. So do identical copies that are as many folders away, to be edited alike.
func closest(candidates []*Edit, file string) []*Edit {
	nearest := cluster.Nearest(file, candidates, func(e *Edit) string { return e.File })
	var kept []*Edit // in the order of the input, so that all who refer to them agree on the first
	for _, e := range candidates {
		isBeside := filepath.Dir(e.File) == filepath.Dir(nearest[0].File)
		isCopy := cluster.AsNear(file, e.File, nearest[0].File) && e.at("spec").Equal(nearest[0].at("spec"))
		if isBeside || isCopy || slices.Contains(nearest, e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// withName keeps the edits whose current name is the given one.
func withName(edits []*Edit, name string) []*Edit {
	var named []*Edit
	for _, e := range edits {
		if e.Name() == name {
			named = append(named, e)
		}
	}
	return named
}

// A classGroup is an EC2NodeClass, its identical duplicates in the input, and the NodePools that use it.
type classGroup struct {
	class      *Edit
	duplicates []*Edit
	pools      []*Edit
}

// groupByClass groups the NodePools by EC2NodeClass. It also returns those whose EC2NodeClass is not in the input.
func (s *objectSet) groupByClass() (classGroups []*classGroup, withoutClass []*Edit) {
	isClass := func(e *Edit) bool { return e.Kind() == karpenter.EC2NodeClass }
	classes, byClass := s.indexByName(isClass), map[*Edit]*classGroup{}
	for _, e := range s.edits {
		if isClass(e) {
			byClass[e] = &classGroup{class: e}
			classGroups = append(classGroups, byClass[e])
		}
	}
	isDuplicate := map[*Edit]bool{}
	for _, pool := range s.edits {
		if pool.Kind() != karpenter.NodePool {
			continue
		}
		found := classes.nearest(pool, pool.text(classRef+".name"))
		if len(found) == 0 {
			withoutClass = append(withoutClass, pool)
			continue
		}
		if i := slices.IndexFunc(found, func(e *Edit) bool {
			return !e.at("spec").Equal(found[0].at("spec")) || !e.Annotation(keepNameFor).Equal(found[0].Annotation(keepNameFor))
		}); i >= 0 {
			pool.report(finding.AmbiguousReference, classRef+".name",
				fmt.Sprintf("Two different EC2NodeClasses are named %s: at %s and at %s.", found[0].Name(), found[0].Place(), found[i].Place()),
				"Rename one of them, or render each cluster's folder on its own.")
		}
		f := byClass[found[0]]
		f.pools, f.duplicates = append(f.pools, pool), found[1:]
		for _, duplicate := range f.duplicates {
			isDuplicate[duplicate] = true
		}
	}
	return slices.DeleteFunc(classGroups, func(f *classGroup) bool { return isDuplicate[f.class] && len(f.pools) == 0 }), withoutClass
}
