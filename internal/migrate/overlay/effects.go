package overlay

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An effect is what the migrated patch has to do to one migrated object, in one build.
type effect struct {
	before item
	// after is nil for an object that is deleted.
	after *manifest.Node
	// origin is the selected object that this one stands for. It is nil for any other, such as the
	// EC2NodeClass to which a selected NodePool's kubelet has moved.
	origin *manifest.Object
	// build counts the builds in which the patch was recorded before this one.
	build int
}

func (e effect) isOwn() bool {
	return e.origin != nil
}

func (e effect) changes() bool {
	return !e.before.Root.Equal(e.after)
}

func builds(effects []effect) int {
	if len(effects) == 0 {
		return 0
	}
	return effects[len(effects)-1].build + 1
}

// A use is one document of a patch, as one kustomization applies it.
type use struct {
	patch    *patch
	document *manifest.Object
}

// recordEffects applies a patch, and records what it does in terms of the new API. A component's patch
// is recorded in every build that includes it.
func (t *Translation) recordEffects(p *patch, s *state) {
	if p.unreadable() {
		t.refuse(p, s, "cannot be read", "Check that its file exists and holds YAML or JSON.")
	}
	for _, document := range p.documents() {
		u := use{p, document}
		before, after := slices.Clone(s.items), slices.Clone(s.items)
		selected, ok := u.apply(before, after)
		switch {
		case !ok:
			t.refuse(p, s, "does not apply to it", "Fix the patch, so that kustomize builds it.")
			continue
		case len(selected) > 0 && (document.Root.Is(manifest.List) || slices.ContainsFunc(selected, karpenter.IsAnyProvider)):
			effects, earlier := t.effectsWithin(u, s, before, after, selected), builds(t.effects[u])
			for i := range effects {
				effects[i].build = earlier
			}
			t.effects[u] = append(t.effects[u], effects...)
		}
		s.items = s.items[:0]
		for i, it := range after {
			if it.Object != nil && it.Object != before[i].Object {
				it = it.with(it.Root.Bare())
			}
			if it.Object != nil {
				s.items = append(s.items, it)
			}
		}
	}
}

// apply patches the items in after, and returns the relevant objects that were selected.
func (u use) apply(before, after []item) (selected []*manifest.Object, ok bool) {
	mentions := isRelevant(u.document)
	for i, it := range before {
		if !u.patch.selects(u.document, it) {
			continue
		}
		root, applies := u.patch.apply(u.document.Root, it.Root)
		// Only the lists of Karpenter's objects are followed exactly.
		if !applies && karpenter.IsAnyProvider(it.Object) {
			return nil, false
		}
		if !applies {
			continue
		}
		before[i].relevant = it.relevant || mentions
		after[i] = item{}
		if root != nil {
			after[i] = before[i].with(root)
		}
		if before[i].relevant {
			selected = append(selected, it.Object)
		}
	}
	return selected, true
}

// effectsWithin finds a patch's effects on the items that can matter to it.
func (t *Translation) effectsWithin(u use, s *state, before, after []item, selected []*manifest.Object) []effect {
	targeted, joined := u.scopes(before, after)
	fewer := joined.withoutEquivalents(before, targeted)
	effects := t.effectsOf(s, fewer.of(before), fewer.of(after), selected)
	// What happens to one NodePool happens to the equivalent ones, and each needs a patch of its own.
	spreads := func(e effect) bool { return !e.isOwn() && karpenter.IsNodePool(e.before.Object) && e.changes() }
	if !slices.Equal(fewer, joined) && slices.ContainsFunc(effects, spreads) {
		effects = t.effectsOf(s, joined.of(before), joined.of(after), selected)
	}
	for _, e := range effects {
		if e.before.relevant {
			delete(s.present, idOf(e.before.Object))
		}
	}
	for _, e := range effects {
		if e.before.relevant && e.after != nil {
			s.present[idOf(manifest.New(e.after))] = true
		}
	}
	return effects
}

// effectsOf converts the objects before and after a patch, and pairs the results.
func (t *Translation) effectsOf(s *state, before, after []item, selected []*manifest.Object) []effect {
	old, _ := t.convert(relevantObjects(before))
	patched, _ := t.convert(relevantObjects(after))
	olds, news := bySource(old), bySource(patched)
	var effects []effect
	for i, it := range before {
		if !it.relevant {
			effects = append(effects, effect{before: it, after: it.Root})
		}
		for _, o := range olds[it.Object] {
			if !s.present[idOf(o)] {
				continue
			}
			e := effect{before: it.successor(o)}
			if slices.Contains(selected, it.Object) && karpenter.CurrentKind(o) == karpenter.CurrentKind(it.Object) && o.Name() == it.Name() {
				e.origin = it.Object
			}
			if match := counterpart(o, it, after[i], news[after[i].Object]); match != nil {
				e.after = match.Root
			}
			effects = append(effects, e)
		}
	}
	return effects
}

// successor returns an object that was made from the item, with the names that it has had.
func (it item) successor(o *manifest.Object) item {
	next := item{Object: o, relevant: true}
	for _, name := range it.names {
		next.names = append(next.names, strings.Replace(o.Name(), it.Name(), name, 1))
	}
	return next
}

// counterpart finds an object among those made from its source once that is patched, and perhaps renamed.
func counterpart(o *manifest.Object, source, patched item, candidates []*manifest.Object) *manifest.Object {
	for _, candidate := range candidates {
		if candidate.Kind() == o.Kind() && candidate.Name() == strings.Replace(o.Name(), source.Name(), patched.Name(), 1) {
			return candidate
		}
	}
	return nil
}

// refuse reports a patch whose effect is not known, if what it selects is converted.
func (t *Translation) refuse(p *patch, s *state, fault, fix string) {
	converted, _ := t.convert(relevantObjects(s.items))
	made := bySource(converted)
	for _, it := range s.items {
		if karpenter.IsAnyProvider(it.Object) && p.target() != nil && it.matches(p.target()) &&
			slices.ContainsFunc(made[it.Object], (*manifest.Object).Edited) {
			t.Findings.Add(finding.PatchUntranslatable.New("The patch selects "+it.Resource().String()+", and "+fault+".", fix).At(p.entry.Position))
		}
	}
}
