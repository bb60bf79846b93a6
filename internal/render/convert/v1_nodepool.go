package convert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	whenEmpty                = "WhenEmpty"
	whenUnderutilized        = "WhenUnderutilized"
	whenEmptyOrUnderutilized = "WhenEmptyOrUnderutilized"
	never                    = "Never"
	defaultExpiry            = "720h"
)

// referenceUp fills in what the webhook does. A wrong group or kind is corrected later, with a finding.
func referenceUp(e *Edit) {
	if !e.readable(classRef, manifest.Map) || !e.has(classRef) {
		return
	}
	ref := e.at(classRef)
	if e.text(classRef+".kind") == "" {
		ref.SetAt(0, "kind", manifest.NewString(karpenter.EC2NodeClass))
	}
	group := karpenter.AWSGroup
	if e.readable(classRef+".apiVersion", manifest.String) && e.text(classRef+".apiVersion") != "" {
		group, _, _ = strings.Cut(e.text(classRef+".apiVersion"), "/")
	}
	if old := e.Root.Move(classRef+".apiVersion", classRef+".group"); old != nil {
		old.SetText(group)
	} else {
		ref.SetAt(0, "group", manifest.NewString(group))
	}
}

// referenceDown restores the beta spelling where the webhook recorded it, since in v1beta1 any change to its spelling triggers drift.
func referenceDown(e *Edit) {
	var recorded struct{ APIVersion, Kind, Name string }
	err := json.Unmarshal([]byte(e.Annotation(referenceAnnotation).Text()), &recorded)
	e.unannotate(referenceAnnotation)
	if err != nil || recorded.Name != e.text(classRef+".name") {
		if group := e.text(classRef + ".group"); group != "" && group != karpenter.AWSGroup && !e.placeholders.In(group) {
			e.reportAs(errorIf(!e.driftIsFrozen()), finding.ReferenceCorrected, classRef+".group",
				fmt.Sprintf("The wrong nodeClassRef group %q is removed, so Karpenter 1.0 will mark the NodePool's nodes as drifted.", group),
				freezeFirst)
		}
		e.Root.Drop(classRef + ".group")
		return
	}
	e.Root.Move(classRef+".group", classRef+".apiVersion")
	for _, field := range [][2]string{{"apiVersion", recorded.APIVersion}, {"kind", recorded.Kind}} {
		e.write(classRef+"."+field[0], field[1])
		if field[1] == "" {
			e.Root.Drop(classRef + "." + field[0])
		}
	}
}

// consolidationUp keeps Never, which the webhook turns into 0s, switching consolidation on
// (karpenter v0.37.7, pkg/controllers/disruption/consolidation.go).
func consolidationUp(e *Edit) {
	if !e.readable("spec.disruption", manifest.Map) || !e.readable(policy, manifest.String) {
		e.markUnknown("spec.disruption")
		return
	}
	switch e.text(policy) {
	case whenEmpty:
	case "", whenUnderutilized:
		if e.has(delay) && e.text(delay) != never && !e.placeholders.In(e.text(delay)) {
			e.report(finding.InvalidField, delay,
				"consolidateAfter is "+e.text(delay)+", but v1beta1 rejects a duration with the default consolidationPolicy, "+whenUnderutilized+".",
				"Delete consolidateAfter, or set consolidationPolicy to "+whenEmpty+".")
		}
		disruption := e.Root.Ensure("spec.disruption")
		if !e.has(policy) {
			disruption.SetAt(0, "consolidationPolicy", manifest.NewString(""))
		}
		e.write(policy, whenEmptyOrUnderutilized)
		if !e.has(delay) {
			disruption.SetAfter("consolidationPolicy", "consolidateAfter", manifest.NewString("0s"))
		}
	default:
		e.report(finding.InvalidField, policy, fmt.Sprintf("consolidationPolicy is %q, which v1beta1 rejects.", e.text(policy)),
			"Write "+whenEmpty+" or "+whenUnderutilized+".")
		e.markUnknown(policy)
		e.Root.Default(delay, manifest.NewString(Unknown))
	}
}

// consolidationDown keeps Never, which the webhook drops, switching consolidation on.
func consolidationDown(e *Edit) {
	if !e.readable("spec.disruption", manifest.Map) || !e.has("spec.disruption") || !e.readable(policy, manifest.String) {
		return
	}
	if p := e.text(policy); p != "" && p != whenEmptyOrUnderutilized || !e.readable(delay, manifest.String) {
		return
	}
	if e.text(delay) == never {
		e.write(policy, whenEmpty)
		return
	}
	if e.has(delay) && !isZero(e.text(delay)) {
		if !e.options.Allows(finding.RollbackLoss) {
			e.report(finding.RollbackLoss, delay,
				fmt.Sprintf("v1beta1 cannot wait %s before it consolidates underutilized nodes, so the policy becomes %s: only empty nodes are "+
					"removed.", e.text(delay), whenEmpty),
				"To consolidate underutilized nodes with no delay instead, add rollback-loss to the option allow.")
			if !e.has(policy) {
				e.at("spec.disruption").SetAt(0, "consolidationPolicy", manifest.NewString(""))
			}
			e.write(policy, whenEmpty)
			return
		}
		e.report(finding.RollbackLoss, delay,
			fmt.Sprintf("v1beta1 consolidates underutilized nodes at once: the delay of %s is lost.", e.text(delay)),
			"To keep the delay and remove only empty nodes, take rollback-loss out of the option allow.")
	}
	e.write(policy, whenUnderutilized)
	e.Root.Drop(delay)
}

func isZero(duration string) bool {
	length, err := time.ParseDuration(duration)
	return err == nil && length == 0
}

// expiryUp writes the default out, since the field triggers drift from 1.0.
// Expiry also becomes forceful (karpenter v1.0.9, pkg/controllers/nodeclaim/expiration/controller.go).
func expiryUp(e *Edit) {
	if isZero(e.text(betaExpiry)) && karpenter.GenerationOf(e.input) == beta {
		reportInstantExpiry(e, betaExpiry)
	}
	e.Root.Move(betaExpiry, poolExpiry)
	e.Root.Default(poolExpiry, manifest.NewString(defaultExpiry))
	if expiry := e.text(poolExpiry); expiry != never && expiry != "" {
		e.report(finding.ForcefulExpiry, poolExpiry,
			fmt.Sprintf("Nodes expire after %s. From Karpenter 1.0, expiry does not wait for disruption budgets or a replacement node, and "+
				"older nodes are drained as soon as 1.0 starts.", expiry),
			"To avoid that, set expireAfter: Never before the controller reaches 1.0. Changing it afterwards replaces the nodes.")
	}
}

func expiryDown(e *Edit) {
	e.Root.Move(poolExpiry, betaExpiry)
}

func resourcesUp(e *Edit) {
	const path = template + ".resources"
	if !e.at(path+".requests").Empty() || e.text(path) != "" {
		e.report(finding.InvalidField, path, "A NodePool cannot set resources. Every v1beta1 version of Karpenter rejects the field.",
			"Delete the field.")
	}
	e.Root.Drop(path)
}

func budgetsDown(e *Edit) {
	if !e.readable(budgets, manifest.List) {
		return
	}
	for i, budget := range e.at(budgets).Items() {
		if !budget.Get("reasons").Empty() {
			e.report(finding.RollbackLoss, item(budgets, i)+".reasons",
				"v1beta1 budgets have no reasons, so this budget will limit drift, consolidation and expiry alike.",
				"Check that the budget suits all three, or remove it.")
		}
		budget.Remove("reasons")
	}
}

const freezeFirst = "Set freezeDrift: true, and remove it once the older controller runs."

// driftIsFrozen reports whether a budget of the NodePool, written or to be added, holds back all drift.
func (e *Edit) driftIsFrozen() bool {
	return e.options.FreezeDrift || slices.ContainsFunc(e.at(budgets).Items(), StopsDrift)
}

func gracePeriodDown(e *Edit) {
	const path = template + ".terminationGracePeriod"
	if e.has(path) {
		e.reportAs(errorIf(!e.driftIsFrozen()), finding.GracePeriodLost, path,
			fmt.Sprintf("v1beta1 has no terminationGracePeriod, so the value %s is lost and drains have no time limit. "+
				"Karpenter 1.0 will mark the NodePool's nodes as drifted.", e.text(path)),
			freezeFirst)
	}
	e.Root.Drop(path)
}
