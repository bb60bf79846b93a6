package overlay

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// translate returns the patches that have the given effects. The old one is among them if it is
// still right for the objects that it selects, as it is for an alpha object that stays on 0.32.
func (u use) translate(effects []effect) []rewrite {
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
	rewrites = append(rewrites, u.cover(effects, stays)...)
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

// cover gives each kind one patch with the old one's reach, if a single body suits all that it
// would select. Otherwise each object gets its own.
func (u use) cover(effects []effect, oldStays bool) []rewrite {
	bodies := map[*manifest.Object]*manifest.Node{}
	var needy []effect
	for _, e := range effects {
		if !e.changes() && !IsKarpenter(e.before.Object) && e.origin == nil {
			continue
		}
		// A patch that comes to nothing is kept for its comments.
		body := u.body(e)
		if e.changes() || !saysNothing(body) || e.origin != nil && !oldStays && body.Is(manifest.Map) && len(body.Comments()) > 0 {
			bodies[e.before.Object], needy = body, append(needy, e)
		}
	}
	// What the old patch selected comes first, and so stays in its place.
	isOwn := func(e effect) bool { return e.origin != nil }
	needy = slices.Concat(where(needy, isOwn), slices.DeleteFunc(needy, isOwn))
	var rewrites []rewrite
	for _, group := range groupBy(needy, func(e effect) string { return e.before.Kind() }) {
		if target := u.retarget(group[0].before); target != nil {
			reached := where(effects, func(e effect) bool { return e.before.matches(target) })
			body := u.suitable(bodies, group, reached)
			if body != nil && !slices.ContainsFunc(group, func(e effect) bool { return !e.before.matches(target) }) {
				rewrites = append(rewrites, rewrite{target, body})
				continue
			}
		}
		for _, same := range groupBy(group, func(e effect) string { return u.nameFor(e) }) {
			// Where builds disagree about one object, the proof adds what each of them lacks.
			body := u.suitable(bodies, same, same)
			if body == nil {
				body = bodies[same[0].before.Object]
			}
			rewrites = append(rewrites, rewrite{u.targetOnly(same[0].before), body})
		}
	}
	return rewrites
}

// suitable returns the first of the candidates' bodies that has all the effects.
func (u use) suitable(bodies map[*manifest.Object]*manifest.Node, candidates, effects []effect) *manifest.Node {
	for _, e := range candidates {
		if body := bodies[e.before.Object]; u.achieves(body, effects) {
			return body
		}
	}
	return nil
}

func where(effects []effect, holds func(effect) bool) []effect {
	return slices.DeleteFunc(slices.Clone(effects), func(e effect) bool { return !holds(e) })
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

// nameFor is the name by which a new patch finds its object.
func (u use) nameFor(e effect) string {
	if u.patch.target() == nil && e.origin != nil {
		return u.document.Name()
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
func (u use) targetOnly(it item) *manifest.Node {
	target := u.retarget(it).Clone()
	if target != nil {
		if target.Set("name", manifest.NewString(it.Name())); !it.matches(target) {
			keepOnly(target, "group", "version", "kind", "name")
		}
	}
	return target
}
