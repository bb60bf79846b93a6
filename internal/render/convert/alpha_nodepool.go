package convert

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func nodeMetadataUp(e *Edit) {
	e.moveUnlessEmpty("spec.labels", nodeLabels)
	e.moveUnlessEmpty("spec.annotations", nodeAnnotations)
}

func (e *Edit) moveUnlessEmpty(from, to string) {
	e.dropEmpty(from)
	e.Root.Move(from, to)
}

// taintsUp removes empty values, which beta's pattern refuses.
func taintsUp(e *Edit) {
	// The taint that retires a Provisioner would keep every pod off its successor too.
	if e.at("spec.taints").RemoveFunc(isLegacyTaint) {
		e.report(finding.LegacyTaint, "spec.taints",
			"The taint "+legacyTaint+" moves pods off the Provisioner, so it is not copied to the NodePool.", "Nothing to do.")
	}
	for _, key := range []string{"taints", "startupTaints"} {
		for _, taint := range e.at("spec." + key).Items() {
			if value := taint.Get("value"); value.Is(manifest.Null) || value.Is(manifest.String) && value.Value == "" {
				taint.Remove("value")
			}
		}
		e.moveUnlessEmpty("spec."+key, template+"."+key)
	}
}

// A defaultRequirement is one that alpha's webhook added unless the NodePool had one of the keys.
type defaultRequirement struct {
	key, operator string
	values        []string
	unless        []string
}

func alphaRequirements() []defaultRequirement {
	anyType := []string{
		"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type",
		karpenter.AWSGroup + "/instance-family", karpenter.AWSGroup + "/instance-category", karpenter.AWSGroup + "/instance-generation",
	}
	return []defaultRequirement{
		{"kubernetes.io/os", "In", []string{"linux"}, []string{"kubernetes.io/os", "beta.kubernetes.io/os"}},
		{"kubernetes.io/arch", "In", []string{"amd64"}, []string{"kubernetes.io/arch", "beta.kubernetes.io/arch"}},
		{karpenter.CoreGroup + "/capacity-type", "In", []string{"on-demand"}, []string{karpenter.CoreGroup + "/capacity-type"}},
		{karpenter.AWSGroup + "/instance-category", "In", []string{"c", "m", "r"}, anyType},
		{karpenter.AWSGroup + "/instance-generation", "Gt", []string{"2"}, anyType},
	}
}

// requirementsUp writes out what alpha's webhook added. Beta adds nothing, and would launch spot and arm64
// (karpenter-provider-aws v0.32.10, pkg/apis/v1alpha5/provisioner.go).
func requirementsUp(e *Edit) {
	const from = "spec.requirements"
	defer e.Root.Move(from, template+".requirements")
	if !e.readable(from, manifest.List) {
		return
	}
	var written []string
	for i := range e.at(from).Items() {
		key := item(from, i) + ".key"
		if e.readable(item(from, i), manifest.Map) && e.readable(key, manifest.String) {
			written = append(written, e.text(key))
		}
		if e.text(key) == karpenter.AWSGroup+"/instance-pods" {
			e.report(finding.NoSuccessor, key,
				"The label karpenter.k8s.aws/instance-pods has no replacement in v1beta1, so a NodePool cannot require it.",
				"Select instance types by size or CPU count instead.")
			e.markUnknown(key)
		}
	}
	if !e.has(from) {
		e.at("spec").SetAt(0, "requirements", manifest.NewList())
	}
	for _, r := range alphaRequirements() {
		if slices.ContainsFunc(r.unless, func(key string) bool { return slices.Contains(written, key) }) {
			continue
		}
		e.at(from).Append(manifest.NewMap(entry("key", r.key), entry("operator", r.operator), manifest.NewStrings(r.values...).Named("values")))
		if label := e.at(nodeLabels).Get(r.key); label.Exists() && r.operator == "In" && !slices.Contains(r.values, label.Value) {
			e.findings.Add(e.finding(finding.LabelClash, nil,
				fmt.Sprintf("The label %s is %q, but the Provisioner requires %v by default, and so does the NodePool. No node can match both.", r.key,
					label.Value, r.values),
				"Replace the label with a requirement.").At(label.Position))
		}
	}
}

func kubeletConfigurationUp(e *Edit) {
	const from, runtime = "spec.kubeletConfiguration", "spec.kubeletConfiguration.containerRuntime"
	if !e.readable(from, manifest.Map) {
		e.Root.Drop(from)
	}
	if e.readable(runtime, manifest.String) && e.has(runtime) && e.text(runtime) != "containerd" {
		e.report(finding.NoSuccessor, runtime,
			fmt.Sprintf("containerRuntime is %q, but a NodePool has no such field. Its nodes always run containerd.", e.text(runtime)),
			"Move the workloads to containerd, then delete the field.")
	}
	e.Root.Drop(runtime)
	if e.settings.fixedPodDensity {
		e.Root.Default(from+".maxPods", manifest.NewInt(110))
	}
	quoteReserved(e.at(from))
	e.moveUnlessEmpty(from, poolKubelet)
}

// providerRefUp never copies the old kind: beta tolerates it, but from 1.1 such a NodePool is ignored
// (karpenter v1.1.0, pkg/utils/nodepool/nodepool.go).
func providerRefUp(e *Edit) {
	const from = "spec.providerRef"
	e.Root.DropEmpty("spec.provider")
	if !e.has(from) {
		e.report(finding.InvalidField, "spec", "The Provisioner has neither provider nor providerRef.",
			"Add a providerRef. If this is a patch, render the kustomization that uses it.")
		e.Root.Drop(from)
		e.markUnknown(classRef + ".name")
	} else if e.readable(from, manifest.Map) {
		h := beta.NodeClass()
		e.at(from).SetAt(0, "kind", manifest.NewString(h.Kind))
		e.at(from).SetAt(0, "apiVersion", manifest.NewString(h.APIVersion))
	}
	e.Root.Move(from, classRef)
}

func limitsUp(e *Edit) {
	if e.readable("spec.limits", manifest.Map) && e.has("spec.limits") {
		if resources := e.at("spec.limits").Take("resources"); resources != nil {
			e.Root.Put("spec.limits", resources)
		}
	}
	e.Root.DropEmpty("spec.limits")
}

// weightUp drops a zero, which means the same as no weight and which beta refuses.
func weightUp(e *Edit) {
	if weight, ok := e.at("spec.weight").Int(); ok && weight == 0 {
		e.Root.Drop("spec.weight")
	}
}

// disruptionUp always writes a policy and an expiry: alpha did nothing unless asked, and beta does both by default.
func disruptionUp(e *Edit) {
	const consolidation, whenIdle, whenOld = "spec.consolidation", "spec.ttlSecondsAfterEmpty", "spec.ttlSecondsUntilExpired"
	consolidates := e.readable(consolidation, manifest.Map) && e.readable(consolidation+".enabled", manifest.Bool) &&
		e.text(consolidation+".enabled") == "true"
	idle, old := e.ttl(whenIdle, time.Second), e.ttl(whenOld, time.Hour, time.Minute, time.Second)
	if consolidates && e.has(whenIdle) {
		e.report(finding.InvalidField, whenIdle,
			"The Provisioner sets both consolidation.enabled and ttlSecondsAfterEmpty, which Karpenter rejects.", "Keep one of the two.")
	}
	if old == "0s" {
		reportInstantExpiry(e, whenOld)
	}
	for _, from := range [][2]string{{consolidation, policy}, {whenIdle, delay}, {whenOld, betaExpiry}} {
		if e.Root.Move(from[0], from[1]) == nil {
			e.Root.Put(from[1], manifest.NewString(""))
		}
	}
	e.Root.Put(policy, manifest.NewString(whenEmpty))
	e.write(delay, idle)
	e.write(betaExpiry, old)
	if consolidates {
		e.write(policy, whenUnderutilized)
		e.Root.Drop(delay)
	}
}

// ttl turns seconds into a duration in the first unit that holds it whole. No TTL means Never.
func (e *Edit) ttl(path string, units ...time.Duration) string {
	if !e.readable(path, manifest.Number) || !e.has(path) {
		return never
	}
	seconds, whole := e.at(path).Int()
	if !whole || seconds < 0 || seconds > math.MaxInt64/int64(time.Second) {
		e.report(finding.InvalidField, path,
			"The TTL is "+e.at(path).Spelt()+", and must be a whole number of seconds from zero to about 292 years.",
			"Correct it, or remove it for no limit.")
		return never
	}
	length := time.Duration(seconds) * time.Second
	if length == 0 {
		return "0s"
	}
	unit := units[slices.IndexFunc(units, func(unit time.Duration) bool { return length%unit == 0 })]
	// A unit prints as 1h0m0s, 1m0s or 1s.
	return fmt.Sprintf("%d%c", length/unit, unit.String()[1])
}

func reportInstantExpiry(e *Edit, path string) {
	e.report(finding.InstantExpiry, path, "The expiry is "+e.at(path).Spelt()+", so Karpenter will expire every node as soon as it launches.",
		"For nodes that do not expire, remove ttlSecondsUntilExpired from a Provisioner, or set expireAfter: Never on a NodePool.")
}
