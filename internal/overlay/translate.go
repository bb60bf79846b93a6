package overlay

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Translation is the migrated form of a group's files.
type Translation struct {
	*Group
	Engine Engine
	// Findings are about patches and overlays. What is wrong with an object shows in a render of
	// Built, since a base may be incomplete until an overlay has patched it.
	Findings finding.List
	// Translated holds the place of each patch, target or replacement that had to change.
	Translated []finding.Position

	edits   *edits
	states  map[*Layer]*state
	effects map[use][]effect
	// settled holds the replacements that have been translated.
	settled map[*manifest.Node]bool
}

// Translate migrates the group's files in memory.
func (g *Group) Translate(engine Engine) *Translation {
	t := &Translation{
		Group: g, Engine: engine, edits: newEdits(), states: map[*Layer]*state{},
		effects: map[use][]effect{}, settled: map[*manifest.Node]bool{},
	}
	for _, root := range g.Roots {
		t.follow(root)
	}
	for _, l := range g.layers() {
		for _, p := range l.patches {
			t.translatePatch(p)
		}
	}
	t.tidy()
	return t
}

// A rewrite is one patch that stands for the old one, or for a part of it.
type rewrite struct {
	// target is nil for a merge patch that names its object.
	target, body *manifest.Node
}

func (t *Translation) translatePatch(p *patch) {
	rewrites, changed := map[*manifest.Object][]rewrite{}, false
	for _, document := range p.documents() {
		u := use{p, document}
		asIs := rewrite{p.target(), document.Root}
		effects, observed := t.effects[u]
		if observed {
			rewrites[document] = u.translate(effects)
		} else {
			rewrites[document] = []rewrite{{p.target(), t.translateFragment(u)}}
		}
		if slices.Equal(rewrites[document], []rewrite{asIs}) {
			continue
		}
		// A render converts a workload's patch by itself, if that has a file of its own.
		if changed = true; observed || p.inline != nil {
			t.Translated = append(t.Translated, document.Position)
		}
	}
	if !changed {
		return
	}
	if err := t.edits.rewritePatch(p, rewrites); err != nil {
		t.Findings.Add(finding.PatchUntranslatable.New("The new patch cannot be written: "+err.Error()+".", "Migrate it by hand.").At(p.entry.Position))
	}
}

// translateFragment deals with a patch that selects none of Karpenter's objects. The rules for
// workloads need no more than the patch itself.
func (t *Translation) translateFragment(u use) *manifest.Node {
	if kind := u.kind(); t.Engine.retires(kind, u.document) {
		t.Findings.Add(finding.PatchUnused.New("The patch is for a "+kind+", and selects none in these files, so it is not translated.",
			"Delete it if it is left over. Otherwise migrate it together with the object that it is for.").At(u.document.Position))
	}
	if !u.document.Root.Is(manifest.Map) || IsKarpenter(u.document) || !isRelevant(u.document) {
		return u.document.Root
	}
	fragment := manifest.New(u.document.Root)
	fragment.Position, fragment.Fragment = u.document.Position, true
	converted, _ := t.convert([]*manifest.Object{fragment})
	return converted[0].Root
}

func (u use) kind() string {
	if target := u.patch.target(); target != nil {
		return target.Get("kind").Text()
	}
	return u.document.Kind()
}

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
	var rewrites []rewrite
	for _, group := range groupBy(needy, func(e effect) string { return e.before.Kind() }) {
		if target := u.retarget(group[0].before); target != nil {
			reached := slices.DeleteFunc(slices.Clone(effects), func(e effect) bool { return !e.before.matches(target) })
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
		keepOnly(target, "group", "version", "kind", "name")
		target.Set("name", manifest.NewString(it.Name()))
	}
	return target
}

// body returns the patch that has one effect, in the form of the old one.
func (u use) body(e effect) *manifest.Node {
	old := u.document.Root
	own := authorshipOf(old)
	if old.Is(manifest.List) && e.after != nil {
		d := jsonDiff{own: own, unused: slices.Clone(old.Children)}
		d.value(nil, e.before.Root, e.after)
		body := old.Clone()
		body.Children = slices.Concat(u.guards(e), d.operations)
		return body
	}
	body := mergeDiff(e.before.Root, e.after, own)
	if e.origin == nil || old.Is(manifest.List) {
		body.Drop("metadata.namespace")
		if namespace := e.before.Root.At("metadata.namespace"); namespace != nil {
			body.Put("metadata.namespace", namespace.Bare())
		}
		return body
	}
	// The author's way of naming the object stays, but for a namespace that the conversion drops.
	for _, field := range []string{"metadata.name", "metadata.namespace"} {
		if n := old.At(field); n != nil && !n.Equal(body.At(field)) && (e.before.Root.At(field) != nil || e.origin.Root.At(field) == nil) {
			body.Put(field, n.Bare())
		}
	}
	return body
}

// guards carries the old patch's test operations over to where the engine has moved their values.
func (u use) guards(e effect) []*manifest.Node {
	d := jsonDiff{unused: slices.Clone(u.document.Root.Children)}
	for _, operation := range u.document.Root.Children {
		if operation.Get("op").Text() != "test" || e.origin == nil {
			continue
		}
		tested := e.origin.Root.Get(splitPointer(operation.Get("path").Text())...)
		for path, n := range e.before.Root.Walk() {
			if tested != nil && len(path) > 0 && n.Position == tested.Position && n.Equal(tested) {
				d.emit("test", path, n)
				break
			}
		}
	}
	return d.operations
}
