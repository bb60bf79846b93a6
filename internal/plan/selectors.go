package plan

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/ami"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// These follow the provider's pkg/cloudprovider/drift.go. What a term names is taken to exist.

// checkSubnets: a node drifts if its subnet is no longer among those selected.
func (f fleet) checkSubnets(before, after *manifest.Node) (share, string) {
	switch {
	case f.selectsAll(after, before):
		return noNodes, "Every subnet that was selected still is, so no node drifts."
	case f.disjoint("id", before, after):
		return allNodes, "No subnet that was selected still is, so Karpenter will replace every node."
	}
	return someNodes, "Nodes in a subnet that is no longer selected are replaced."
}

// checkSecurityGroups: a node drifts unless it has exactly the groups that are selected.
func (f fleet) checkSecurityGroups(before, after *manifest.Node) (share, string) {
	if f.selectsAll(after, before) && f.selectsAll(before, after) {
		return noNodes, "The same security groups are selected, so no node drifts."
	}
	for _, field := range []string{"id", "name"} {
		isExact := func(term *manifest.Node) bool { return f.isLiteral(term.Get(field)) }
		if every(before.Items(), isExact) && every(after.Items(), isExact) {
			return allNodes, "A node must have exactly the selected security groups, so Karpenter will replace every node."
		}
	}
	return someNodes, "Every node is replaced, unless the terms select exactly the same security groups as before."
}

// checkReservations: a node in a capacity reservation drifts if that is no longer selected.
func (f fleet) checkReservations(before, after *manifest.Node) (share, string) {
	switch {
	case f.selectsAll(after, before):
		return noNodes, "Every capacity reservation that was selected still is, so no node drifts."
	case !f.mayBeReserved():
		return noNodes, "The NodePool did not allow reserved capacity, so no node drifts."
	case f.onlyReserved() && (after.Empty() || f.disjoint("id", before, after)):
		return allNodes, "Every node is in a capacity reservation that is no longer selected, so Karpenter will replace them all."
	}
	return someNodes, "Nodes in a capacity reservation that is no longer selected are replaced."
}

// checkAMIs: a node drifts unless it runs the newest selected image that fits its instance type.
func (f fleet) checkAMIs(before, after *manifest.Node) (share, string) {
	const different = "These are different images, so Karpenter will replace every node."
	old, now := f.alias(before), f.alias(after)
	switch {
	case f.selectsAll(after, before) && f.selectsAll(before, after), now.Family != "" && now == old:
		return noNodes, "The same images are selected, so no node drifts."
	case f.disjoint("id", before, after) || f.disjoint("name", before, after):
		return allNodes, different
	case now.Family == "" || old.Family == "":
		return someNodes, "A node is replaced unless its image is still the newest selected one for its instance type."
	case now.Family != old.Family:
		return allNodes, different
	case now.Version == ami.Latest:
		return someNodes, "Every node is replaced unless the pinned version is the latest, and again whenever AWS releases an image."
	case old.Version == ami.Latest:
		return someNodes, "Every node is replaced unless it runs that version already."
	case now.IsRelease() && old.IsRelease():
		return allNodes, different
	}
	return someNodes, "Every node is replaced if the alias names another image. If it names none, no node can be launched."
}

// alias returns nothing if the terms have no alias, or one with a placeholder.
func (f fleet) alias(terms *manifest.Node) ami.Alias {
	alias := terms.At("0.alias")
	if len(terms.Items()) != 1 || !f.isLiteral(alias) {
		return ami.Alias{}
	}
	return ami.ParseAlias(alias.Text())
}

func every(items []*manifest.Node, test func(*manifest.Node) bool) bool {
	return !slices.ContainsFunc(items, func(item *manifest.Node) bool { return !test(item) })
}

// EC2's filters take these as wildcards.
const wildcards = "*?"

func (f fleet) isLiteral(value *manifest.Node) bool {
	return value.Text() != "" && !strings.ContainsAny(value.Text(), wildcards) && !f.placeholders.In(value.Text())
}

// disjoint reports whether all terms select by a field that a resource never changes, and no value can be in both lists.
func (f fleet) disjoint(field string, before, after *manifest.Node) bool {
	return !before.Empty() && !after.Empty() && every(before.Items(), func(old *manifest.Node) bool {
		return every(after.Items(), func(term *manifest.Node) bool {
			a, b := old.Get(field).Text(), term.Get(field).Text()
			return a != "" && b != "" && !mayMatch(withWildcards(f.placeholders, a), withWildcards(f.placeholders, b))
		})
	})
}

// selectsAll reports whether terms select everything that others do, whatever the account holds.
func (f fleet) selectsAll(terms, others *manifest.Node) bool {
	return every(others.Items(), func(other *manifest.Node) bool {
		return slices.ContainsFunc(terms.Items(), func(term *manifest.Node) bool { return term.Equal(other) || f.isLooser(term, other) })
	})
}

// isLooser reports whether a term has only conditions that another has too.
func (f fleet) isLooser(term, other *manifest.Node) bool {
	// An id overrides the other fields, a name brings default owners, and what empty tags match depends on the release.
	if term.Get("id").Exists() || other.Get("id").Exists() {
		return term.Get("id").Equal(other.Get("id")) && term.Get("tags").Empty() && other.Get("tags").Empty()
	}
	if term.Get("name").Exists() != other.Get("name").Exists() || term.Get("name").Exists() && !term.Get("owner").Equal(other.Get("owner")) ||
		!term.Get("name").Exists() && term.Get("tags").Empty() {
		return false
	}
	implied := func(conditions *manifest.Node) func(*manifest.Node) bool {
		return func(condition *manifest.Node) bool { return f.follows(condition, conditions.Get(condition.Key)) }
	}
	return every(term.Entries(), func(field *manifest.Node) bool {
		if field.Key == "tags" {
			return every(field.Entries(), implied(other.Get("tags")))
		}
		return implied(other)(field)
	})
}

// follows reports whether whatever matches the filter value given matches pattern too.
func (f fleet) follows(pattern, given *manifest.Node) bool {
	if !given.Exists() || pattern.Equal(given) || pattern.Text() == "*" {
		return given.Exists()
	}
	prefix, suffix, hasStar := strings.Cut(pattern.Text(), "*")
	rest, hasPrefix := strings.CutPrefix(given.Text(), prefix)
	return hasStar && hasPrefix && strings.HasSuffix(rest, suffix) && !f.placeholders.In(pattern.Text()+given.Text())
}

// withWildcards puts * for each placeholder.
func withWildcards(placeholders manifest.Placeholders, text string) string {
	if text = placeholders.Replace(text, "*"); placeholders.In(text) {
		return "*"
	}
	return text
}

// mayMatch is false if two patterns differ before their first wildcard or after their last, so that no text matches both.
func mayMatch(a, b string) bool {
	ends := func(pattern string) (prefix, suffix string) {
		if first := strings.IndexAny(pattern, wildcards); first >= 0 {
			return pattern[:first], pattern[strings.LastIndexAny(pattern, wildcards)+1:]
		}
		// The mark keeps a text without wildcards from passing as the start or end of a longer one.
		return pattern + "\x00", "\x00" + pattern
	}
	prefixA, suffixA := ends(a)
	prefixB, suffixB := ends(b)
	return (strings.HasPrefix(prefixA, prefixB) || strings.HasPrefix(prefixB, prefixA)) &&
		(strings.HasSuffix(suffixA, suffixB) || strings.HasSuffix(suffixB, suffixA))
}
