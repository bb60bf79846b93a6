package workload

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A term is one alternative of a required affinity, a preference, or a storage class's topology.
// Its expressions must all hold.
type term struct{ *manifest.Node }

func (t term) expressions() *manifest.Node {
	return cmp.Or(t.Get("matchExpressions"), t.Get("preference", "matchExpressions"), t.Get("matchLabelExpressions"))
}

// on returns the expressions about a label.
func (t term) on(key string) []*manifest.Node {
	var found []*manifest.Node
	for _, e := range t.expressions().Items() {
		if e.Get("key").Text() == key {
			found = append(found, e)
		}
	}
	return found
}

// requires reports whether only a node with the label can match.
func (t term) requires(key string) bool {
	return slices.ContainsFunc(t.on(key), isPositive)
}

func isPositive(expression *manifest.Node) bool {
	operator := expression.Get("operator").Text()
	return operator != "NotIn" && operator != "DoesNotExist"
}

// alphaOnly reports whether the term asks for a Provisioner's node and refuses a NodePool's.
func (t term) alphaOnly() bool {
	return t.requires(oldOwner) && slices.ContainsFunc(t.on(newOwner), func(e *manifest.Node) bool {
		return e.Get("operator").Text() == "DoesNotExist"
	})
}

// rename puts the new label in place of the old, and drops what that makes redundant.
func (t term) rename() term {
	// An old exclusion beside a demand for a NodePool only kept the pod off the other kind of node.
	usesOnlyNew := t.requires(newOwner) && !t.requires(oldOwner)
	for _, e := range t.on(oldOwner) {
		e.Get("key").SetText(newOwner)
		if usesOnlyNew || slices.ContainsFunc(t.on(newOwner), func(other *manifest.Node) bool { return other != e && other.Equal(e) }) {
			t.expressions().RemoveFunc(func(n *manifest.Node) bool { return n == e })
		}
	}
	return t
}

// sameAs reports whether another term says the same, in whatever order.
func (t term) sameAs(other *manifest.Node) bool {
	within := func(a, b term) bool {
		for _, e := range a.expressions().Items() {
			if !slices.ContainsFunc(b.expressions().Items(), e.Equal) {
				return false
			}
		}
		return true
	}
	return other != t.Node && within(t, term{other}) && within(term{other}, t) && t.Get("weight").Equal(other.Get("weight")) &&
		t.Get("matchFields").Equal(other.Get("matchFields")) && t.At("preference.matchFields").Equal(other.At("preference.matchFields"))
}

// missingTwin returns the term for a NodePool's nodes that must stand beside this one on 0.32, if
// the list lacks it.
func (t term) missingTwin(list *manifest.Node) *manifest.Node {
	if !t.requires(oldOwner) || t.alphaOnly() {
		return nil
	}
	twin := term{t.Bare()}.rename()
	if slices.ContainsFunc(list.Items(), twin.sameAs) {
		return nil
	}
	return twin.Node
}

// missingExclusions returns the expressions that the term lacks to keep a pod off both kinds of node.
func (t term) missingExclusions() []*manifest.Node {
	if t.requires(oldOwner) || t.requires(newOwner) {
		return nil
	}
	var missing []*manifest.Node
	for _, e := range t.on(oldOwner) {
		twin := e.Bare()
		if twin.Get("key").SetText(newOwner); !slices.ContainsFunc(t.on(newOwner), twin.Equal) {
			missing = append(missing, twin)
		}
	}
	return missing
}

func (s *checker) terms(list field) {
	for index, n := range list.Items() {
		t, at := term{n}, list.child(strconv.Itoa(index))
		if t.expressions() == nil {
			continue
		}
		if t.Get("preference") != nil {
			at = at.child("preference")
		}
		for position, e := range t.expressions().Items() {
			key := at.child(t.expressions().Key).child(strconv.Itoa(position)).child("key")
			if key.Text() == oldOwner {
				s.ownerExpression(list.Node, t, key)
			} else if key.Exists() && isPositive(e) && list.Key == "nodeSelectorTerms" && !t.isTwinIn(list.Node) {
				s.label(key, key.Value, e.Get("values").Items()...)
			}
		}
	}
}

// isTwinIn reports whether the term is the NodePool half of a dual form, which suits any release.
func (t term) isTwinIn(list *manifest.Node) bool {
	return t.requires(newOwner) && slices.ContainsFunc(list.Items(), func(n *manifest.Node) bool { return term{n}.requires(oldOwner) })
}

func (s *checker) ownerExpression(list *manifest.Node, t term, key field) {
	i := issue{edit: func() { s.translateTerms(list) }}
	// With its twin beside it, the term has somewhere else to go.
	if list.Key == "nodeSelectorTerms" && isPositive(key.parent) && t.missingTwin(list) != nil {
		anyName := key.parent.Get("operator").Text() == "Exists" && len(s.dropped) > 0
		i.disabledNow = anyName || slices.ContainsFunc(key.parent.Get("values").Items(), s.namesDropped)
	}
	switch {
	case s.target.Before("0.32"):
		return
	case s.target.AtLeast("0.33") && t.alphaOnly():
		i = issue{problem: ownerGone, advice: "This term admits only a Provisioner's nodes. Remove it, or name a NodePool."}
	case s.target.AtLeast("0.33") && len(t.missingExclusions()) > 0:
		i.problem, i.advice = ownerGone+" This exclusion now admits every Karpenter node.", useNewOwner
	case s.target.AtLeast("0.33"):
		i.problem, i.advice = ownerGone, "Use "+newOwner+" alone."
	case t.missingTwin(list) != nil:
		i.problem, i.advice = ownerPartial, "Add a second term with "+newOwner+"."
	case len(t.missingExclusions()) > 0:
		i.problem, i.advice = ownerPartial+" This exclusion admits them.", "Exclude "+newOwner+" in the same term."
	default:
		return
	}
	s.note(key, i)
}

// translateTerms gives a list its dual form on 0.32, and the new label alone after that.
func (s *checker) translateTerms(list *manifest.Node) {
	for _, n := range slices.Clone(list.Items()) {
		switch t := (term{n}); {
		case len(t.on(oldOwner)) == 0 || t.alphaOnly():
		case s.target.AtLeast("0.33"):
			// The twin goes and the author's term stays, with its comments.
			list.RemoveFunc(t.rename().sameAs)
		case t.missingTwin(list) != nil:
			list.Children = slices.Insert(list.Children, slices.Index(list.Children, n)+1, t.missingTwin(list))
		default:
			t.expressions().Append(t.missingExclusions()...)
		}
	}
}
