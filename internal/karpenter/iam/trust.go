package iam

import (
	"fmt"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// LostTrust reports a change that moves the module past the last version with IRSA, where the controller had no other way to its role.
func (p Policy) LostTrust(before Policy) finding.List {
	old, m := before.Module, p.Module
	if old == nil || m == nil || old.version == nil || m.version == nil || m.Source != KarpenterModule || old.Source != m.Source {
		return nil
	}
	hadIRSA := old.IRSA == Used && old.PodIdentity == Unused && !old.atLeast(v1ModuleAt)
	if !hadIRSA || !m.atLeast(v1ModuleAt) || m.HasOwnTrust {
		return nil
	}
	f := finding.IAMMissing.New(fmt.Sprintf("%s moves from %s to %s, which has no enable_irsa, so the controller's role no longer "+
		"trusts its service account through IRSA. Unless EKS Pod Identity works for it, it gets no credentials and launches no node.",
		p.Name, old.version, m.version),
		"Run the eks-pod-identity-agent add-on, which does not work on Fargate, and set create_pod_identity_association = true. "+
			"Or give the trust policy for IRSA in iam_role_source_assume_policy_documents.").At(p.Position)
	if m.PodIdentity != Unused {
		f.Severity = finding.Info
	}
	return finding.List{f}
}
