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

// referenceDown restores the beta spelling where the webhook recorded it, since beta hashes it as written.
func referenceDown(e *Edit) {
	var recorded struct{ APIVersion, Kind, Name string }
	err := json.Unmarshal([]byte(e.Annotation(referenceAnnotation).Text()), &recorded)
	e.unannotate(referenceAnnotation)
	if err != nil || recorded.Name != e.text(classRef+".name") {
		if group := e.text(classRef + ".group"); group != "" && group != karpenter.AWSGroup && !e.placeholders.In(group) {
			e.reportAs(errorIf(!e.driftIsFrozen()), finding.ReferenceCorrected, classRef+".group",
				fmt.Sprintf("The wrong group %s is dropped, so Karpenter 1.0 marks the NodePool's nodes as drifted.", group), freezeFirst)
		}
		e.Root.Drop(classRef + ".group")
		return
	}
	e.Root.Move(classRef+".group", classRef+".apiVersion")
	for _, field := range [][2]string{{"apiVersion", recorded.APIVersion}, {"kind", recorded.Kind}} {
		if e.write(classRef+"."+field[0], field[1]); field[1] == "" {
			e.Root.Drop(classRef + "." + field[0])
		}
	}
}

// consolidationUp keeps Never, which the webhook turns into 0s, switching consolidation on.
func consolidationUp(e *Edit) {
	if !e.readable("spec.disruption", manifest.Map) || !e.readable(policy, manifest.String) {
		e.excuse("spec.disruption")
		return
	}
	switch e.text(policy) {
	case whenEmpty:
	case "", whenUnderutilized:
		if e.has(delay) && e.text(delay) != never && !e.placeholders.In(e.text(delay)) {
			e.report(finding.InvalidField, delay, "v1beta1 refuses a duration with the policy "+whenUnderutilized+", which is its default.",
				"Delete consolidateAfter, or write the policy "+whenEmpty+".")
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
		e.report(finding.InvalidField, policy, fmt.Sprintf("v1beta1 has no policy %s.", e.text(policy)), "Write "+whenEmpty+" or "+whenUnderutilized+".")
		e.excuse(policy)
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
				fmt.Sprintf("v1beta1 cannot wait %s before it consolidates underutilized nodes, so the policy becomes %s: only empty nodes are removed.", e.text(delay), whenEmpty),
				"To consolidate underutilized nodes with no delay instead, add rollback-loss to the option allow.")
			if !e.has(policy) {
				e.at("spec.disruption").SetAt(0, "consolidationPolicy", manifest.NewString(""))
			}
			e.write(policy, whenEmpty)
			return
		}
		e.report(finding.RollbackLoss, delay, fmt.Sprintf("v1beta1 consolidates underutilized nodes at once: the delay of %s is lost.", e.text(delay)),
			"To keep the delay and remove only empty nodes, take rollback-loss out of the option allow.")
	}
	e.write(policy, whenUnderutilized)
	e.Root.Drop(delay)
}

func isZero(duration string) bool {
	length, err := time.ParseDuration(duration)
	return err == nil && length == 0
}

// expiryUp writes the default out, since the field is hashed from 1.0.
func expiryUp(e *Edit) {
	if isZero(e.text(betaExpiry)) && karpenter.GenerationOf(e.input) == beta {
		reportInstantExpiry(e, betaExpiry)
	}
	e.Root.Move(betaExpiry, poolExpiry)
	e.Root.Default(poolExpiry, manifest.NewString(defaultExpiry))
	if expiry := e.text(poolExpiry); expiry != never && expiry != "" {
		e.report(finding.ForcefulExpiry, poolExpiry,
			fmt.Sprintf("Nodes expire after %s. From 1.0 expiry no longer waits for budgets or a replacement node, and older nodes drain when 1.0 starts.", expiry),
			"Accept that, or set the expiry to Never before the controller reaches 1.0; changing it afterwards replaces the nodes.")
	}
}

func expiryDown(e *Edit) {
	e.Root.Move(poolExpiry, betaExpiry)
}

func resourcesUp(e *Edit) {
	const path = template + ".resources"
	if !e.at(path+".requests").Empty() || e.text(path) != "" {
		e.report(finding.InvalidField, path, "A pool cannot have resources: every beta release refused them.", "Delete the field.")
	}
	e.Root.Drop(path)
}

func budgetsDown(e *Edit) {
	if !e.readable(budgets, manifest.List) {
		return
	}
	for i, budget := range e.at(budgets).Items() {
		if !budget.Get("reasons").Empty() {
			e.report(finding.RollbackLoss, item(budgets, i)+".reasons", "A v1beta1 budget has no reasons, so this one now limits drift, consolidation and expiry alike.",
				"Check that the budget suits all three, or remove it.")
		}
		budget.Remove("reasons")
	}
}

const freezeFirst = "Set freezeDrift: true, and lift it once the older controller runs."

// driftIsFrozen reports whether a budget of the pool, written or to be added, holds back all drift.
func (e *Edit) driftIsFrozen() bool {
	return e.options.FreezeDrift || slices.ContainsFunc(e.at(budgets).Items(), StopsDrift)
}

func gracePeriodDown(e *Edit) {
	const path = template + ".terminationGracePeriod"
	if e.has(path) {
		e.reportAs(errorIf(!e.driftIsFrozen()), finding.GracePeriodLost, path,
			fmt.Sprintf("v1beta1 has no terminationGracePeriod, so %s is lost and drains wait for ever. Karpenter 1.0 marks the NodePool's nodes as drifted.", e.text(path)),
			freezeFirst)
	}
	e.Root.Drop(path)
}
