package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// ownNodes finds a controller whose required node affinity no longer keeps it off Karpenter's nodes.
func ownNodes() Rule {
	return Rule{
		Name: "own_nodes", Code: finding.ControllerOnOwnNodes, Grade: Likely, Releases: ">=" + release.AlphaRemoved,
		Source: "aws:charts/karpenter/values.yaml, templates/deployment.yaml",
		Run:    checkOwnNodes,
	}
}

const requiredTerms = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

func checkOwnNodes(p *Pass) {
	const (
		message = "The controller's required node affinity does not exclude the nodes that Karpenter launches. " +
			"It can land on one and remove it, and then nothing is left to launch another."
		fix = "Require karpenter.sh/nodepool DoesNotExist in every term, as the chart does by default."
	)
	for _, c := range p.Setup.Controllers {
		pod := c.Root.At(poolSpec)
		// A Deployment with neither did not come from the chart, and may be only an outline of one.
		isWhole := pod.Get("affinity").Exists() || c.Root.Get("metadata", "labels", "helm.sh/chart").Exists()
		if isWhole && p.mayRunOnOwnNodes(pod.At(requiredTerms), pod.Get("nodeSelector")) {
			p.Report(c.Object, at(poolSpec, "affinity"), message, fix)
		}
	}
	for _, in := range p.Setup.Installations {
		terms, termsKnown := p.Setup.Value(in, requiredTerms)
		selector, selectorKnown := p.Setup.Value(in, "nodeSelector")
		if len(p.Setup.Controllers) == 0 && terms != nil && termsKnown && selectorKnown && p.mayRunOnOwnNodes(terms, selector) {
			p.ReportAt(Likely, cmp.Or(terms.Position, in.Position), "affinity", message, fix)
		}
	}
}

func (p *Pass) mayRunOnOwnNodes(terms, nodeSelector *manifest.Node) bool {
	if p.hides(terms) || p.hides(nodeSelector) {
		return false
	}
	selected := requirement.ReadLabels(nodeSelector)
	if len(terms.Items()) == 0 {
		return p.admitsOwnNodes(selected)
	}
	return slices.ContainsFunc(terms.Items(), func(term *manifest.Node) bool {
		expressions := term.Get("matchExpressions")
		return !expressions.Empty() && term.Get("matchFields").Empty() && p.admitsOwnNodes(selected.Intersect(requirement.ReadList(expressions)))
	})
}

// admitsOwnNodes takes a custom label for that of a node group, unless a NodePool offers it.
func (p *Pass) admitsOwnNodes(wanted requirement.Set) bool {
	for key, r := range wanted {
		offers := func(pool *Pool) bool {
			offered, isDefined := pool.Requirements[key]
			return isDefined && offered.Overlaps(r)
		}
		isKarpenters := slices.Contains([]string{
			requirement.NodePool, requirement.CapacityType, karpenter.CoreGroup + "/registered", karpenter.CoreGroup + "/initialized",
		}, key) || strings.HasPrefix(key, karpenter.AWSGroup+"/")
		switch {
		case isKarpenters && r.Operator() == requirement.DoesNotExist:
			return false
		case !isKarpenters && !requirement.IsWellKnown(key) && !r.AllowsAbsent() && !slices.ContainsFunc(p.AWSPools, offers):
			return false
		}
	}
	return true
}
