package lint

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// zones tells zones, zone IDs and regions apart by their form.
func zones() Rule {
	return Rule{
		Name: "zones", Code: finding.UnknownLabelValue, Grade: Certain,
		Source: "aws:pkg/providers/instancetype/types.go",
		Run:    checkZones,
	}
}

const regionForm = `[a-z]{2,4}(-[a-z]+)+-\d+`

var (
	regionName = regexp.MustCompile(`^` + regionForm + `$`)
	// A Local Zone or a Wavelength Zone has more parts, as in us-west-2-lax-1a.
	zoneName = regexp.MustCompile(`^(` + regionForm + `)([a-z]|-[a-z0-9-]+)$`)
	zoneID   = regexp.MustCompile(`^[a-z]+\d+(-[a-z0-9]+)*-(az|wlz)\d+$`)
)

type locationLabel struct {
	key, noun, example string
	form               *regexp.Regexp
}

func checkZones(p *Pass) {
	locations := []locationLabel{
		{requirement.Zone, "zone name", "us-east-1a", zoneName},
		{requirement.ZoneID, "zone ID", "use1-az1", zoneID},
		{requirement.Region, "region", "us-east-1", regionName},
	}
	for _, pool := range p.Pools {
		if karpenter.IsForeign(pool.Object) && !pool.isAutoMode() || pool.isDead {
			continue
		}
		for _, term := range pool.Terms {
			if i := slices.IndexFunc(locations, func(l locationLabel) bool { return l.key == term.Key }); i >= 0 && term.lists() {
				p.checkLocation(pool, term, locations[i], locations)
			}
		}
	}
}

func (p *Pass) checkLocation(pool *Pool, term Term, label locationLabel, all []locationLabel) {
	wrong := slices.DeleteFunc(slices.Clone(term.Values), label.form.MatchString)
	if len(wrong) == 0 {
		return
	}
	grade, effect := Likely, "It matches no node."
	fix := fmt.Sprintf("Write a %s such as %s.", label.noun, label.example)
	for _, other := range all {
		if other.form.MatchString(wrong[0]) {
			fix += fmt.Sprintf(" A %s belongs under %s.", other.noun, other.key)
		}
	}
	if term.Operator == requirement.In && len(wrong) == len(term.Values) {
		grade, effect, pool.isDead = Certain, launchesNothing, true
	}
	p.ReportAs(grade, pool.Object, term.Path, fmt.Sprintf("%q is not a %s. %s", wrong[0], label.noun, effect), fix)
}
