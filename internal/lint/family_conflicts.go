package lint

import (
	"cmp"
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// familyConflicts compares a NodePool with the operating system that its AMI family gives.
func familyConflicts() Rule {
	return Rule{
		Name: "family_conflicts", Code: finding.RequirementsConflict, Grade: Certain,
		Source: "aws:pkg/providers/instancetype/types.go",
		Run:    checkFamilyConflicts,
	}
}

func checkFamilyConflicts(p *Pass) {
	for _, pool := range p.AWSPools {
		key, found := instance.FamilyConflict(pool.Requirements, pool.family())
		if !found || pool.isDead {
			continue
		}
		has := map[string]string{
			requirement.OS: instance.OS(pool.family()), requirement.Arch: "amd64",
			requirement.WindowsBuild: cmp.Or(instance.WindowsBuild(pool.family()), "not set"),
		}
		p.Report(pool.Object, pool.termsOn(key)[0].Path,
			fmt.Sprintf("The NodePool needs %s, but that label is %s under %s, the AMI family of EC2NodeClass %s. %s",
				pool.Requirements[key], has[key], pool.family(), pool.Class.Name(), launchesNothing),
			"Change the requirement, or refer to an EC2NodeClass of another AMI family.")
		pool.isDead = true
	}
}
