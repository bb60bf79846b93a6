package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// reservations finds a NodePool that can only use what its EC2NodeClass does not select.
func reservations() Rule {
	return Rule{
		Name: "reservations", Code: finding.NoReservation, Grade: Certain,
		Source: "aws:pkg/providers/instancetype/types.go, offering/",
		Run:    checkReservations,
	}
}

func checkReservations(p *Pass) {
	for _, pool := range p.AWSPools {
		if pool.Class == nil || pool.isDead {
			continue
		}
		if term, needs := pool.needsReservation(); needs && pool.Class.Root.At(reservationTerms).Empty() {
			p.Report(pool.Object, term.Path,
				fmt.Sprintf("Only a capacity reservation meets %s, and EC2NodeClass %s selects none. %s", term.written(), pool.Class.Name(),
					launchesNothing),
				"Add capacityReservationSelectorTerms to the EC2NodeClass, or allow on-demand or spot capacity.")
			pool.isDead = true
		}
		term, needs := pool.needsLabel(requirement.PlacementGroupPrefix)
		if needs && !pool.Class.Root.At("spec.placementGroupSelector").Exists() {
			p.ReportAs(Likely, pool.Object, term.Path,
				fmt.Sprintf("Only a node in a placement group meets %s, and EC2NodeClass %s selects none. The NodePool will get no such node.",
					term.written(), pool.Class.Name()),
				"Add placementGroupSelector to the EC2NodeClass, or remove the requirement.")
		}
	}
}

func (pool *Pool) needsReservation() (Term, bool) {
	if !pool.Requirements.Allows(requirement.CapacityType, "on-demand") && !pool.Requirements.Allows(requirement.CapacityType, "spot") {
		return pool.termsOn(requirement.CapacityType)[0], true
	}
	return pool.needsLabel(requirement.ReservationPrefix)
}

// needsLabel finds a term that no node meets without a label of some prefix.
func (pool *Pool) needsLabel(prefix string) (Term, bool) {
	for _, term := range pool.Terms {
		if strings.HasPrefix(term.Key, prefix) && !pool.Requirements[term.Key].AllowsAbsent() {
			return term, true
		}
	}
	return Term{}, false
}
