package convert

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// On 1.0 a NodePool's own kubelet is JSON in an annotation. This file writes and reads that text.

// unquotedFields are the kubelet's numbers and booleans. A placeholder for one is written without
// quotes, so that the text is the right JSON once it is substituted.
const unquotedFields = "maxPods|podsPerCore|evictionMaxPodGracePeriod|imageGCHighThresholdPercent|imageGCLowThresholdPercent|cpuCFSQuota"

var unquotedValue = regexp.MustCompile(`("(?:` + unquotedFields + `)":)([^",]+?)(,"|}$)`)

// annotateKubelet keeps a NodePool's kubelet as the webhook does, which replaces no node.
func annotateKubelet(pool *Edit, alsoOnClass bool) {
	if pool.kubelet == nil {
		return
	}
	report := func(code finding.Code, message, fix string) {
		f := pool.Finding(code, "", message, fix)
		pool.findings.Add(f.At(cmp.Or(pool.kubelet.Position, f.Position)))
	}
	text, writable := pool.kubeletJSON()
	switch {
	case pool.target.Before("1.0.4") && !alsoOnClass:
		report(finding.KubeletStranded,
			"The kubelet block can only be kept in an annotation, which Karpenter ignores for new nodes before 1.0.4.", "Use Karpenter 1.0.14.")
	case !writable:
		report(finding.HiddenValue,
			"A placeholder stands for a whole list or map in the kubelet block, which has to be written as JSON for Karpenter 1.0.",
			"Write the literal list or map. Its individual values may be placeholders.")
	case !alsoOnClass:
		report(finding.KubeletAnnotated, "The kubelet block is kept in an annotation that only Karpenter 1.0 reads. No node is replaced.",
			"Before you upgrade to 1.1, set sharedKubelet: split to move it to the EC2NodeClass.")
	}
	if pool.converted() {
		pool.Annotate(karpenter.KubeletAnnotation, text)
		pool.Annotation(karpenter.KubeletAnnotation).SingleQuote()
	}
	if pool.converted() && !alsoOnClass {
		pool.Annotation(karpenter.KubeletAnnotation).AddComments(pool.kubelet.Comments()...)
	}
}

// kubeletJSON is not writable where a placeholder stands for a list, a map or a field's name.
func (e *Edit) kubeletJSON() (text string, writable bool) {
	fields := map[string]string{}
	writable = true
	for _, n := range e.kubelet.Entries() {
		fields[n.Key] = sortedJSON(n)
		hidden := e.placeholders.In(n.Value)
		if hidden && slices.Contains(strings.Split(unquotedFields, "|"), n.Key) && !strings.ContainsAny(n.Value, `",`) {
			fields[n.Key] = n.Value
		} else if hidden || e.placeholders.In(n.Key) {
			writable = false
		}
	}
	var members []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		members = append(members, strconv.Quote(key)+":"+fields[key])
	}
	// Go's encoder escapes these for HTML, which would hide a placeholder such as <NAME>.
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace("{" + strings.Join(members, ",") + "}"), writable
}

// readKubeletAnnotation treats the annotation on a v1 NodePool as that NodePool's own kubelet.
func readKubeletAnnotation(e *Edit) {
	n := e.Annotation(karpenter.KubeletAnnotation)
	if n == nil {
		return
	}
	var kubelet *manifest.Node
	if text := e.quotePlaceholders(n.Value); json.Valid([]byte(text)) {
		kubelet = manifest.FromText(text).Parsed().Root
	}
	if !kubelet.Is(manifest.Map) {
		e.findings.Add(e.FindingAt(finding.InvalidField, keys("metadata.annotations", karpenter.KubeletAnnotation),
			"The annotation must hold a JSON object. The controller fails on any other value, an empty one too.",
			"Delete the annotation, or correct it."))
		return
	}
	for _, below := range kubelet.Walk() {
		below.Position = n.Position
	}
	for _, field := range kubelet.Entries() {
		if e.placeholders.In(field.Value) {
			field.Unquote()
		}
	}
	normalizeKubelet(kubelet)
	e.kubelet = kubelet
}

// quotePlaceholders makes valid JSON of what kubeletJSON wrote.
func (e *Edit) quotePlaceholders(text string) string {
	for at := 0; ; {
		match := unquotedValue.FindStringSubmatchIndex(text[at:])
		if match == nil {
			return text
		}
		start, end := at+match[4], at+match[5]
		value := text[start:end]
		if e.placeholders.In(value) {
			value = strconv.Quote(value)
		}
		text, at = text[:start]+value+text[end:], start+len(value)
	}
}
