package convert

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// rejectedKubelet has the controller's rules for an open kubelet block that neither the kubelet's types nor the older CRDs give
// (karpenter-provider-aws v1.15.3, pkg/apis/v1/kubeletconfiguration_validation.go and pkg/controllers/nodeclass/validation.go).
func rejectedKubelet(e *Edit) {
	kubelet := e.at(classKubelet)
	if len(kubelet.Entries()) == 0 || !e.target.HasOpenKubelet() {
		return
	}
	// What the older CRDs admitted only warns, since it must not block the sync that fixes something else.
	reject := func(severity finding.Severity, problem, fix string, below ...string) {
		message := fmt.Sprintf("%s Karpenter %s rejects that, and launches no node for the EC2NodeClass.", problem, release.OpenKubelet)
		if e.target.Line() != release.OpenKubelet {
			message += fmt.Sprintf(" %s is assumed to do the same.", e.target)
		}
		if len(e.findings) < finding.MostForAnObject {
			e.findings.Add(e.finding(finding.KubeletRejected, keys(classKubelet, below...), message, fix).As(severity))
		}
	}
	for _, key := range []string{"evictionHard", "evictionSoft"} {
		for _, signal := range kubelet.Get(key).Entries() {
			if strings.HasPrefix(signal.Text(), "-") && strings.ContainsAny(signal.Text(), "123456789") {
				reject(finding.Warning, fmt.Sprintf("The threshold %q is negative.", signal.Text()),
					"Write a positive quantity or a percentage.", key, signal.Key)
			}
		}
	}

	family := e.family()
	if family != "AL2" && family != "Bottlerocket" && !strings.HasPrefix(family, "Windows") || e.placeholders.In(family) {
		return
	}
	if servers := kubelet.Get("clusterDNS").Items(); len(servers) > 1 {
		reject(finding.Warning, fmt.Sprintf("clusterDNS has %d entries, and the AMI family %s takes one.", len(servers), family),
			fmt.Sprintf("Keep only the first, %q. That replaces the nodes.", servers[0].Text()), "clusterDNS")
	}
	if podsPerCore := kubelet.Get("podsPerCore"); family == "Bottlerocket" && podsPerCore.Exists() {
		reject(finding.Warning, fmt.Sprintf("podsPerCore is %s, and the AMI family Bottlerocket has no such setting.", podsPerCore.Value),
			"Remove it, and limit pods with maxPods. That replaces the nodes.", "podsPerCore")
	}
	for _, field := range newKubeletFields(kubelet, e.target) {
		// No family may set registerWithTaints, which validation reports.
		if field.Key != "registerWithTaints" {
			reject(finding.Error, fmt.Sprintf("The AMI family %s cannot take the kubelet setting %s.", family, field.Key),
				"Remove it and set it in userData, or use AL2023.", field.Key)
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
