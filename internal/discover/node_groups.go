package discover

import (
	"path"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

var (
	nodeGroupInHCL = regexp.MustCompile(`managed_node_group|aws_eks_node_group|\bnode_groups\b|eks-(managed-)?node-group`)
	labelsInHCL    = regexp.MustCompile(`labels\s*=\s*\{[^}]*`)
	labelInHCL     = regexp.MustCompile(`"?([\w./-]+)"?\s*[=:]\s*"?([\w.-]+)`)
)

// nodeGroupLabels returns the labels that Terraform's and eksctl's files give to node groups, of whichever cluster.
// They only ever excuse a workload, so Terraform's are taken from the text.
func (s search) nodeGroupLabels() map[fit.Label]bool {
	labels := map[fit.Label]bool{}
	if s.workspace == nil {
		return labels
	}
	for _, given := range s.named {
		tree := s.treeOf(given)
		for _, name := range s.builder.List(tree, given) {
			if slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name)) {
				text, _ := tree.Read(name) // one that cannot be read excuses nothing
				addLabelsInHCL(labels, text)
			}
		}
	}
	_, planes := splitDeclarations(s.workspace.Declarations())
	var budget manifest.Budget
	for _, f := range planes {
		if budget.AdmitAll(f.Path, f.Text()) != nil {
			continue
		}
		for _, o := range manifest.ParseAll(f.Path, []byte(f.Text())).Objects {
			for _, group := range slices.Concat(o.Root.Get("managedNodeGroups").Items(), o.Root.Get("nodeGroups").Items()) {
				for _, label := range group.Get("labels").Entries() {
					labels[fit.Label{Key: label.Key, Value: label.Text()}] = true
				}
			}
		}
	}
	return labels
}

func addLabelsInHCL(labels map[fit.Label]bool, text string) {
	start := nodeGroupInHCL.FindStringIndex(text)
	if start == nil {
		return
	}
	for _, block := range labelsInHCL.FindAllString(text[start[0]:], -1) {
		for _, match := range labelInHCL.FindAllStringSubmatch(block, -1) {
			labels[fit.Label{Key: match[1], Value: match[2]}] = true
		}
	}
}
