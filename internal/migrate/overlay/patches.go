package overlay

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// translate returns the patches that have the given effects. The old one is among them if it is
// still right for the objects that it selects, as it is for an alpha object that stays on 0.32.
func (u use) translate(effects []effect) []rewrite {
	shared := builds(effects)
	var selected, others []effect
	for _, e := range effects {
		if u.patch.selects(u.document, e.before) {
			selected = append(selected, e)
		} else {
			others = append(others, e)
		}
	}
	stays := len(selected) > 0 && u.achieves(u.document.Root, selected) && !slices.ContainsFunc(selected, u.isOutdated)
	var rewrites []rewrite
	if stays {
		rewrites, effects = []rewrite{{u.patch.target(), u.document.Root}}, others
	}
	rewrites = append(rewrites, u.patchesFor(effects, stays, shared)...)
	if !stays {
		var bodies []*manifest.Node
		for _, r := range rewrites {
			bodies = append(bodies, r.body)
		}
		restoreComments(u.document.Root, bodies...)
	}
	return rewrites
}

// isOutdated finds an old apiVersion on a patch with a target, which kustomize overlooks.
func (u use) isOutdated(e effect) bool {
	return e.origin != nil && u.document.APIVersion() == e.origin.APIVersion() && e.origin.APIVersion() != e.before.APIVersion()
}

func (u use) achieves(body *manifest.Node, effects []effect) bool {
	return !slices.ContainsFunc(effects, func(e effect) bool {
		patched, ok := u.patch.apply(body, e.before.Root)
		return !ok || !patched.Equal(e.after)
	})
}

// patchesFor gives each kind one patch with the old one's reach, if a single body suits all that it
// would select. Otherwise each object gets its own. The patch is part of a number of builds.
func (u use) patchesFor(effects []effect, oldStays bool, builds int) []rewrite {
	d := drafts{use: u, builds: builds, effects: effects, bodies: map[*manifest.Object]*manifest.Node{}}
	var own, others []effect
	for _, e := range effects {
		if !e.changes() && !karpenter.IsAnyProvider(e.before.Object) && !e.isOwn() {
			continue
		}
		body := u.body(e, d.nameFor(e))
		d.bodies[e.before.Object] = body
		// A patch that comes to nothing is kept for its comments.
		needed := e.changes() || !isEmptyPatch(body)
		if e.isOwn() && (needed || !oldStays && body.Is(manifest.Map) && len(body.Comments()) > 0) {
			own = append(own, e)
		} else if needed {
			others = append(others, e)
		}
	}
	var rewrites []rewrite
	// What the old patch selected comes first, and so stays in its place.
	for _, kind := range groupBy(append(own, others...), func(e effect) string { return e.before.Kind() }) {
		if r, ok := d.forKind(kind); ok {
			rewrites = append(rewrites, r)
			continue
		}
		for _, same := range groupBy(kind, d.nameFor) {
			if r, ok := d.forObject(same); ok {
				rewrites = append(rewrites, r)
			}
		}
	}
	return rewrites
}

// drafts are the bodies that would each have one of a patch's effects.
type drafts struct {
	use
	builds  int
	effects []effect
	bodies  map[*manifest.Object]*manifest.Node
}

func (d drafts) forKind(wanted []effect) (rewrite, bool) {
	target := d.retarget(wanted[0].before)
	if target == nil || slices.ContainsFunc(wanted, func(e effect) bool { return !e.before.matches(target) }) {
		return rewrite{}, false
	}
	body := d.suitable(wanted, where(d.effects, func(e effect) bool { return e.before.matches(target) }))
	return rewrite{target, body}, body != nil
}

// forObject patches one object. Where builds disagree about it, the patch only has to apply in all
// of them: verification adds what each then lacks.
func (d drafts) forObject(wanted []effect) (rewrite, bool) {
	first := wanted[0]
	name := d.nameFor(first)
	reached := where(d.effects, func(e effect) bool { return e.before.Kind() == first.before.Kind() && e.before.hadName(name) })
	target := d.targetOnly(first.before, name)
	if target == nil && len(reached) < d.builds {
		return rewrite{}, false
	}
	if body := d.suitable(wanted, reached); body != nil {
		return rewrite{target, body}, true
	}
	body := d.bodies[first.before.Object]
	if d.patch.field == anyPatches && !d.appliesToAll(body, reached) {
		body = mergeDiff(first.before.Root, first.after, authorshipOf(d.document.Root))
	}
	return rewrite{target, body}, true
}

func (d drafts) appliesToAll(body *manifest.Node, effects []effect) bool {
	for _, e := range effects {
		if _, ok := d.patch.apply(body, e.before.Root); !ok {
			return false
		}
	}
	return true
}

// suitable returns the first of the candidates' bodies that has all the effects.
func (d drafts) suitable(candidates, effects []effect) *manifest.Node {
	for _, e := range candidates {
		if body := d.bodies[e.before.Object]; d.achieves(body, effects) {
			return body
		}
	}
	return nil
}

func where(effects []effect, holds func(effect) bool) []effect {
	var kept []effect
	for _, e := range effects {
		if holds(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func groupBy(effects []effect, key func(effect) string) [][]effect {
	var groups [][]effect
	index := map[string]int{}
	for _, e := range effects {
		if _, seen := index[key(e)]; !seen {
			index[key(e)], groups = len(groups), append(groups, nil)
		}
		groups[index[key(e)]] = append(groups[index[key(e)]], e)
	}
	return groups
}

// nameFor is the name by which a new patch finds its object. Builds that share the patch may have
// different prefixes.
func (d drafts) nameFor(e effect) string {
	switch {
	case d.patch.target() == nil && e.isOwn():
		return d.document.Name()
	case d.builds > 1 && len(e.before.names) > 0:
		return e.before.names[0]
	}
	return e.before.Name()
}

// retarget returns the old target, made to select objects of another kind.
func (u use) retarget(it item) *manifest.Node {
	target := u.patch.target().Clone()
	if target == nil {
		return nil
	}
	retype(target, it.Object)
	if target.Equal(u.patch.target()) {
		return u.patch.target()
	}
	return target
}

// retype makes a selector name an object's kind, and its group and version if it has those.
func retype(selector *manifest.Node, o *manifest.Object) {
	if selector.Get("kind") == nil {
		selector.SetAt(0, "kind", manifest.NewString(""))
	}
	for key, value := range map[string]string{"group": o.Group(), "version": o.Version(), "kind": o.Kind()} {
		if n := selector.Get(key); n != nil && n.Value != value {
			n.SetText(value)
		}
	}
}

// targetOnly returns a target that selects one object, if the patch is one that has a target.
func (u use) targetOnly(it item, name string) *manifest.Node {
	target := u.retarget(it).Clone()
	if target != nil {
		target.Set("name", manifest.NewString(name))
		if !it.matches(target) {
			keepOnly(target, "group", "version", "kind", "name")
		}
	}
	return target
}
