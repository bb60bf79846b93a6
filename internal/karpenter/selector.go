package karpenter

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// An EmptyTerm is a selector term of an EC2NodeClass that has only tags: {}.
type EmptyTerm struct {
	Field string // such as spec.subnetSelectorTerms
	Path  string // the field and the term's index
	Noun  string // such as subnet
	// Alone says that the field has no term that selects anything else.
	Alone bool
}

// EmptyTerms returns the first such term of each selector.
func EmptyTerms(class *manifest.Object) []EmptyTerm {
	var found []EmptyTerm
	for _, t := range []EmptyTerm{
		{Field: "spec.subnetSelectorTerms", Noun: "subnet"},
		{Field: "spec.securityGroupSelectorTerms", Noun: "security group"},
		{Field: "spec.amiSelectorTerms", Noun: "AMI"},
	} {
		terms := class.Root.At(t.Field).Items()
		if i := slices.IndexFunc(terms, hasOnlyEmptyTags); i >= 0 {
			t.Path = fmt.Sprintf("%s.%d", t.Field, i)
			t.Alone = !slices.ContainsFunc(terms, func(term *manifest.Node) bool { return !hasOnlyEmptyTags(term) })
			found = append(found, t)
		}
	}
	return found
}

// hasOnlyEmptyTags leaves out nulls, which the API server prunes, and empty strings, which the controller takes for unset.
func hasOnlyEmptyTags(term *manifest.Node) bool {
	tags := term.Get("tags")
	return tags.Is(manifest.Map) && !slices.ContainsFunc(tags.Entries(), (*manifest.Node).Exists) &&
		!slices.ContainsFunc(term.Entries(), func(field *manifest.Node) bool { return field.Exists() && field.Text() != "" })
}
