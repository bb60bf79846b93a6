package overlay

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The fields of a kustomization that list patches.
const (
	mergePatches = "patchesStrategicMerge"
	anyPatches   = "patches"
	jsonPatches  = "patchesJson6902"
)

// A patch is one entry of those lists.
type patch struct {
	layer *Layer
	field string
	// entry and inline are in the layer's draft. Inline is nil for a patch in a file.
	entry, inline *manifest.Node
	// body is nil if the file cannot be read.
	body *file
}

func (g *Graph) loadPatches(l *Layer) {
	for _, field := range []string{mergePatches, anyPatches, jsonPatches} {
		for _, entry := range l.draft.Root.Get(field).Items() {
			p := &patch{layer: l, field: field, entry: entry, inline: entry.Get("patch")}
			name := entry.Get("path")
			switch {
			case entry.Is(manifest.String) && strings.Contains(entry.Value, ":"):
				p.inline = entry
			case entry.Is(manifest.String):
				name = entry
			}
			if p.inline.Text() != "" {
				p.body = inlineFile(l, p.inline)
			} else if p.body, p.inline = g.named(l, name), nil; p.body != nil {
				g.patches[p.body.path] = true
			}
			l.patches = append(l.patches, p)
		}
	}
}

func inlineFile(l *Layer, text *manifest.Node) *file {
	f := &file{path: l.Path, data: []byte(text.Value), relevant: manifest.MentionsKarpenter(text.Value)}
	f.parsed = manifest.ParseText(text.Value, finding.Position{File: l.Path, Line: text.Line + 1})
	for _, o := range f.parsed.Objects {
		o.Parsed()
	}
	return f
}

// documents returns the merge patches in the body, or its one list of JSON operations.
func (p *patch) documents() []*manifest.Object {
	if p.body == nil {
		return nil
	}
	var documents []*manifest.Object
	for _, o := range p.body.objects() {
		if !o.Root.Empty() {
			documents = append(documents, o)
		}
	}
	return documents
}

// unreadable reports whether the patch's file is missing or broken.
func (p *patch) unreadable() bool {
	return p.body == nil || slices.ContainsFunc(p.body.objects(), func(o *manifest.Object) bool { return o.Problem != nil })
}

func (p *patch) target() *manifest.Node {
	if target := p.entry.Get("target"); target.Exists() {
		return target
	}
	return nil
}

// selects reports whether one of the patch's documents applies to an object. Without a target, a
// document names its object.
func (p *patch) selects(document *manifest.Object, it item) bool {
	if target := p.target(); target != nil {
		return it.matches(target)
	}
	return document.APIVersion() == it.APIVersion() && document.Kind() == it.Kind() && it.hadName(document.Name())
}

// apply returns an object as a body of the patch leaves it: nil if it is deleted.
func (p *patch) apply(body, object *manifest.Node) (patched *manifest.Node, ok bool) {
	if body.Is(manifest.List) {
		return applyOperations(body, object)
	}
	patched = merge(body, object)
	if patched == nil {
		return nil, true
	}
	for _, field := range []string{"apiVersion", "kind", "metadata.name", "metadata.namespace"} {
		switch kept := object.At(field); {
		case field == "metadata.name" && p.entry.At("options.allowNameChange").Text() == "true":
		case field == "kind" && p.entry.At("options.allowKindChange").Text() == "true":
		case kept == nil:
			patched.Drop(field)
		case !kept.Equal(patched.At(field)):
			patched.Put(field, kept.Bare())
		}
	}
	return patched, true
}

// matches reads a selector as kustomize does, but for the namespace, which Karpenter's objects only
// have by accident.
func (it item) matches(selector *manifest.Node) bool {
	return matchesPattern(selector.Get("group"), it.Group()) &&
		matchesPattern(selector.Get("version"), it.Version()) &&
		matchesPattern(selector.Get("kind"), it.Kind()) &&
		it.matchesMetadata(selector)
}

func (it item) matchesMetadata(selector *manifest.Node) bool {
	return (matchesPattern(selector.Get("name"), it.Name()) || len(it.names) > 0 && matchesPattern(selector.Get("name"), it.names[0])) &&
		matchesLabels(selector.Get("labelSelector"), it.Root.At("metadata.labels")) &&
		matchesLabels(selector.Get("annotationSelector"), it.Root.At("metadata.annotations"))
}

// patternSyntax is what makes a selector's text more than a name. The dot is apart, since names have it too.
const patternSyntax = `\+*?()|[]{}^$`

func matchesPattern(pattern *manifest.Node, text string) bool {
	if pattern.Text() == "" || pattern.Text() == text {
		return true
	}
	if !strings.ContainsAny(pattern.Text(), patternSyntax) && (len(pattern.Text()) != len(text) || !strings.Contains(pattern.Text(), ".")) {
		return false
	}
	matched, _ := regexp.MatchString("^(?:"+pattern.Text()+")$", text) // kustomize reports a bad pattern
	return matched
}

func matchesLabels(expression, values *manifest.Node) bool {
	if expression.Text() == "" {
		return true
	}
	set := labels.Set{}
	for _, entry := range values.Entries() {
		set[entry.Key] = entry.Text()
	}
	selector, err := labels.Parse(expression.Text())
	return err == nil && selector.Matches(set)
}
