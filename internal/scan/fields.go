package scan

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// The alpha kinds stay beside their successors for as long as they are served. A v1beta1 object
// becomes v1 at 1.0, one release before its version goes.
const (
	alphaFieldsGone = "0.33"
	betaFieldsGone  = "1.0"
)

// ownFields has the paths that no other project is known to have. A row covers the fields below it.
func ownFields() table {
	const kubelet = "Use spec.kubelet of the pool's EC2NodeClass."
	const group = "Use group in its place, with the value karpenter.k8s.aws."
	return table{
		{name: "spec.ttlSecondsAfterEmpty", gone: alphaFieldsGone, next: "spec.disruption.consolidateAfter",
			advice: "Use spec.disruption.consolidateAfter, a duration such as 30s, with consolidationPolicy: WhenEmpty."},
		{name: "spec.ttlSecondsUntilExpired", gone: alphaFieldsGone, next: "spec.disruption.expireAfter"},
		{name: "spec.amiSelector", gone: alphaFieldsGone, next: "spec.amiSelectorTerms"},
		{name: "spec.disruption.expireAfter", gone: betaFieldsGone, next: "spec.template.spec.expireAfter"},
		{name: "spec.template.spec.kubelet", gone: betaFieldsGone, next: "spec.kubelet", advice: kubelet},
		{name: "spec.template.spec.nodeClassRef.apiVersion", gone: betaFieldsGone, next: "spec.template.spec.nodeClassRef.group", advice: group},
		{name: "spec.nodeClassRef.apiVersion", gone: betaFieldsGone, next: "spec.nodeClassRef.group", advice: group},
	}
}

// poolFields has the paths of a Provisioner that other kinds have too, NodeClaim among them.
func poolFields() table {
	return table{
		{name: "spec.requirements", gone: alphaFieldsGone, next: "spec.template.spec.requirements"},
		{name: "spec.taints", gone: alphaFieldsGone, next: "spec.template.spec.taints"},
		{name: "spec.startupTaints", gone: alphaFieldsGone, next: "spec.template.spec.startupTaints"},
		{name: "spec.labels", gone: alphaFieldsGone, next: "spec.template.metadata.labels"},
		{name: "spec.annotations", gone: alphaFieldsGone, next: "spec.template.metadata.annotations"},
		{name: "spec.limits.resources", gone: alphaFieldsGone, next: "spec.limits"},
		{name: "spec.provider", gone: alphaFieldsGone, advice: "Set it on the pool's EC2NodeClass."},
	}
}

// classFields has the paths of an AWSNodeTemplate that other kinds have too.
func classFields() table {
	return table{{name: "spec.launchTemplate", gone: alphaFieldsGone, advice: "Remove it: Karpenter makes its own launch templates."}}
}

// likelyFields has the paths that are Karpenter's in a file about its kinds, unless they are aimed at another.
func likelyFields() table {
	return table{
		{name: "spec.kubeletConfiguration", gone: alphaFieldsGone, next: "spec.template.spec.kubelet"},
		{name: "spec.consolidation", gone: alphaFieldsGone, next: "spec.disruption.consolidationPolicy"},
		{name: "spec.providerRef", gone: alphaFieldsGone, next: "spec.template.spec.nodeClassRef"},
		{name: "spec.subnetSelector", gone: alphaFieldsGone, next: "spec.subnetSelectorTerms"},
		{name: "spec.securityGroupSelector", gone: alphaFieldsGone, next: "spec.securityGroupSelectorTerms"},
	}
}

// fieldsOf returns the paths to look for in text that is aimed at a kind, or at an unknown one.
func fieldsOf(kind string) table {
	common := slices.Concat(ownFields(), likelyFields())
	switch kind {
	case "NodePool", "Provisioner":
		return slices.Concat(common, poolFields())
	case "EC2NodeClass", "AWSNodeTemplate":
		return slices.Concat(common, classFields())
	case "", "NodeClaim", "Machine":
		return common
	}
	return ownFields()
}

// mayHaveFields reports whether a text names one of Karpenter's kinds, and a spec.
func mayHaveFields(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return has("spec") && (slices.ContainsFunc([]string{
		"NodePool", "nodepool", "EC2NodeClass", "ec2nodeclass", "NodeClaim", "nodeclaim", "Provisioner", "AWSNodeTemplate", "awsnodetemplate",
	}, has) || has("provisioner") && (has("karpenter") || has("kubectl")))
}

var (
	// fieldPath is a JSON pointer or a dotted path from its first spec on, after whatever leads to the object.
	fieldPath = regexp.MustCompile(`([\w.]*?)\b(spec(?:[./]\w+)+)`)
	// ownVariable leads to a user's value, which only looks like a field.
	ownVariable = regexp.MustCompile(`\bValues\.|^(?:var|local|each)\.`)
)

// deadFields finds the paths of fields that have moved, in patches, policies and scripts.
func deadFields(f *outline.File, target release.Release) finding.List {
	if !mayHaveFields([]byte(f.Text)) {
		return nil
	}
	var findings finding.List
	aims := map[int]string{}
	for m := range f.Maps() {
		kind := aimOf(m)
		if kind != "" {
			for _, n := range m.Walk() {
				aims[n.Line] = kind
			}
		}
		for _, patch := range outline.Flatten(m.Get("patch")) {
			findings.Add(deadInPatch(patch, kind, target)...)
		}
	}
	at, upstream := finding.Position{File: f.Path}, upstreamLines(f)
	for line := range strings.Lines(withoutOwnAnnotations(f.Text)) {
		if at.Line++; strings.Contains(line, "spec") && !upstream(at.Line) {
			findings.Add(deadInLine(line, at, fieldsOf(aims[at.Line]), target)...)
		}
	}
	return findings
}

// aimOf returns the kind that a patch, a replacement or an ignoreDifferences entry is for, if the map is one.
func aimOf(m *manifest.Node) string {
	selector := cmp.Or(m.Get("target"), m.Get("select"))
	if cmp.Or(m.Get("jsonPointers"), m.Get("jqPathExpressions"), m.Get("fieldPath")) != nil {
		selector = m
	}
	if group := selector.Get("group").Text(); group != "" && !strings.Contains(group, "karpenter") {
		return group // another project's NodePool is none of Karpenter's kinds
	}
	return selector.Get("kind").Text()
}

func deadInLine(line string, at finding.Position, fields table, target release.Release) finding.List {
	var findings finding.List
	for _, found := range fieldPath.FindAllStringSubmatchIndex(line, -1) {
		written := line[found[4]:found[5]]
		dead, ok := fields.judgeValue(strings.ReplaceAll(written, "/", "."), target)
		if !ok || ownVariable.MatchString(line[found[2]:found[3]]) {
			continue
		}
		if strings.HasPrefix(written, "spec/") {
			dead.Name, dead.Successor = pointer(dead.Name), pointer(dead.Successor)
		}
		f := dead.finding(finding.DeadField, at)
		if isCommentedOut(line[:found[4]]) {
			f.Severity = finding.Info
		}
		findings.Add(f)
	}
	return findings
}

func pointer(dotted string) string {
	if dotted == "" {
		return ""
	}
	return "/" + strings.ReplaceAll(dotted, ".", "/")
}

// deadInPatch finds the fields that are written as keys: in a merge patch, or in an operation's value.
func deadInPatch(patch *manifest.Node, kind string, target release.Release) finding.List {
	apiVersion := patch.Get("apiVersion").Text()
	if _, old := apiVersions().judge(apiVersion, target); old || kind == "" && !strings.HasPrefix(apiVersion, "karpenter.") {
		return nil // the line with an old version has the finding
	}
	var findings finding.List
	var above []string
	fields := fieldsOf(cmp.Or(kind, patch.Get("kind").Text()))
	if patch.Get("op") != nil {
		above, patch = strings.Split(strings.TrimPrefix(patch.Get("path").Text(), "/"), "/"), patch.Get("value")
	}
	for path, n := range patch.Walk() {
		if dead, ok := fields.judge(strings.Join(slices.Concat(above, path), "."), target); ok && len(path) > 0 {
			findings.Add(dead.finding(finding.DeadField, n.Position))
		}
	}
	return findings
}
