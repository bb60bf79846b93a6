package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// selectors finds the forms of AWSNodeTemplate's selectors, and an ID in the wrong field. The CRD's pattern for an ID is not anchored.
func selectors() Rule {
	return Rule{
		Name: "selectors", Code: finding.InvalidSelector, Grade: Likely,
		Source: "aws:pkg/providers/subnet/subnet.go, securitygroup/securitygroup.go, amifamily/ami.go",
		Run:    checkSelectors,
	}
}

var resourceID = regexp.MustCompile(`^(ami|sg)-([0-9a-f]{8}|[0-9a-f]{17})$`)

func checkSelectors(p *Pass) {
	const effect = " The term will select nothing."
	for _, class := range p.Classes {
		for _, list := range []string{"spec.subnetSelectorTerms", "spec.securityGroupSelectorTerms", amiTerms, reservationTerms} {
			for i, term := range class.Root.At(list).Items() {
				field := at(list).item(i)
				if id, ok := p.text(term.Get("id")); ok && strings.ContainsAny(id, ", ") {
					p.Report(class.Object, field.key("id"), fmt.Sprintf("%q is not one ID.", id)+effect, "Write a term for each ID.")
				}
				if name := term.Get("name").Text(); resourceID.MatchString(name) {
					p.Report(class.Object, field.key("name"), fmt.Sprintf("%q is an ID, not a name.", name)+effect, "Write it under id.")
				}
				for _, tag := range term.Get("tags").Entries() {
					if slices.Contains([]string{"aws-ids", "aws::ids", "aws::name", "aws::owners"}, tag.Key) {
						p.Report(class.Object, field.key("tags", tag.Key),
							tag.Key+" was a special key of AWSNodeTemplate, and here it is an ordinary tag."+effect,
							"Use the term's own fields, such as id.")
					}
				}
			}
		}
	}
}
