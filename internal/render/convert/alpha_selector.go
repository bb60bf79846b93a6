package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An alpha selector is one map, whose keys are ANDed and whose comma-separated values are ORed.
// Beta has a list of terms that are ORed, so the terms are the cross product of the values
// (karpenter-provider-aws v0.32.10, pkg/providers/{subnet,securitygroup,amifamily}).

const (
	maxTerms = 30
	// maxKeys is the 20 tags of a term, with an image's name and owner.
	maxKeys = 22
)

// A selectorKey is one key of a selector: a field of the term, or else a tag.
type selectorKey struct {
	field, tag string
	values     []string
	node       *manifest.Node
}

// A selector says how the subnet, security group or AMI selector is read.
type selector struct {
	path string
	// fields maps special keys to the term's fields.
	fields map[string]string
	// splitsFrom is the first release that split its values at commas.
	splitsFrom string
}

func idKeys() map[string]string {
	return map[string]string{"aws-ids": "id", "aws::ids": "id"}
}

func subnetSelectorUp(e *Edit) {
	selector{path: "spec.subnetSelector", fields: idKeys(), splitsFrom: "0.21"}.convertRequired(e)
}

func securityGroupSelectorUp(e *Edit) {
	selector{path: "spec.securityGroupSelector", fields: idKeys(), splitsFrom: "0.21"}.convertRequired(e)
}

func amiSelectorUp(e *Edit) {
	s := selector{path: "spec.amiSelector", fields: idKeys(), splitsFrom: "0.31"}
	s.fields["aws::name"], s.fields["aws::owners"] = "name", "owner"
	if e.fromBetween("0.19", "0.19.3") {
		s.fields["name"] = "name"
	}
	if e.Root.DropEmpty(s.path) || !e.has(s.path) {
		return
	}
	selectorKeys, ok := s.read(e)
	has := func(field string) bool {
		return slices.ContainsFunc(selectorKeys, func(a selectorKey) bool { return a.field == field })
	}
	if ok && len(selectorKeys) == 1 && has("owner") {
		e.report(finding.NoSuccessor, s.path, "amiSelector has only aws::owners. An EC2NodeClass also needs tags, an ID or a name in each term.",
			`Add aws::name, such as "*" for any image of these owners.`)
		ok = false
	}
	fix := "If this matches different AMIs, such as GPU and standard ones, give each its own EC2NodeClass and NodePool."
	// From 0.26 to 0.32.1 a search was limited to two owners. Later that holds only for a name.
	if ok && !has("id") && !has("name") && !has("owner") {
		fix += ` To limit the search to the same owners as Karpenter 0.26 to 0.32.1, add aws::owners: "self,amazon".`
		if e.target.AtLeast("0.32.2") && e.fromBetween("0.26", "0.32.2") {
			selectorKeys = append(selectorKeys, selectorKey{field: "owner", values: []string{"self", "amazon"}})
		}
	}
	if ok && (!has("id") || len(selectorKeys[0].values) > 1) {
		e.report(finding.AMISelection, s.path,
			"amiSelector can match several AMIs. An AWSNodeTemplate chose among them by their tags, but an EC2NodeClass uses the newest match "+
				"for each architecture.", fix)
	}
	s.write(e, selectorKeys, ok)
}

func (s selector) convertRequired(e *Edit) {
	if e.at(s.path).Empty() {
		e.report(finding.InvalidField, s.path, "This required selector is missing or empty.", "Select by tags, or by aws-ids.")
		s.write(e, nil, false)
		return
	}
	selectorKeys, ok := s.read(e)
	s.write(e, selectorKeys, ok)
}

// read returns the selector's keys in sorted order, or records why they give no terms.
func (s selector) read(e *Edit) (selectorKeys []selectorKey, ok bool) {
	if !e.readable(s.path, manifest.Map) {
		return nil, false
	}
	ok = true
	fail := func(code finding.Code, key, message, fix string) {
		e.findings.Add(e.finding(code, keys(s.path, key), message, fix))
		ok = ok && e.options.Allows(code)
	}
	entries := e.at(s.path).Entries()
	if len(entries) > maxKeys {
		e.report(finding.TooManyTerms, s.path, "The selector has more than the limit of 20 tags.", "Select by fewer tags.")
		return nil, false
	}
	for _, n := range entries {
		a := selectorKey{field: s.fields[n.Key], node: n}
		if a.field == "" {
			a.tag = n.Key
		}
		a.values = s.values(e, a)
		switch {
		case len(a.values) == 0:
			fail(finding.InvalidField, n.Key, "The value is empty, or is not a string.",
				`Write the values with commas between them, or "*" for any.`)
		case a.field == "id" && len(entries) > 1:
			fail(finding.NoSuccessor, n.Key,
				"The selector combines IDs with other keys. An EC2NodeClass cannot: a term with an id ignores its other fields.",
				"Keep either the IDs or the other keys.")
		case a.field == "id" && len(a.values) == 1 && e.placeholders.In(a.values[0]):
			fail(finding.HiddenIDList, n.Key,
				"This placeholder may expand to several IDs. An EC2NodeClass needs one term for each, and would match nothing.",
				"Give each ID its own placeholder, with commas between them. If it is a single ID, allow "+string(finding.HiddenIDList)+".")
		}
		selectorKeys = append(selectorKeys, a)
	}
	slices.SortFunc(selectorKeys, func(a, b selectorKey) int { return cmp.Compare(a.node.Key, b.node.Key) })
	return selectorKeys, ok
}

// values splits, trims and drops repeats: terms that repeat can be given another EC2NodeClass's cached result.
func (s selector) values(e *Edit, a selectorKey) []string {
	parts := e.placeholders.Split(a.node.Spelt())
	if a.field != "id" && a.field != "owner" && e.fromBetween("0.19", s.splitsFrom) {
		parts = []string{a.node.Spelt()}
	}
	var values []string
	for _, part := range parts {
		// One past the limit is enough to refuse it, and keeps the search for repeats short.
		part = strings.TrimSpace(part)
		if part != "" && len(values) <= maxTerms && !slices.Contains(values, part) {
			values = append(values, part)
		}
	}
	return values
}

func (s selector) write(e *Edit, selectorKeys []selectorKey, ok bool) {
	to := s.path + "Terms"
	terms, fits := crossProduct(selectorKeys)
	if ok && !fits {
		reportTooManyTerms(e, s.path)
	}
	old := e.Root.Move(s.path, to)
	if !ok || !fits {
		e.markUnknown(to)
		return
	}
	old.Kind, old.Children = manifest.List, terms
}

func reportTooManyTerms(e *Edit, path string) {
	e.report(finding.TooManyTerms, path, fmt.Sprintf("The selector's values combine into more than the limit of %d terms.", maxTerms),
		"Use fewer values, a wildcard, or one tag that all the resources share.")
}

// crossProduct builds the terms. The first one carries the comments.
func crossProduct(selectorKeys []selectorKey) (terms []*manifest.Node, fits bool) {
	count := 1
	for _, a := range selectorKeys {
		count *= len(a.values)
		if count > maxTerms {
			return nil, false
		}
	}
	for i := range count {
		term, stride := manifest.NewMap(), count
		for _, a := range selectorKeys {
			stride /= len(a.values)
			value := manifest.NewString("")
			if a.node != nil {
				value = a.node.Bare()
				if i == 0 {
					value = a.node
				}
			}
			value.SetText(a.values[i/stride%len(a.values)])
			if a.field != "" {
				term.Set(a.field, value)
			} else {
				term.Ensure("tags").Set(a.tag, value)
			}
		}
		terms = append(terms, term)
	}
	return terms, true
}
