package scan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// Patch returns what does not suit the target in one JSON patch or strategic merge patch for some of Karpenter's kinds.
// It takes the patch to be written for the API version before the target's.
func Patch(body *manifest.Node, kinds []karpenter.Kind, target release.Release) finding.List {
	return patchCheck{target, selection{kinds: kinds}, true, patchedFields(body)}.findings()
}

// patches checks the patches that a file holds or refers to. Kustomize, Flux and Argo CD write them alike.
func (inv inventory) patches(f *outline.File, target release.Release) finding.List {
	var findings finding.List
	for m := range f.Maps() {
		for _, entry := range outline.Flatten(m.Get("patchesStrategicMerge")) {
			documents := []*manifest.Node{entry}
			if entry.Is(manifest.String) {
				documents = append(inv.documentsIn(f, entry.Value), inlineDocuments(entry)...)
			}
			findings.Add(inv.checkPatch(nil, documents, target)...)
		}
		if documents := inv.patchDocuments(f, m); len(documents) > 0 {
			findings.Add(inv.checkPatch(m.Get("target"), documents, target)...)
		}
	}
	return findings
}

// patchDocuments returns the merge patches and the lists of operations of one entry of a list of patches.
func (inv inventory) patchDocuments(f *outline.File, entry *manifest.Node) []*manifest.Node {
	patch := entry.Get("patch")
	switch {
	case patch.Is(manifest.String):
		return inlineDocuments(patch)
	case patch.Is(manifest.List) && patch.Get("0", "op") == nil:
		return patch.Items() // the documents that a string held
	case patch.Exists():
		return []*manifest.Node{patch}
	case entry.Get("path").Is(manifest.String) && entry.Get("op") == nil && (entry.Get("target") != nil || len(entry.Entries()) == 1):
		return inv.documentsIn(f, entry.Get("path").Value)
	}
	return nil
}

func (inv inventory) documentsIn(from *outline.File, name string) []*manifest.Node {
	if !strings.HasPrefix(strings.ToLower(path.Base(from.Path)), "kustomization") {
		return nil
	}
	if f := inv.files[path.Join(path.Dir(from.Path), name)]; f != nil {
		return slices.Clone(f.Roots)
	}
	return nil
}

// inlineDocuments reads a patch that is written on one line.
func inlineDocuments(text *manifest.Node) []*manifest.Node {
	if !strings.Contains(text.Value, "spec") {
		return nil
	}
	var documents []*manifest.Node
	for _, o := range manifest.ParseText(text.Value, text.Position).Objects {
		if root := o.Parsed().Root; root.Is(manifest.Map) || root.Is(manifest.List) {
			for _, n := range root.Walk() {
				n.Position = text.Position
			}
			documents = append(documents, root)
		}
	}
	return documents
}

func (inv inventory) checkPatch(selector *manifest.Node, documents []*manifest.Node, target release.Release) finding.List {
	var findings finding.List
	for _, document := range documents {
		s := inv.selection(selector, []*manifest.Node{document})
		if len(s.kinds) == 0 {
			continue
		}
		if !s.doubtful {
			findings.Add(oldVersion(selector.Get("version"), s, target)...)
		}
		if _, old := target.Removed(release.APIVersion, "", document.Get("apiVersion").Text()); old {
			continue // the line with the version has the finding
		}
		findings.Add(patchCheck{target, s, inv.hasOldNodeClasses, patchedFields(document)}.findings()...)
	}
	return findings
}

// oldVersion reports a target that selects an API version which converted objects no longer have.
func oldVersion(version *manifest.Node, s selection, target release.Release) finding.List {
	kind := s.kinds[0]
	selected, stored := kind.Group+"/"+version.Text(), target.Storage(kind.Name)
	_, isOld := release.Newest().Removed(release.APIVersion, "", selected)
	if !isOld || stored == "" || stored == selected {
		return nil
	}
	f := finding.DeadAPI.New(
		fmt.Sprintf("The patch selects %s, and Karpenter %s stores %s. It does not apply to converted objects.", selected, target, stored),
		"Match "+stored+", and check the field paths that are used with it.")
	return finding.List{f.At(version.Position).About(selected)}
}

// A patchedField is one that a patch sets, tests or removes.
type patchedField struct {
	path  string
	value *manifest.Node
	at    finding.Position
	// op is set if the path of a JSON patch operation ends here.
	op string
}

func patchedFields(body *manifest.Node) []patchedField {
	if !body.Is(manifest.List) {
		return fieldsBelow(nil, body)
	}
	var fields []patchedField
	for _, operation := range body.Items() {
		op, value := operation.Get("op").Text(), operation.Get("value")
		for _, pointer := range []*manifest.Node{operation.Get("from"), operation.Get("path")} {
			if pointer != nil {
				fields = append(fields, patchedField{strings.Join(splitPointer(pointer.Text()), "."), value, pointer.Position, op})
			}
		}
		if value != nil {
			fields = append(fields, fieldsBelow(splitPointer(operation.Get("path").Text()), value)...)
		}
	}
	return fields
}

func fieldsBelow(above []string, value *manifest.Node) []patchedField {
	var fields []patchedField
	for keys, n := range value.Walk() {
		if len(keys) > 0 {
			fields = append(fields, patchedField{path: strings.Join(slices.Concat(above, keys), "."), value: n, at: n.Position})
		}
	}
	return fields
}

func splitPointer(pointer string) []string {
	return strings.FieldsFunc(pointer, func(r rune) bool { return r == '/' })
}

// names reports whether the field is the one at a path, or an operation reaches into that one.
func (f patchedField) names(path string) bool {
	return f.path == path || f.op != "" && strings.HasPrefix(f.path, path+".")
}

// A patchCheck compares the fields of one patch with the table of changes.
type patchCheck struct {
	target    release.Release
	selection selection
	// isOld says that the patch was written for an earlier API, so that a changed meaning or default matters.
	isOld  bool
	fields []patchedField
}

func (p patchCheck) findings() finding.List {
	var findings finding.List
	for c := range release.AllChanges(release.Field | release.Enum | release.Required | release.Default | release.Meaning) {
		for _, f := range p.fields {
			check := p.outdated
			if !p.target.Has(c) {
				check = p.tooNew
			}
			if found, ok := check(c, f); ok {
				findings.Add(found)
			}
		}
	}
	return findings
}

func (p patchCheck) outdated(c release.Change, f patchedField) (finding.Finding, bool) {
	var message, fix string
	switch {
	case c.What == release.Field && f.names(c.Old) && p.selection.covers(c):
		removed, ok := p.target.Removed(release.Field, c.Kind, c.Old)
		return fieldFinding(removed, f.op != "", f.at), ok
	case f.path != c.Path || !p.selection.selects(c.Kind):
	case c.What == release.Enum && f.value.Text() == c.Old:
		return report(c, finding.DeadField, f.at).About(c.Path), true
	case c.What == release.Required && p.replacesWithout(f, c.New):
		message = fmt.Sprintf("The patch replaces %s without %s, which Karpenter requires from %s. The API server refuses the %s.",
			c.Path, c.New, c.At, c.Kind)
		fix = c.Note
	case c.What == release.Default && p.isOld && p.replacesWithout(f, c.New):
		message = fmt.Sprintf("The patch replaces %s without %s, whose default is %s from Karpenter %s. Another value replaces the nodes.",
			c.Path, c.New, c.Default, c.At)
		fix = c.Note
	case c.What == release.Meaning && p.isOld && !slices.ContainsFunc(c.Unless, p.sets):
		message = fmt.Sprintf("The patch changes %s. From Karpenter %s, %s", c.Path, c.At, c.Note)
		fix = "Set " + c.Unless[0] + " in the same patch."
	}
	return finding.DeadField.New(message, fix).At(f.at).About(c.Path), message != ""
}

// tooNew reports what v1 added, in a patch for a release that stores v1beta1.
func (p patchCheck) tooNew(c release.Change, f patchedField) (finding.Finding, bool) {
	isField := c.What == release.Field && c.New != "" && f.names(c.New)
	isValue := c.What == release.Enum && f.path == c.Path && f.value.Text() == c.New
	if !isField && !isValue || c.At != release.V1API || !p.selection.selects(cmp.Or(c.NewKind, c.Kind)) {
		return finding.Finding{}, false
	}
	fix := "Remove it."
	if c.Old != "" {
		fix = "Use " + c.Old + " in the " + c.Kind + "."
	}
	message := fmt.Sprintf("%s was added in Karpenter %s. On %s the patch fails or has no effect.", c.New, c.At, p.target)
	return finding.DeadField.New(message, fix).At(f.at).About(cmp.Or(c.Path, c.New)), true
}

func (p patchCheck) replacesWithout(f patchedField, key string) bool {
	return (f.op == "add" || f.op == "replace") && f.value.Is(manifest.Map) && !p.sets(f.path+"."+key)
}

func (p patchCheck) sets(path string) bool {
	return slices.ContainsFunc(p.fields, func(f patchedField) bool { return f.names(path) })
}
