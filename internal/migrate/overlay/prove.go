package overlay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Build is what kustomize makes of a layer.
type Build struct {
	Objects []*manifest.Object
	Err     error
}

// A Builder runs kustomize on a layer, as if some files had other bytes. Nil bytes are a deleted file.
type Builder func(l *Layer, changed map[string][]byte) Build

// Prove builds each kustomization that reaches a changed file, before and after, from the inside
// out. Where the new build lacks something that rendering the old one gives, the layer is extended;
// a difference that remains is an error among the findings.
func (t *Translation) Prove(build Builder) error {
	if t.Findings.Failed() {
		return nil
	}
	defer t.keepComments()
	changed, err := t.Files()
	for _, l := range t.layers() {
		if err != nil {
			break
		}
		if l.isComponent() || !slices.ContainsFunc(slices.Collect(maps.Keys(changed)), func(name string) bool { return l.reach[name] }) {
			continue
		}
		changed, err = t.prove(l, build, changed)
	}
	return err
}

// An added resource may be hit by the layer's own patches, which a second round makes good.
const rounds = 2

func (t *Translation) prove(l *Layer, build Builder, changed map[string][]byte) (map[string][]byte, error) {
	old := l.Before(build)
	if old.Err != nil {
		if !l.included {
			t.Findings.Add(unbuildable(l, old.Err))
		}
		return changed, nil
	}
	// An inner layer that cannot be rendered on its own has nothing to be compared with, and the
	// errors of an outer one are reported by its render.
	want, problems := t.convert(old.Objects)
	built := build(l, changed)
	if built.Err == nil {
		t.verifyWorkloads(l, built.Objects)
	}
	for round := 0; problems == 0; round++ {
		differences, ok := t.compareBuild(l, built, want)
		if !ok || len(differences) == 0 {
			break
		}
		if i := slices.IndexFunc(differences, difference.isInLineEnds); i >= 0 {
			t.Findings.Add(differences[i].finding(l, finding.OverlayDiffers,
				"Rewriting the file would change the line breaks at the end of a text in this object. Karpenter may replace its nodes for that.",
				"End the file with a newline, write the block with |- to keep its value, and migrate again."))
			break
		}
		if round == rounds {
			t.Findings = slices.DeleteFunc(t.Findings, func(f finding.Finding) bool {
				return f.Code == finding.OverlayExtended && f.File == l.Path
			})
			for _, d := range differences {
				t.Findings.Add(d.refusal(l))
			}
			break
		}
		err := t.extend(l, differences)
		if err == nil {
			changed, err = t.Files()
		}
		if err != nil {
			return nil, err
		}
		built = build(l, changed)
	}
	return changed, nil
}

// Before returns the layer's build with no file changed.
func (l *Layer) Before(build Builder) Build {
	if l.before == nil {
		l.before = new(build(l, nil))
	}
	return *l.before
}

func (l *Layer) place() finding.Position {
	return l.draft.Position
}

// compareBuild returns what sets a new build apart from the wanted objects, unless it has a more severe fault.
func (t *Translation) compareBuild(l *Layer, built Build, want []*manifest.Object) (differences []difference, ok bool) {
	if built.Err != nil {
		t.Findings.Add(finding.OverlayDiffers.New("The migration would break this. "+built.Err.Error(),
			"Simplify the patch or setting that this names, and migrate again.").At(l.place()))
		return nil, false
	}
	got := built.Objects
	if l.rendered {
		got, _ = t.convert(got)
	}
	for _, o := range got {
		if t.isOutOfReach(l, o, want) {
			f := finding.OverlayUnproven.New(
				"The kustomization takes this object from a chart, a generator or a remote base, which cannot be migrated here.",
				"Migrate it at its source first, or list karpenter-render under transformers: in this kustomization.").At(l.place())
			f.Resource = o.Resource()
			t.Findings.Add(f)
			return nil, false
		}
	}
	return compare(got, want), true
}

// isOutOfReach reports whether a built object has to change, and is in none of the files.
func (t *Translation) isOutOfReach(l *Layer, o *manifest.Object, want []*manifest.Object) bool {
	same := func(other *manifest.Object) bool {
		return idOf(other) == idOf(o) && other.APIVersion() == o.APIVersion()
	}
	return karpenter.IsAnyProvider(o) && slices.ContainsFunc(l.before.Objects, same) &&
		!slices.ContainsFunc(want, func(w *manifest.Object) bool { return same(w) && !w.Edited() }) &&
		!slices.ContainsFunc(t.follow(l).items, func(it item) bool { return same(it.Object) })
}

// Built returns the objects of a root's old build that have to do with Karpenter, each field placed
// on the line that set it. Where kustomize fails, they are as near as following the build comes.
func (t *Translation) Built(root *Layer, build Builder) []*manifest.Object {
	followed := relevantObjects(t.follow(root).items)
	var broken []*manifest.Object
	for _, o := range t.graph.objects(slices.Sorted(maps.Keys(root.reach))) {
		if o.Problem != nil {
			broken = append(broken, o)
		}
	}
	if root.isComponent() || root.Before(build).Err != nil {
		return append(followed, broken...)
	}
	byName := map[id]*manifest.Object{}
	for _, o := range followed {
		byName[id{group: o.Group(), kind: o.Kind(), name: o.Name()}] = o
	}
	var objects []*manifest.Object
	for _, o := range root.before.Objects {
		twin := byName[id{group: o.Group(), kind: o.Kind(), name: o.Name()}]
		if twin == nil && !karpenter.IsAnyProvider(o) && !karpenter.IsGlobalSettings(o) {
			continue
		}
		located := manifest.New(o.Root.Clone())
		// The build has placed each field in its file. Following it also gives the lines that JSON patches set.
		located.Position = cmp.Or(o.Root.Position, o.Position)
		if twin != nil {
			located.Position = twin.Position
			locate(located.Root, twin.Root, twin.Position)
		}
		objects = append(objects, located)
	}
	return append(objects, broken...)
}

func locate(built, written *manifest.Node, around finding.Position) {
	if built.Position = around; written != nil && written.Line > 0 {
		built.Position = written.Position
	}
	for i, child := range built.Children {
		twin := written.Get(child.Key)
		if built.Kind == manifest.List && i < len(written.Items()) {
			twin = written.Children[i]
		}
		locate(child, twin, built.Position)
	}
}
