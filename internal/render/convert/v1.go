package convert

// v1Boundary is 1.0. Both versions are views of one stored object, so a hashed field must come out
// exactly as upstream's webhook converts it, or every node is replaced. An unhashed field keeps its
// author's meaning even where the webhook does not.
func v1Boundary() boundary {
	return boundary{
		at: "1.0",
		up: stage{
			from: beta, to: v1,
			pool:  []rule{dropEmptyPoolFields, referenceUp, consolidationUp, expiryUp, resourcesUp, takeKubelet},
			class: []rule{dropEmptyClassFields, commasInTags, volumeSizesAsText, amiUp, hopLimitUp, userDataUp},
			join: func(s *set) {
				s.yieldToExisting(beta)
				s.moveKubeletToClasses()
				s.checkTwinKubelets()
			},
		},
		down: stage{
			from: v1, to: beta,
			prepare: (*set).moveKubeletToPools,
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
