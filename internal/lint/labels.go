package lint

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// labels has the checks on keys and values that the CRD lacks. Its pattern for a requirement's values sits on the list, and does nothing.
func labels() Rule {
	return Rule{
		Name: "labels", Code: finding.InvalidLabel, Grade: Certain,
		Source: "core:pkg/apis/v1/nodepool_validation.go, nodeclaim_validation.go",
		Run:    checkLabels,
	}
}

const keyForm = "Write an optional DNS name and a slash, then at most 63 letters, digits, dashes, underscores and dots."

func checkLabels(p *Pass) {
	for _, pool := range p.Pools {
		for _, term := range pool.Terms {
			if !p.checkTerm(pool.Object, term, "The NodePool will not be Ready, and will launch no node.") {
				pool.isDead = true
			}
		}
		const annotations = "spec.template.metadata.annotations"
		for _, annotation := range pool.Root.At(annotations).Entries() {
			if !p.hidesText(annotation.Key) && len(validation.IsQualifiedName(strings.ToLower(annotation.Key))) > 0 {
				p.Report(pool.Object, at(annotations, annotation.Key),
					fmt.Sprintf("%q is not a valid annotation key. The API server will refuse each NodeClaim of this NodePool.", annotation.Key), keyForm)
			}
		}
		p.checkNameLength(pool.Object)
	}
	if p.Release.AtLeast(release.BetaRemoved) {
		for _, class := range p.Classes {
			p.checkNameLength(class.Object)
		}
	}
	for _, overlay := range p.ofKind(karpenter.NodeOverlay) {
		for _, term := range p.termsAt(overlay, "spec.requirements") {
			p.checkTerm(overlay, term, "Karpenter will not apply this NodeOverlay.")
		}
	}
}

func (p *Pass) checkTerm(o *manifest.Object, term Term, effect string) (valid bool) {
	switch {
	case len(validation.IsQualifiedName(term.Key)) > 0:
		p.Report(o, term.Path, fmt.Sprintf("%q is not a valid label key. %s", term.Key, effect), keyForm)
		return false
	case term.Key == karpenter.AWSGroup+"/ec2nodeclass":
		p.Report(o, term.Path, fmt.Sprintf("Karpenter reserves the label %s. %s", term.Key, effect), "Remove it. Karpenter sets it on each node.")
		return false
	}
	valid = true
	for i, value := range term.Values {
		if len(validation.IsValidLabelValue(value)) == 0 {
			continue
		}
		fix := "Write at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at each end."
		if strings.Contains(value, ",") {
			fix = "Write each value as a list item of its own."
		} else if strings.Contains(value, "*") {
			fix = "List each value: there are no wildcards."
		}
		p.Report(o, term.valuePath(i), fmt.Sprintf("%q is not a valid value for the label %s. %s", value, term.Key, effect), fix)
		valid = false
	}
	return valid
}

func (p *Pass) checkNameLength(o *manifest.Object) {
	if name := o.Name(); len(name) > validation.LabelValueMaxLength && !p.hidesText(name) {
		p.Report(o, at("metadata.name"),
			fmt.Sprintf("The name has %d characters, and Karpenter puts it in a label. The API server will refuse each NodeClaim.", len(name)),
			"Use a name of at most 63 characters.")
	}
}
