package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// correctReference corrects a wrong group or kind, which beta tolerates and the webhook keeps.
// From 1.1 such a NodePool is ignored and both fields are immutable, so 1.0 is the last chance.
func correctReference(e *Edit) {
	if e.generation() == alpha {
		return
	}
	ref := e.at(classRef)
	isWrong := func(value, right string) bool { return value != "" && value != right && !e.placeholders.In(value) }
	group := karpenter.ReferenceGroup(ref)
	if e.generation() == v1 {
		group = ref.Get("group").Text()
	}
	kind := ref.Get("kind").Text()
	if !isWrong(group, karpenter.AWSGroup) && !isWrong(kind, karpenter.EC2NodeClass) {
		return
	}
	written := strings.TrimSpace(group + " " + kind)
	if e.generation() == beta {
		e.report(finding.WrongReference, classRef,
			fmt.Sprintf("nodeClassRef says %q. That works on this version, but Karpenter 1.1 and later will ignore the NodePool.", written),
			"Set kind: EC2NodeClass and apiVersion: karpenter.k8s.aws/v1beta1, which replaces the nodes. It has to be corrected by Karpenter 1.0.")
		return
	}
	if isWrong(group, karpenter.AWSGroup) {
		e.write(classRef+".group", karpenter.AWSGroup)
	}
	if isWrong(kind, karpenter.EC2NodeClass) {
		e.write(classRef+".kind", karpenter.EC2NodeClass)
	}
	e.unannotate(referenceAnnotation)
	// From 1.1 a NodePool with a wrong reference has no nodes, and the API server refuses the change to a live one.
	hasNodes := e.target.Before("1.1") || e.fromBetween("0.19", "1.1")
	e.reportAs(errorIf(hasNodes), finding.ReferenceCorrected, classRef,
		fmt.Sprintf("nodeClassRef says %q, and has to be corrected because Karpenter 1.1 ignores such a NodePool. That replaces its nodes.",
			written),
		"On 1.0, write group: karpenter.k8s.aws and kind: EC2NodeClass, or add reference-corrected to the option allow. "+
			"From 1.1 the API server refuses the change.")
}

func reservedAsText(e *Edit) {
	if e.generation() == beta && e.target.AtLeast("0.36") {
		quoteReserved(e.at(poolKubelet))
	}
}

// doNotConsolidate turns consolidation off in a converted NodePool, as its annotation did before 1.0. Removing the annotation
// triggers drift, so it stays; do-not-disrupt would also stop drift. Emptiness was never blocked by it.
func doNotConsolidate(e *Edit) {
	const key = "karpenter.sh/do-not-consolidate"
	if e.generation() != v1 || e.text(policy) == whenEmpty || e.text(delay) == never {
		return
	}
	value := e.at(nodeAnnotations).Get(key).Text()
	if !e.converted() {
		if value == "true" {
			e.findings.Add(e.FindingAt(finding.DeadKey, keys(nodeAnnotations, key),
				"Karpenter ignores "+key+" from 1.0 on, so it consolidates this NodePool's nodes.",
				"To switch consolidation off, write consolidateAfter: Never. Removing the annotation replaces the nodes."))
		}
		return
	}
	if e.placeholders.In(value) {
		e.reportHidden(keys(nodeAnnotations, key))
	}
	if value != "true" || !e.readable("spec.disruption", manifest.Map) || !e.readable(policy, manifest.String) {
		return
	}
	e.write(policy, whenEmpty)
	e.write(delay, never)
	e.findings.Add(e.FindingAt(finding.ConsolidationOff, keys(nodeAnnotations, key),
		"Karpenter 1.0 and later ignore do-not-consolidate, so the NodePool gets consolidateAfter: Never instead.",
		"Nothing to do. Removing the annotation replaces the NodePool's nodes."))
}

// omittedDelay refuses a rollback of a NodePool that relies on the default consolidateAfter. To write it out would last only
// as long as the option from is set. Outside a rollback, validation reports the field.
func omittedDelay(e *Edit) {
	requires := func(r release.Release) bool { return r.Requires(e.APIVersion(), e.Kind(), delay) }
	if !e.fromAtLeast(release.V1API) || !e.at("spec.disruption").Is(manifest.Map) || e.has(delay) ||
		!requires(e.target) || requires(e.options.From) {
		return
	}
	e.report(finding.TooNew, delay,
		fmt.Sprintf("consolidateAfter is not set, which on Karpenter %s means 0s. %s requires it, so the API server would refuse the NodePool.",
			e.options.From, e.target),
		"Write consolidateAfter: 0s. That replaces no node.")
	e.markUnknown(delay)
}

// freezeDrift adds a zero budget. Setting any budget removes the default one, so that is restated.
func freezeDrift(e *Edit) {
	if !e.options.FreezeDrift || e.generation() == alpha || !e.readable("spec.disruption", manifest.Map) ||
		!e.readable(budgets, manifest.List) {
		return
	}
	if e.target.Before("0.34") {
		e.findings.Add(e.options.Finding(finding.TooNew, "freezeDrift",
			fmt.Sprintf("freezeDrift needs disruption budgets, which require Karpenter 0.34.0 or later, and the target is %s.", e.target),
			"Unset freezeDrift, and turn off the controller's drift feature gate instead."))
		return
	}
	if slices.ContainsFunc(e.at(budgets).Items(), StopsDrift) {
		return
	}
	freeze := manifest.NewMap(entry("nodes", "0"))
	if e.generation() == v1 {
		freeze.Set("reasons", manifest.NewStrings("Drifted"))
		if !e.has("spec.disruption") {
			e.write(delay, "0s")
		}
	}
	e.Root.Default(budgets, manifest.NewList(manifest.NewMap(entry("nodes", "10%"))))
	e.at(budgets).Append(freeze)
}

// StopsDrift reports whether a budget holds back all drift, at all times.
func StopsDrift(budget *manifest.Node) bool {
	reasons := budget.Get("reasons")
	return slices.Contains([]string{"0", "0%"}, budget.Get("nodes").Text()) && !budget.Get("schedule").Exists() &&
		(!reasons.Exists() || slices.ContainsFunc(reasons.Items(), func(reason *manifest.Node) bool { return reason.Value == "Drifted" }))
}
