package overlay

import (
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An item is an object on its way through a build. Items are replaced, never changed.
type item struct {
	*manifest.Object
	// names are those that it had before a prefix or suffix, oldest first.
	names []string
	// relevant says that it mentions Karpenter, so that the engine has to see it.
	relevant bool
}

func (it item) hadName(name string) bool {
	return it.Name() == name || slices.Contains(it.names, name)
}

// with returns the item with another value.
func (it item) with(root *manifest.Node) item {
	o := manifest.New(root)
	o.Position, o.Repeats = it.Position, it.Repeats
	if name := it.Name(); name != o.Name() {
		it.names = append(slices.Clip(it.names), name)
	}
	it.Object = o
	return it
}

// An id tells objects apart within a build.
type id struct{ group, kind, namespace, name string }

func idOf(o *manifest.Object) id {
	if karpenter.IsAnyProvider(o) {
		return id{group: o.Group(), kind: o.Kind(), name: o.Name()}
	}
	return id{o.Group(), o.Kind(), o.Namespace(), o.Name()}
}

// A state is what a build holds at one step, in the old API.
type state struct {
	items []item
	// present holds the objects that the migrated build has at this step. The engine can make more,
	// such as an EC2NodeClass that a patch has split, and those are added when the layer is verified.
	present map[id]bool
	// follows says that a name reference makes NodePools follow their EC2NodeClass to a new name.
	follows bool
}

func (s *state) include(below *state) {
	s.items, s.follows = append(s.items, below.items...), s.follows || below.follows
	maps.Copy(s.present, below.present)
}

func relevantObjects(items []item) []*manifest.Object {
	var objects []*manifest.Object
	for _, it := range items {
		if it.relevant {
			objects = append(objects, it.Object)
		}
	}
	return objects
}

// follow returns the state at the end of a layer's build.
func (t *Translation) follow(l *Layer) *state {
	if t.states[l] == nil {
		s := &state{present: map[id]bool{}}
		t.accumulate(l, s)
		converted, _ := t.convert(relevantObjects(s.items))
		t.converts = t.converts || !slices.Equal(converted, relevantObjects(s.items))
		clear(s.present)
		for _, o := range converted {
			s.present[idOf(o)] = true
		}
		t.states[l] = s
	}
	return t.states[l]
}

// accumulate takes the steps of a layer or component in kustomize's order.
func (t *Translation) accumulate(l *Layer, s *state) {
	var own []*manifest.Object
	for _, r := range l.resources {
		if r.layer != nil {
			s.include(t.follow(r.layer))
		} else {
			own = append(own, r.file.objects()...)
		}
	}
	t.addResources(l, s, own)
	s.follows = t.translateReferences(l) || s.follows
	for _, component := range l.components {
		t.accumulate(component, s)
	}
	for _, p := range l.patches {
		if p.field != jsonPatches {
			t.recordEffects(p, s)
		}
	}
	s.rename(l.draft.Root.Get("namePrefix").Text(), l.draft.Root.Get("nameSuffix").Text())
	s.label(l.draft.Root)
	for _, p := range l.patches {
		if p.field == jsonPatches {
			t.recordEffects(p, s)
		}
	}
	t.translateReplacements(l, s)
}

// addResources converts a layer's own files together with what the layer includes, and not with
// what includes it, so that a base does not depend on its overlays.
func (t *Translation) addResources(l *Layer, s *state, own []*manifest.Object) {
	input := relevantObjects(s.items)
	var sources []*manifest.Object
	for _, o := range own {
		if !o.Root.Is(manifest.Map) {
			continue
		}
		it := item{Object: o, relevant: isRelevant(o)}
		s.items = append(s.items, it.with(o.Root.Bare()))
		if it.relevant {
			sources = append(sources, o)
		} else {
			s.present[idOf(o)] = true
		}
	}
	if len(sources) == 0 {
		return
	}
	converted := t.convertAmong(l, append(input, sources...))
	for _, o := range converted {
		if o.Edited() && !l.lists(o.File) {
			t.unwritten = append(t.unwritten, o)
		}
	}
	made := bySource(converted)
	for _, source := range sources {
		if _, done := t.edits.successors[source]; !done {
			t.Replace(source, made[source])
			t.converts = t.converts || !slices.Equal(made[source], []*manifest.Object{source})
		}
		for _, o := range t.edits.successors[source] {
			s.present[idOf(o)] = true
		}
	}
}

// convertAmong turns to the rest of the build where a layer is not enough, as when one holds the
// NodePools and another their EC2NodeClasses.
func (t *Translation) convertAmong(l *Layer, input []*manifest.Object) []*manifest.Object {
	converted, problems := t.convert(input)
	if problems == 0 {
		return converted
	}
	root := t.Roots[slices.IndexFunc(t.Roots, func(root *Layer) bool { return root.reach[l.Path] })]
	outside := slices.DeleteFunc(t.graph.objects(slices.Sorted(maps.Keys(root.reach))), func(o *manifest.Object) bool {
		return l.reach[o.File] || slices.ContainsFunc(input, func(other *manifest.Object) bool { return idOf(o) == idOf(other) })
	})
	if wider, fewer := t.convert(slices.Concat(input, outside)); fewer < problems {
		return wider
	}
	return converted
}

func bySource(objects []*manifest.Object) map[*manifest.Object][]*manifest.Object {
	made := map[*manifest.Object][]*manifest.Object{}
	for _, o := range objects {
		made[o.Source()] = append(made[o.Source()], o)
	}
	return made
}

func (s *state) rename(prefix, suffix string) {
	if prefix+suffix == "" {
		return
	}
	present := map[id]bool{}
	for old := range s.present {
		old.name = prefix + old.name + suffix
		present[old] = true
	}
	classes := map[string]bool{}
	for _, it := range s.items {
		classes[it.Name()] = classes[it.Name()] || karpenter.CurrentKind(it.Object) == karpenter.EC2NodeClass
	}
	s.present = present
	s.edit(func(o *manifest.Object) {
		o.Root.Ensure("metadata").Set("name", manifest.NewString(prefix+o.Name()+suffix))
		if name := karpenter.NodeClassName(o); name != nil && s.follows && classes[name.Value] {
			name.SetText(prefix + name.Value + suffix)
		}
	})
}

// label adds a layer's labels and annotations, by which a later target may select.
func (s *state) label(kustomization *manifest.Node) {
	labels := slices.Clone(kustomization.Get("commonLabels").Entries())
	for _, entry := range kustomization.Get("labels").Items() {
		labels = append(labels, entry.Get("pairs").Entries()...)
	}
	annotations := kustomization.Get("commonAnnotations").Entries()
	if len(labels)+len(annotations) == 0 {
		return
	}
	s.edit(func(o *manifest.Object) {
		for _, entry := range labels {
			o.Root.Ensure("metadata.labels").Set(entry.Key, entry.Bare())
		}
		for _, entry := range annotations {
			o.Annotate(entry.Key, entry.Value)
		}
	})
}

func (s *state) edit(change func(*manifest.Object)) {
	for i, it := range s.items {
		o := it.Edit()
		change(o)
		s.items[i] = it.with(o.Root)
	}
}
