package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

var (
	// qualifiedName allows for the escapes of JSON pointers, JSONPath, regular expressions and --set.
	qualifiedName = regexp.MustCompile(`karpenter\\*\.(?:sh|k8s\\*\.aws)(?:\\*/|~1)[a-z0-9]+(?:-[a-z0-9]+)*`)
	// underscored is a metric, or a key as Prometheus spells it in a label.
	underscored = regexp.MustCompile(`[\w.$]*karpenter_\w+`)
	// assigned follows the name of a user's own variable or recording rule, however much it looks like a metric.
	assigned = regexp.MustCompile(`^(?::|"?\s*=[^=~]|"\s*\{\s*\}?\s*$)`)
	kindWord = regexp.MustCompile(`\b(?:AWSNodeTemplate|awsnodetemplates?|(?:provisioner|machine)s?\.karpenter\.sh|` +
		`Machine(?:Launched|Registered|Initialized|Empty|Expired|Drifted))\b`)
	kubectlKind = regexp.MustCompile(`\bkubectl\s.*\b(?:get|describe|delete|edit|patch|label|annotate|wait)\s+` +
		`(?:\S+,)?(provisioners?)(?:[\s/,]|$)`)
	dottedValue = regexp.MustCompile(`(\.Values\.\S*)?\b(settings\.(?:aws|featureGates)\.\w+)`)
	unescape    = strings.NewReplacer(`\`, "", "~1", "/")
	underscore  = strings.NewReplacer(".", "_", "/", "_", "-", "_")
)

// A scanner finds the names that are unmistakable in any line of text.
type scanner struct {
	installs *discover.Installs
	target   release.Release
	// labelNames maps each removed key, as Prometheus spells it in a label, to the key.
	labelNames map[string]string
}

const anyKey = release.WorkloadKey | release.Annotation

func newScanner(installs *discover.Installs, target release.Release) scanner {
	s := scanner{installs, target, map[string]string{}}
	for c := range release.AllChanges(anyKey) {
		s.labelNames[underscore.Replace(c.Old)] = c.Old
	}
	return s
}

// A match is a removed name at a column.
type match struct {
	change release.Change
	code   finding.Code
	column int
}

func (s scanner) scan(f *outline.File) finding.List {
	var findings finding.List
	aboutKarpenter := strings.Contains(f.Text, "arpenter")
	at, upstream := finding.Position{File: f.Path}, upstreamLines(f)
	for line := range strings.Lines(withoutOwnAnnotations(f.Text)) {
		at.Line++
		if upstream(at.Line) {
			continue
		}
		matches := slices.Concat(s.qualified(line), s.underscored(line), s.words(line, aboutKarpenter))
		if aboutKarpenter && strings.Contains(line, "settings.") && !s.installs.IsParameter(f, at.Line) {
			matches = append(matches, s.dotted(line)...)
		}
		for _, m := range matches {
			found := report(m.change, m.code, at)
			if isCommentedOut(line[:m.column]) {
				found.Severity = finding.Info
			}
			findings.Add(found)
		}
	}
	return findings
}

// upstreamLines tells the lines of the schemas in Karpenter's own CRDs, whose prose and rules
// speak of old names in every release.
func upstreamLines(f *outline.File) func(line int) bool {
	var spans [][2]int
	for _, root := range f.Roots {
		if root.Get("kind").Text() != "CustomResourceDefinition" || !release.IsCRDName(root.At("metadata.name").Text()) ||
			!root.Get("spec").Is(manifest.Map) {
			continue
		}
		span := [2]int{root.Get("spec").Line}
		for _, n := range root.Get("spec").Walk() {
			span[1] = max(span[1], n.Line)
		}
		spans = append(spans, span)
	}
	return func(line int) bool {
		return slices.ContainsFunc(spans, func(span [2]int) bool { return span[0] < line && line <= span[1] })
	}
}

// isCommentedOut reports whether a comment has begun in the start of a line.
func isCommentedOut(before string) bool {
	trimmed := strings.TrimSpace(before)
	code, _, trailing := strings.Cut(before, " # ")
	return strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//") || trailing && strings.Count(code, `"`)%2 == 0
}

func (s scanner) qualified(line string) []match {
	var matches []match
	for _, span := range qualifiedName.FindAllStringIndex(line, -1) {
		name := unescape.Replace(line[span[0]:span[1]])
		if change, ok := s.target.Removed(anyKey, "", name); ok {
			matches = append(matches, match{change, finding.DeadKey, span[0]})
		} else if change, ok := s.target.Removed(release.APIVersion, "", name); ok {
			matches = append(matches, match{change, finding.DeadAPI, span[0]})
		}
	}
	if column := strings.Index(line, karpenter.GlobalSettings); column >= 0 {
		if change, ok := s.target.Removed(release.Setting, "", karpenter.GlobalSettings); ok {
			matches = append(matches, match{change, finding.DeadSetting, column})
		}
	}
	return matches
}

func (s scanner) underscored(line string) []match {
	if !strings.Contains(line, metricPrefix) {
		return nil
	}
	var matches []match
	for _, span := range underscored.FindAllStringIndex(line, -1) {
		before, rest, _ := strings.Cut(line[span[0]:span[1]], metricPrefix)
		name := metricPrefix + rest
		if change, ok := s.target.Removed(anyKey, "", s.labelNames[name]); ok {
			change.Old = name
			if change.New != "" {
				change.New, change.Note = strings.ReplaceAll(underscore.Replace(change.New), ":", "_"), ""
			}
			matches = append(matches, match{change, finding.DeadKey, span[0]})
		} else if change, ok := removedMetric(name, s.target); ok && isNamespace(before) && !assigned.MatchString(line[span[1]:]) {
			matches = append(matches, match{change, finding.DeadMetric, span[0]})
		}
	}
	return matches
}

// isNamespace reports whether the text before a metric's name leaves it a metric, as a monitoring
// service's dotted prefix does and a variable's does not.
func isNamespace(before string) bool {
	first, _, _ := strings.Cut(before, ".")
	return before == "" || strings.HasSuffix(before, ".") && !slices.Contains([]string{"", "$", "var", "local", "module", "each"}, first)
}

// words finds kinds in scripts and code. After "kind:" they are left to removedKinds, which can see the API version.
func (s scanner) words(line string, aboutKarpenter bool) []match {
	var spans [][]int
	if strings.Contains(line, "NodeTemplate") || strings.Contains(line, "nodetemplate") || strings.Contains(line, ".karpenter.sh") ||
		aboutKarpenter && strings.Contains(line, "Machine") {
		spans = kindWord.FindAllStringIndex(line, -1)
	}
	if found := kubectlKind.FindStringSubmatchIndex(line); found != nil {
		spans = append(spans, found[2:])
	}
	var matches []match
	for _, span := range spans {
		isHeader := strings.HasSuffix(strings.Trim(line[:span[0]], ` "':=`), "kind")
		if change, ok := s.target.Removed(release.Kind, "", strings.TrimSuffix(line[span[0]:span[1]], ".karpenter.sh")); ok && !isHeader {
			matches = append(matches, match{change, finding.DeadKind, span[0]})
		}
	}
	return matches
}

// dotted finds the chart's settings in a syntax that is not parsed, unless a template is reading them.
func (s scanner) dotted(line string) []match {
	var matches []match
	for _, found := range dottedValue.FindAllStringSubmatchIndex(line, -1) {
		if change, ok := s.target.Removed(release.ChartValue, "", line[found[4]:found[5]]); ok && found[2] < 0 {
			matches = append(matches, match{change, finding.DeadValue, found[4]})
		}
	}
	return matches
}
