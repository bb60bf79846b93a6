package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// commasInTags deals with commas in a term's tag values, which 0.32 split and later releases do not.
// Only the option from tells which was meant, and it changes with each upgrade. So the terms are split only by migrate,
// which records the result in the source files.
func commasInTags(e *Edit) {
	source := karpenter.GenerationOf(e.input)
	splitByTarget := e.target.Before("0.33")
	if e.generation() != beta || source == alpha || splitByTarget && source == beta || !splitByTarget && source == v1 {
		return
	}
	for _, path := range []string{"spec.subnetSelectorTerms", "spec.securityGroupSelectorTerms", amiTerms} {
		var found []*manifest.Node
		for _, term := range e.at(path).Items() {
			found = append(found, commaTags(e, term)...)
		}
		if len(found) == 0 {
			continue
		}
		tag := found[0].Key
		switch {
		case splitByTarget:
			e.report(finding.CommaInTag, path,
				"The tag "+tag+" has a comma. Karpenter 0.32 reads that as a list of alternatives, so it may select other resources.",
				"Select by another tag, or by id.")
		case e.options.RewritesSource && e.fromBetween("0.19", "0.33") && !e.options.Allows(finding.CommaInTag):
			var terms []*manifest.Node
			for _, term := range e.at(path).Items() {
				terms = append(terms, splitTerm(e, path, term)...)
			}
			e.at(path).Children = terms
			e.reportAs(finding.Info, finding.CommaInTag, path,
				"The tag "+tag+" has a comma, which Karpenter 0.32 reads as a list of alternatives. It is split into one term for each value.",
				"Nothing to do.")
		default:
			e.report(finding.CommaInTag, path,
				"The tag "+tag+" has a comma. Karpenter 0.32 reads that as a list of alternatives, but 0.33 and later read one literal value, "+
					"which may select nothing.",
				"Write one term for each value, as migrate --from 0.32.10 does. If the comma is literal, add comma-in-tag to the option allow.")
		}
	}
}

func commaTags(e *Edit, term *manifest.Node) []*manifest.Node {
	var tags []*manifest.Node
	for _, tag := range term.Get("tags").Entries() {
		if strings.Contains(tag.Value, ",") && len(e.placeholders.Split(tag.Value)) != 1 {
			tags = append(tags, tag)
		}
	}
	return tags
}

func splitTerm(e *Edit, path string, term *manifest.Node) []*manifest.Node {
	var selectorKeys []selectorKey
	for _, tag := range commaTags(e, term) {
		a := selectorKey{tag: tag.Key, node: tag.Bare()}
		a.values = selector{splitsFrom: "0.19"}.values(e, a)
		selectorKeys = append(selectorKeys, a)
	}
	combinations, fits := crossProduct(selectorKeys)
	if !fits {
		reportTooManyTerms(e, path)
	}
	if len(combinations) == 0 || len(selectorKeys) == 0 {
		return []*manifest.Node{term}
	}
	terms := make([]*manifest.Node, len(combinations))
	for i, combination := range combinations {
		terms[i] = term
		if i > 0 {
			terms[i] = term.Bare()
		}
		for _, tag := range combination.Get("tags").Entries() {
			terms[i].Get("tags", tag.Key).SetText(tag.Value)
		}
	}
	return terms
}

// volumeSizesAsText restates a size given in bytes, which beta took until 0.37.
func volumeSizesAsText(e *Edit) {
	if e.generation() != beta || e.target.Before("0.37") {
		return
	}
	for i := range e.at(disks).Items() {
		path := item(disks, i) + ".ebs.volumeSize"
		if e.at(path).Is(manifest.Number) && normalizeVolumeSize(e, path) {
			f := e.Finding(finding.ClassChanged, path,
				fmt.Sprintf("From Karpenter 0.37 volumeSize needs a unit, so EC2NodeClass %s has to change it to %s. Karpenter will replace its nodes.",
					e.Name(), e.text(path)),
				"Write that size, or add class-changed to the option allow. Control the rate with disruption budgets or freezeDrift.")
			e.drifts.Add(f.As(errorIf(!e.fromAtLeast("0.37"))))
		}
	}
}

// restrictedTags names the tags that Karpenter reserves. Removing one replaces nodes, so that is left to the author.
func restrictedTags(e *Edit) {
	if e.generation() == alpha {
		return
	}
	reserved := map[string]bool{
		"karpenter.sh/nodepool":          true,
		"karpenter.sh/provisioner-name":  e.target.Before("0.35"),
		"karpenter.sh/nodeclaim":         e.target.AtLeast("0.35"),
		"karpenter.k8s.aws/ec2nodeclass": e.target.AtLeast("0.35"),
		"karpenter.sh/managed-by":        e.generation() == beta,
		"eks:eks-cluster-name":           e.generation() == v1,
	}
	for _, tag := range slices.Clone(e.at("spec.tags").Entries()) {
		if reserved[tag.Key] || strings.HasPrefix(tag.Key, "kubernetes.io/cluster") {
			e.refuseAt(finding.RestrictedTag, keys("spec.tags", tag.Key),
				fmt.Sprintf("Karpenter %s reserves the tag %s, and rejects an EC2NodeClass that sets it.", e.target, tag.Key),
				"Delete the tag; Karpenter sets its own. If the EC2NodeClass is live, that replaces its nodes.")
		}
	}
}

// placeholderImage catches an export of an EC2NodeClass that the webhook could not convert.
func placeholderImage(e *Edit) {
	if hasPlaceholderImage(e) {
		reportUnpinnedUbuntu(e)
		return
	}
	// Once a real image is selected, this word would still block launches on 1.0.
	if changed := strings.Split(e.Annotation(ubuntuAnnotation).Text(), ","); slices.Contains(changed, "incompatible") {
		e.Annotate(ubuntuAnnotation, strings.Join(slices.DeleteFunc(changed, func(word string) bool { return word == "incompatible" }), ","))
	}
}

// al2Images warns when a conversion writes the alias. Where the cluster is known to be past it, a lint rule reports it instead.
func al2Images(e *Edit) {
	kubernetes, err := semver.NewVersion(strings.TrimSuffix(e.options.KubeVersion, "+"))
	affected := err == nil && kubernetes.Minor() >= 33
	if strings.HasPrefix(e.text(amiTerms+".0.alias"), "al2@") && e.converted() && !affected {
		e.report(finding.AL2Ends, amiTerms,
			"There are no AL2 AMIs for Kubernetes 1.33 or later, so Karpenter cannot launch nodes for this EC2NodeClass on such a cluster.",
			"Switch to the alias al2023 or bottlerocket before you upgrade Kubernetes to 1.33.")
	}
}
