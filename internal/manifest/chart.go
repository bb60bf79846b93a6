package manifest

// A Chart is the Helm chart that rendered some objects, which all point to it.
type Chart struct {
	// Path is as in Helm's comments, such as platform/charts/karpenter.
	Path          string
	Name, Version string
	// SkippedCRDs are what its crds folder holds, if Helm left that out and no known release can stand for it.
	SkippedCRDs []*Object
}

// IsKarpenters reports whether the chart has the name of one of upstream's two.
func (c *Chart) IsKarpenters() bool { return c.Name == "karpenter" || c.Name == "karpenter-crd" }
