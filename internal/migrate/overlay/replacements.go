package overlay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// translateReplacements points each replacement at where its fields have moved.
func (t *Translation) translateReplacements(l *Layer, s *state) {
	if t.translateRules(l.draft.Root.Get("replacements").Items(), s) {
		t.edits.touch(l)
	}
	for _, f := range l.replacements {
		for _, o := range f.objects() {
			if o.Root == nil || t.edits.successors[o] != nil {
				continue
			}
			draft := o.Edit()
			if t.translateRules(append(slices.Clone(draft.Root.Items()), draft.Root), s) {
				t.edits.replace(f, o, draft)
			}
		}
	}
}

func (t *Translation) translateRules(rules []*manifest.Node, s *state) bool {
	changed := false
	for _, rule := range rules {
		if t.translatedRules[rule] {
			continue
		}
		old := rule.Clone()
		t.translateSource(rule.Get("source"), s)
		if targets := rule.Get("targets"); targets.Is(manifest.List) {
			var all []*manifest.Node
			for _, target := range targets.Children {
				all = append(all, t.translateTarget(target, s)...)
			}
			targets.Children = all
		}
		if !rule.Equal(old) {
			restoreComments(old, rule)
			changed = true
			t.translatedRules[rule] = true
			t.Translated = append(t.Translated, rule.Position)
		}
	}
	return changed
}

func (t *Translation) translateSource(source *manifest.Node, s *state) {
	if !source.Is(manifest.Map) {
		return
	}
	path := source.Get("fieldPath")
	places, _ := t.places(source, path, s)
	if len(places) == 0 {
		return
	}
	// On 0.32 the last is in the new object, which outlives the alpha one.
	last := places[len(places)-1]
	retype(source, last.object)
	if path != nil {
		path.SetText(last.path)
	}
}

// translateTarget returns one target for each kind of object that now holds one of the fields.
func (t *Translation) translateTarget(old *manifest.Node, s *state) []*manifest.Node {
	selector := old.Get("select")
	var targets []*manifest.Node
	moved := false
	for _, path := range old.Get("fieldPaths").Items() {
		places, selects := t.places(selector, path, s)
		moved = moved || selects && len(places) == 0
		for n, p := range places {
			moved = moved || p.path != path.Value || !(item{Object: p.object, names: p.names}).matches(selector)
			i := slices.IndexFunc(targets, func(target *manifest.Node) bool { return target.At("select.kind").Text() == p.object.Kind() })
			if i < 0 {
				i, targets = len(targets), append(targets, p.target(old, len(targets) == 0))
			}
			field := path.Bare()
			if n == 0 {
				field = path.Clone()
			}
			field.SetText(p.path)
			if paths := targets[i].Get("fieldPaths"); !slices.ContainsFunc(paths.Children, field.Equal) {
				paths.Append(field)
			}
		}
	}
	if !moved {
		return []*manifest.Node{old}
	}
	return targets
}

// A place is a field of a migrated object.
type place struct {
	object *manifest.Object
	names  []string
	path   string
	// derived says that the object is not the selected one's own successor.
	derived bool
}

func (p place) target(old *manifest.Node, first bool) *manifest.Node {
	target := old.Clone()
	if !first {
		target = old.Bare()
	}
	target.Get("fieldPaths").Children = nil
	retype(target.Get("select"), p.object)
	if p.derived && target.At("select.name") != nil {
		target.At("select.name").SetText(p.object.Name())
	}
	for _, rejected := range target.Get("reject").Items() {
		if kustomize.NamesKarpenterKind(rejected.Get("kind").Text()) {
			retype(rejected, p.object)
		}
	}
	return target
}

// places finds where the engine puts a field of the selected objects, by marking it with a position
// that nothing else has. A field that a rule reads, such as a TTL, cannot be followed.
func (t *Translation) places(selector, path *manifest.Node, s *state) (places []place, selects bool) {
	if !selector.Exists() || !slices.ContainsFunc(s.items,
		func(it item) bool { return karpenter.IsAnyProvider(it.Object) && it.matches(selector) }) {
		return nil, false
	}
	keys := utils.SmarterPathSplitter(path.Text(), ".")
	if path == nil {
		keys = []string{"metadata", "name"}
	}
	// What follows a list's item or a wildcard is found by kustomize, wherever the list is.
	plain := slices.IndexFunc(append(slices.Clone(keys), "*"), func(key string) bool {
		_, err := strconv.Atoi(key)
		return err == nil || key == "*" || strings.HasPrefix(key, "[")
	})
	for i, it := range s.items {
		if !it.matches(selector) {
			continue
		}
		found, stays := t.trace(s.items, i, keys[:plain], keys[plain:])
		if len(found) == 0 && stays {
			t.Findings.Add(finding.PatchUntranslatable.New(
				fmt.Sprintf("A replacement uses %s of %s. The conversion changes or removes that value, so the replacement cannot be translated.",
					strings.Join(keys, "."), it.Resource()),
				"Set the field with a patch, or take the replacement out and write it for the new field afterwards.").At(selector.Position))
		}
		places = append(places, found...)
	}
	return places, true
}

// trace also reports whether anything is left of the object, which a written successor can replace.
func (t *Translation) trace(items []item, index int, keys, rest []string) (places []place, stays bool) {
	mark := finding.Position{File: "\x00"}
	probe := items[index].with(items[index].Root.Clone())
	probe.relevant = true
	field := probe.Root
	for _, key := range keys {
		if field.Get(key) == nil {
			field.Kind = manifest.Map
			field.Set(key, manifest.NewString("replaced"))
		}
		field = field.Get(key)
	}
	field.Position = mark
	converted, _ := t.convert(relevantObjects(slices.Replace(slices.Clone(items), index, index+1, probe)))
	for _, o := range converted {
		stays = stays || o.Source() == probe.Object
		for path, n := range o.Root.Walk() {
			if n.Position == mark && (n.Equal(field) || len(rest) > 0 && n.Kind == field.Kind) {
				derived := karpenter.CurrentKind(o) != karpenter.CurrentKind(probe.Object)
				places = append(places, place{object: o, names: probe.names, path: joinFieldPath(slices.Concat(path, rest)), derived: derived})
			}
		}
	}
	return places, stays
}

func joinFieldPath(keys []string) string {
	for i, key := range keys {
		if strings.Contains(key, ".") && !strings.HasPrefix(key, "[") {
			keys[i] = "[" + key + "]"
		}
	}
	return strings.Join(keys, ".")
}
