package overlay

import (
	"cmp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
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
	// unwritten are the converted objects that belong to no file of the layer that made them, and
	// moved the fields that were taken from them for their comments.
	unwritten []*manifest.Object
	moved     []*manifest.Node
	// converts says that the engine changes some file or some build.
	converts bool
	// translatedRules holds the replacements that have been translated.
	translatedRules map[*manifest.Node]bool
}

// Translate migrates the group's files in memory.
func (g *Group) Translate(engine Engine) *Translation {
	t := &Translation{
		Group: g, Engine: engine, edits: newEdits(), states: map[*Layer]*state{},
		effects: map[use][]effect{}, translatedRules: map[*manifest.Node]bool{},
	}
	for _, root := range g.Roots {
		t.follow(root)
	}
	for _, l := range g.layers() {
		for _, p := range l.patches {
			t.translatePatch(p)
		}
	}
	t.unlistEmptied()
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
		effects, recorded := t.effects[u]
		switch {
		case !recorded:
			rewrites[document] = []rewrite{{p.target(), t.translateFragment(u)}}
		case !t.converts:
			// A patch may pass through a state that the engine would change. That alone is no reason to touch it.
			rewrites[document] = []rewrite{asIs}
		default:
			rewrites[document] = u.translate(effects)
			t.reportNarrowing(p, rewrites[document])
			if len(rewrites[document]) == 0 && slices.ContainsFunc(effects, effect.isOwn) {
				p.entry.AddComments(document.Root.Comments()...)
			}
		}
		if slices.Equal(rewrites[document], []rewrite{asIs}) {
			continue
		}
		// A render converts a workload's patch by itself, if that has a file of its own.
		changed = true
		if recorded || p.inline != nil {
			t.Translated = append(t.Translated, document.Position)
		}
	}
	if !changed {
		return
	}
	if err := t.edits.rewritePatch(p, rewrites); err != nil {
		t.Findings.Add(finding.PatchUntranslatable.New("The new patch cannot be written: "+err.Error()+".",
			"Migrate it by hand.").At(p.entry.Position))
	}
}

// reportNarrowing tells of a patch for all objects of a kind that has become one for each.
func (t *Translation) reportNarrowing(p *patch, rewrites []rewrite) {
	if p.target() != nil && p.target().Get("name") == nil &&
		slices.ContainsFunc(rewrites, func(r rewrite) bool { return r.target.Get("name") != nil }) {
		t.Findings.Add(finding.PatchNarrowed.New("No single patch fits all the converted objects that this target selects, so each is now "+
			"patched by name.",
			"When you add an object that the old target would have selected, add a patch for it.").At(p.target().Position))
	}
}

// translateFragment deals with a patch that selects none of Karpenter's objects. The rules for
// workloads need no more than the patch itself.
func (t *Translation) translateFragment(u use) *manifest.Node {
	outdated := t.checkDetached(u)
	t.Findings.Add(outdated...)
	if kind := cmp.Or(u.patch.target(), u.document.Root).Get("kind"); len(outdated) == 0 && t.Engine.isRemoved(kind.Text(), u.document) {
		t.Findings.Add(finding.PatchUnused.New("The patch is for a "+kind.Value+", and selects none in these files, so it is not translated.",
			"Delete it if it is left over. Otherwise migrate it together with the object that it is for.").At(kind.Position).About(kind.Value))
	}
	if !u.document.Root.Is(manifest.Map) || karpenter.IsAnyProvider(u.document) || !isRelevant(u.document) {
		return u.document.Root
	}
	fragment := manifest.New(u.document.Root)
	fragment.Position, fragment.Fragment = u.document.Position, true
	converted, _ := t.convert([]*manifest.Object{fragment})
	return converted[0].Root
}
