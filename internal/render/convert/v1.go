package convert

// v1Boundary is 1.0. Both versions are views of one stored object, so a field that triggers drift must come out
// exactly as upstream's webhook converts it, or every node is replaced. Any other field keeps its
// author's meaning even where the webhook does not. The webhook is pkg/apis/v1/nodepool_conversion.go in
// karpenter v1.0.9, and pkg/apis/v1/ec2nodeclass_conversion.go in karpenter-provider-aws v1.0.14.
func v1Boundary() boundary {
	return boundary{
		at: "1.0",
		up: stage{
			from: beta, to: v1,
			pool:  []rule{dropEmptyPoolFields, referenceUp, consolidationUp, expiryUp, resourcesUp, takeKubelet},
			class: []rule{dropEmptyClassFields, commasInTags, volumeSizesAsText, amiUp, hopLimitUp, userDataUp},
			join: func(s *objectSet) {
				s.preferExisting(beta)
				s.moveKubeletToClasses()
				s.checkReplacedKubelets()
			},
		},
		down: stage{
			from: v1, to: beta,
			prepare: (*objectSet).moveKubeletToPools,
			pool:    []rule{dropEmptyPoolFields, referenceDown, consolidationDown, expiryDown, budgetsDown, gracePeriodDown},
			class:   []rule{dropEmptyClassFields, ubuntuDown, aliasDown, hopLimitDown},
		},
	}
}

// The annotations in which the webhook keeps what one of the two versions cannot say.
const (
	referenceAnnotation    = "compatibility.karpenter.sh/v1beta1-nodeclass-reference"
	ubuntuAnnotation       = "compatibility.karpenter.k8s.aws/v1beta1-ubuntu"
	aliasVersionAnnotation = "compatibility.karpenter.k8s.aws/v1-alias-version"
)

func dropEmptyPoolFields(e *Edit) {
	for _, path := range []string{template + ".taints", template + ".startupTaints", nodeLabels, nodeAnnotations} {
		e.dropEmpty(path)
	}
}

func dropEmptyClassFields(e *Edit) {
	e.dropEmpty("spec.tags")
	e.Root.DropEmpty(amiTerms)
	// For Ubuntu an empty list still means something: no default disk.
	if e.text(amiFamily) != ubuntu {
		e.Root.DropEmpty(disks)
	}
}
