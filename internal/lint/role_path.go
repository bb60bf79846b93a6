package lint

import (
	"fmt"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// rolePath finds a role that never equals the name that IAM reports. Karpenter attaches only the part after the last slash,
// but compares the whole.
func rolePath() Rule {
	return Rule{
		Name: "role_path", Code: finding.RoleHasPath, Grade: Likely, Releases: ">=" + release.ProfileRotation,
		Source: "aws:pkg/controllers/nodeclass/instanceprofile.go, pkg/providers/instanceprofile/instanceprofile.go",
		Run:    checkRolePath,
	}
}

func checkRolePath(p *Pass) {
	for _, class := range p.Classes {
		role, ok := p.text(class.Root.At("spec.role"))
		if cut := strings.LastIndexByte(role, '/'); ok && cut >= 0 {
			p.Report(class.Object, at("spec.role"),
				fmt.Sprintf("role takes a name, and %q is an ARN or has a path. Karpenter will keep creating new instance profiles, "+
					"which can use up the account's quota.", role),
				fmt.Sprintf("Write %s. That replaces the nodes.", role[cut+1:]))
		}
	}
}
