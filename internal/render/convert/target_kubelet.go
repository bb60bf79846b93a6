package convert

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// newKubeletOnOldFamily refuses a setting that no CRD ever admitted, on a family that cannot take it
// (karpenter-provider-aws v1.15.3, pkg/controllers/nodeclass/validation.go). It stands in for validation, so it is no lint rule.
func newKubeletOnOldFamily(e *Edit) {
	kubelet, family := e.at(classKubelet), e.family()
	if len(kubelet.Entries()) == 0 || !e.target.HasOpenKubelet() || e.placeholders.In(family) ||
		family != "AL2" && family != "Bottlerocket" && !strings.HasPrefix(family, "Windows") {
		return
	}
	effect := fmt.Sprintf("Karpenter %s rejects that, and launches no node for the EC2NodeClass.", release.OpenKubelet)
	if e.target.Line() != release.OpenKubelet {
		effect += fmt.Sprintf(" %s is assumed to do the same.", e.target)
	}
	for _, field := range newKubeletFields(kubelet, e.target) {
		// No family may set registerWithTaints, which validation reports.
		if field.Key != "registerWithTaints" && len(e.findings) < finding.MostForAnObject {
			e.findings.Add(e.finding(finding.KubeletRejected, keys(classKubelet, field.Key),
				fmt.Sprintf("The AMI family %s cannot take the kubelet setting %s. %s", family, field.Key, effect),
				"Remove it and set it in userData, or use AL2023."))
		}
	}
}

// family is the AMI family that decides how a v1 EC2NodeClass's nodes are configured.
func (e *Edit) family() string {
	if e.has(amiFamily) {
		return e.text(amiFamily)
	}
	alias, _, _ := strings.Cut(e.text(amiTerms+".0.alias"), "@")
	return familyOf(alias)
}

// newKubeletFields returns the settings that a release knows, and that no CRD ever declared.
func newKubeletFields(kubelet *manifest.Node, r release.Release) []*manifest.Node {
	var fields []*manifest.Node
	known := r.KubeletFields()
	for _, field := range kubelet.Entries() {
		if field.Exists() && known[field.Key] != "" && !release.IsTypedKubeletField(field.Key) {
			fields = append(fields, field)
		}
	}
	return fields
}

// openKubeletDown refuses, in a rollback, what only an open kubelet block can hold. Outside a rollback such a value is
// more likely a slip, which validation reports.
func openKubeletDown(e *Edit) {
	if e.generation() != v1 || !e.options.From.HasOpenKubelet() || e.target.HasOpenKubelet() {
		return
	}
	tooNew := func(what, effect string) string {
		return fmt.Sprintf("%s requires Karpenter %s or later, and the target is %s. %s", what, release.OpenKubelet, e.target, effect)
	}
	first := fmt.Sprintf(" Apply that while %s still runs.", e.options.From)
	kubelet := e.at(classKubelet)
	for _, field := range newKubeletFields(kubelet, e.options.From) {
		e.refuseAt(finding.TooNew, keys(classKubelet, field.Key),
			tooNew("The kubelet setting "+field.Key, "The API server would drop it."), "Remove it, or set it in userData."+first)
	}
	if maxPods := kubelet.Get("maxPods"); maxPods.Is(manifest.String) && !e.placeholders.In(maxPods.Value) {
		e.refuse(finding.TooNew, classKubelet+".maxPods",
			tooNew(fmt.Sprintf("The expression %q", maxPods.Value), "The older controller cannot read an EC2NodeClass that is stored with it."),
			"Write a number."+first)
	}
	for _, key := range []string{"kubeReserved", "systemReserved"} {
		for _, amount := range kubelet.Get(key).Entries() {
			if amount.Is(manifest.String) && !e.placeholders.In(amount.Value) && !IsQuantity(amount.Value) {
				e.findings.Add(e.finding(finding.TooNew, keys(classKubelet, key, amount.Key),
					tooNew(fmt.Sprintf("The expression %q", amount.Value), "The API server would refuse it."), "Write a quantity."+first))
				amount.SetText(Unknown)
			}
		}
	}
}

// IsQuantity reports whether a reserved amount is a quantity. An open kubelet block takes any other text for an expression.
func IsQuantity(text string) bool {
	const longest = 32 // a huge exponent would take long to expand
	if len(text) > longest || strings.ContainsAny(text, "eE") && len(text) > 8 {
		return false
	}
	_, err := resource.ParseQuantity(text)
	return err == nil
}
