package scan

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// mayHaveFields reports whether a text names one of Karpenter's kinds, and a spec.
func mayHaveFields(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if !has("spec") {
		return false
	}
	for _, kind := range karpenter.Kinds() {
		resource := strings.ToLower(kind.Name)
		switch kind.Name {
		case karpenter.Machine, karpenter.NodeOverlay: // too common a word, and a kind with no changed field
		case karpenter.Provisioner:
			if has(kind.Name) || has(resource) && (has("karpenter") || has("kubectl")) {
				return true
			}
		default:
			if has(kind.Name) || has(resource) {
				return true
			}
		}
	}
	return false
}

// mayBePatch reports whether a text that names no kind may be a patch for a changed field. Its target is in another file.
func mayBePatch(text []byte) bool {
	if !bytes.Contains(text, []byte("spec")) {
		return false
	}
	pointers, keys := patchSigns()
	if bytes.Contains(text, []byte("/spec/")) && slices.ContainsFunc(pointers, func(p []byte) bool { return bytes.Contains(text, p) }) {
		return true
	}
	// One pass over the keys, since this runs on every file of a repository.
	for before := range bytes.SplitSeq(text, []byte(":")) {
		start := len(before)
		for start > 0 && unicode.IsLetter(rune(before[start-1])) {
			start--
		}
		if keys[string(before[start:])] {
			return true
		}
	}
	return false
}

// patchSigns returns the JSON pointers of the changed fields, and those of their keys that other kinds seldom have.
var patchSigns = sync.OnceValues(func() (pointers [][]byte, keys map[string]bool) {
	keys = map[string]bool{}
	for c := range release.AllChanges(release.Field | release.Enum | release.Required | release.Default | release.Meaning) {
		for _, path := range []string{c.Path, c.Old, c.New} {
			if !strings.HasPrefix(path, "spec.") {
				continue
			}
			pointers = append(pointers, []byte(pointer(path)))
			if key := path[strings.LastIndexByte(path, '.')+1:]; c.Elsewhere != release.Often && key != "apiVersion" && key != "group" {
				keys[key] = true
			}
		}
	}
	return pointers, keys
})

var (
	// fieldPath is a JSON pointer or a dotted path from its first spec on, after whatever leads to the object.
	fieldPath = regexp.MustCompile(`([\w.]*?)\b(spec(?:[./]\w+)+)`)
	// ownVariable leads to a user's value, which only looks like a field.
	ownVariable = regexp.MustCompile(`\bValues\.|^(?:var|local|each)\.`)
	// chartValue is an action that reads a spec below the dot or a variable. A chart that looks up no object has that from its values.
	chartValue = regexp.MustCompile(`\{\{(?:[^{}]*[\s(-])?(?:\$\w*)?(?:\.\w+)*\.spec\b[^{}]*\}\}`)
)

// removedFields finds the paths of fields that have moved, in policies, scripts and patches that cannot be parsed.
func (inv inventory) removedFields(f *outline.File, target release.Release) finding.List {
	if !mayHaveFields([]byte(f.Text)) {
		return nil
	}
	selections := map[int]selection{}
	for m := range f.Maps() {
		selector := selectorOf(m)
		if selector == nil {
			continue
		}
		if s := inv.selection(selector, inv.patchDocuments(f, m)); s.other || len(s.kinds) > 0 {
			for _, n := range m.Walk() {
				selections[n.Line] = s
			}
		}
	}
	var findings finding.List
	isTemplate := strings.Contains("/"+f.Path, "/templates/") && !strings.Contains(f.Text, "lookup ") && !strings.Contains(f.Text, "kubectl")
	at, upstream := finding.Position{File: f.Path}, upstreamLines(f)
	for line := range strings.Lines(withoutOwnAnnotations(f.Text)) {
		at.Line++
		if strings.Contains(line, "spec") && !upstream(at.Line) {
			if isTemplate {
				line = chartValue.ReplaceAllString(line, "")
			}
			findings.Add(fieldsInLine(line, at, selections[at.Line], target)...)
		}
	}
	return findings
}

func fieldsInLine(line string, at finding.Position, s selection, target release.Release) finding.List {
	var findings finding.List
	for _, found := range fieldPath.FindAllStringSubmatchIndex(line, -1) {
		written := line[found[4]:found[5]]
		c, ok := removedPrefix(release.Field, strings.ReplaceAll(written, "/", "."), target)
		if !ok || !s.covers(c) || ownVariable.MatchString(line[found[2]:found[3]]) {
			continue
		}
		f := fieldFinding(c, strings.HasPrefix(written, "spec/"), at)
		if isCommentedOut(line[:found[4]]) {
			f.Severity = finding.Info
		}
		findings.Add(f)
	}
	return findings
}

// fieldFinding spells the paths as the file does: dotted, or as JSON pointers.
func fieldFinding(c release.Change, asPointer bool, at finding.Position) finding.Finding {
	dotted := c.Old
	if asPointer {
		c.Old, c.New = pointer(c.Old), pointer(c.New)
	}
	return report(c, finding.DeadField, at).About(dotted)
}

func pointer(dotted string) string {
	if dotted == "" {
		return ""
	}
	return "/" + strings.ReplaceAll(dotted, ".", "/")
}
