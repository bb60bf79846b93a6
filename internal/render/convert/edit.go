package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Short names for the API generations, which most rules name.
const (
	alpha = karpenter.Alpha
	beta  = karpenter.Beta
	v1    = karpenter.V1
)

// Paths that many rules use.
const (
	template        = "spec.template.spec"
	classRef        = template + ".nodeClassRef"
	poolKubelet     = template + ".kubelet"
	poolExpiry      = template + ".expireAfter"
	nodeLabels      = "spec.template.metadata.labels"
	nodeAnnotations = "spec.template.metadata.annotations"
	policy          = "spec.disruption.consolidationPolicy"
	delay           = "spec.disruption.consolidateAfter"
	betaExpiry      = "spec.disruption.expireAfter"
	budgets         = "spec.disruption.budgets"

	amiFamily       = "spec.amiFamily"
	amiTerms        = "spec.amiSelectorTerms"
	disks           = "spec.blockDeviceMappings"
	metadataOptions = "spec.metadataOptions"
	hopLimit        = metadataOptions + ".httpPutResponseHopLimit"
	classKubelet    = "spec.kubelet"
)

// An Edit is one NodePool or EC2NodeClass, or an alpha predecessor, that is being converted. Its methods take dotted paths.
type Edit struct {
	*manifest.Object
	*job
	// input is the object that this one is made from.
	input    *manifest.Object
	findings finding.List

	// settings are the global settings that apply to an alpha object.
	settings settings
	// legacy marks an alpha object that stays beside its successor.
	legacy bool
	// inline marks a template that was a Provisioner's own provider block.
	inline bool
	// kubelet is a NodePool's own kubelet, between leaving the NodePool and reaching its EC2NodeClass.
	kubelet *manifest.Node
	// replacedKubelet is the kubelet of the older NodePool of the same name that this one is used instead of.
	replacedKubelet *manifest.Node
	// drifts are the changes to an EC2NodeClass that replace the nodes of its NodePools.
	drifts finding.List
}

func (e *Edit) generation() karpenter.Generation { return karpenter.GenerationOf(e.Object) }

func (e *Edit) isPool() bool { return e.Group() == karpenter.CoreGroup }

func (e *Edit) at(path string) *manifest.Node { return e.Root.At(path) }

func (e *Edit) has(path string) bool { return e.at(path).Exists() }

func (e *Edit) text(path string) string { return e.at(path).Text() }

// converted reports whether the object was written under another API version.
func (e *Edit) converted() bool { return karpenter.GenerationOf(e.input) != e.generation() }

func (e *Edit) setGeneration(g karpenter.Generation) {
	h := g.NodeClass()
	if e.isPool() {
		h = g.NodePool()
	}
	e.at("apiVersion").SetText(h.APIVersion)
	e.at("kind").SetText(h.Kind)
}

// write sets a string, and keeps the quotes and comments of the value that was there.
func (e *Edit) write(path, value string) {
	if n := e.at(path); n != nil {
		n.SetText(value)
		return
	}
	e.Root.Put(path, manifest.NewString(value))
}

// report records a finding about a field.
func (e *Edit) report(code finding.Code, path, message, fix string) {
	e.findings.Add(e.finding(code, keys(path), message, fix))
}

// reportAs is report for a code whose severity depends on the move.
func (e *Edit) reportAs(severity finding.Severity, code finding.Code, path, message, fix string) {
	e.findings.Add(e.finding(code, keys(path), message, fix).As(severity))
}

// errorIf gives the severity of a change that is refused only where it would do harm.
func errorIf(harmful bool) finding.Severity {
	if harmful {
		return finding.Error
	}
	return finding.Warning
}

// refuse records an error and drops the field, so that validation does not report it again.
func (e *Edit) refuse(code finding.Code, path, message, fix string) {
	e.refuseAt(code, keys(path), message, fix)
}

func (e *Edit) refuseAt(code finding.Code, path []string, message, fix string) {
	e.findings.Add(e.finding(code, path, message, fix))
	e.discard(path)
}

// discard removes a refused field, and marks a list item as unknown if that leaves it empty.
func (e *Edit) discard(path []string) {
	parent := e.Root.Get(path[:len(path)-1]...)
	parent.Remove(path[len(path)-1])
	if len(path) > 2 && parent.Empty() && e.Root.Get(path[:len(path)-2]...).Is(manifest.List) {
		parent.SetText(Unknown)
	}
}

// Unknown stands in for a value that an error has left unknown. Being a placeholder, it is exempt
// from validation.
const Unknown = "${karpenter-render:unknown}"

// markUnknown replaces a value with Unknown, so that validation does not report the consequence of an error.
func (e *Edit) markUnknown(path string) {
	e.write(path, Unknown)
}

func (e *Edit) finding(code finding.Code, path []string, message, fix string) finding.Finding {
	f := e.FindingAt(code, path, message, fix)
	if e.inline && e.generation() == alpha {
		f.Resource, f.Field = e.input.Resource(), strings.Replace(f.Field, "spec", "spec.provider", 1)
	}
	return f
}

// readable reports whether a rule can rely on a value: it is absent, or of the given kind and no
// placeholder. Otherwise it records why not.
func (e *Edit) readable(path string, kind manifest.Kind) bool {
	n := e.at(path)
	switch {
	case n.Text() == Unknown:
	case e.placeholders.In(n.Text()):
		e.reportHidden(keys(path))
	case n.Exists() && n.Kind != kind:
		e.report(finding.InvalidField, path, fmt.Sprintf("The value is %s, and must be %s.", n.Kind, kind), "Correct the value.")
		e.markUnknown(path)
	default:
		return true
	}
	return false
}

func (e *Edit) reportHidden(path []string) {
	e.findings.Add(e.finding(finding.HiddenValue, path, "A placeholder hides a value that the conversion has to read.",
		"Write the literal value, or substitute it before this render."))
}

// dropEmpty drops a list or map that the API server would store empty, having pruned its nulls.
// An empty one changes the drift hash where an absent one does not, and the webhook drops it too.
func (e *Edit) dropEmpty(path string) {
	if n := e.at(path); n.Empty() || n.Is(manifest.Map) && !slices.ContainsFunc(n.Children, (*manifest.Node).Exists) {
		e.Root.Drop(path)
	}
}

func (e *Edit) unannotate(names ...string) {
	e.Unannotate(func(key string) bool { return slices.Contains(names, key) })
}

// fromAtLeast reports whether the release that runs now is known, and no older than one.
func (j *job) fromAtLeast(first string) bool {
	return !j.options.From.IsZero() && j.options.From.AtLeast(first)
}

// fromBetween reports whether the release that runs now is known, and in a half-open range.
func (j *job) fromBetween(first, end string) bool {
	return j.fromAtLeast(first) && j.options.From.Before(end)
}

func keys(path string, more ...string) []string {
	return append(strings.FieldsFunc(path, func(r rune) bool { return r == '.' }), more...)
}

func item(path string, index int) string {
	return fmt.Sprintf("%s.%d", path, index)
}

func entry(key, value string) *manifest.Node {
	return manifest.NewString(value).Named(key)
}
