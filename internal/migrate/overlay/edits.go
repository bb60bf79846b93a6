package overlay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// edits are the changes to a group's files.
type edits struct {
	files      map[*file]bool
	successors map[*manifest.Object][]*manifest.Object
	// created holds the text of new files.
	created map[string][]byte
	// dropped holds the patch files that an entry no longer names.
	dropped map[*file]bool
}

func newEdits() *edits {
	return &edits{
		files: map[*file]bool{}, successors: map[*manifest.Object][]*manifest.Object{},
		created: map[string][]byte{}, dropped: map[*file]bool{},
	}
}

func (e *edits) replace(f *file, old *manifest.Object, successors ...*manifest.Object) {
	e.files[f], e.successors[old] = true, successors
}

// touch records that a layer's draft has changed.
func (e *edits) touch(l *Layer) {
	e.replace(l.file, l.draft.Source(), l.draft)
}

// draft returns the copy of a document that is written in its place.
func (e *edits) draft(f *file, o *manifest.Object) *manifest.Object {
	if e.successors[o] == nil {
		e.successors[o] = []*manifest.Object{o.Edit()}
	}
	e.files[f] = true
	return e.successors[o][0]
}

// rewritePatch puts the rewrites of each document where that was. Those that cannot share a body
// follow as entries of their own: a target takes one document, and kustomize before 5.7 crashes on
// two deletions in one.
func (e *edits) rewritePatch(p *patch, rewrites map[*manifest.Object][]rewrite) error {
	successors := map[*manifest.Object][]*manifest.Object{}
	var apart []rewrite
	target := p.target()
	for _, document := range p.documents() {
		successors[document] = nil
		for i, r := range rewrites[document] {
			if i > 0 && (r.target != nil || p.field == anyPatches && r.body.Get(directive) != nil) {
				apart = append(apart, rewrite{r.target.Bare(), r.body})
				continue
			}
			target, successors[document] = r.target, append(successors[document], successor(document, r.body))
		}
	}
	if err := e.placeBody(p, successors); err != nil {
		return err
	}
	if !target.Equal(p.target()) {
		*p.target() = *target
		e.touch(p.layer)
	}
	list := p.layer.draft.Root.Get(p.field)
	for _, r := range slices.Backward(apart) {
		entry := p.entry.Bare()
		if r.target != nil {
			entry.Set("target", r.target)
		}
		if err := setInline(entry, r.body); err != nil {
			return err
		}
		list.Children = slices.Insert(list.Children, slices.Index(list.Children, p.entry)+1, entry)
		e.touch(p.layer)
	}
	return nil
}

func successor(document *manifest.Object, body *manifest.Node) *manifest.Object {
	if body == document.Root {
		return document
	}
	return document.Beside(body)
}

func (e *edits) placeBody(p *patch, successors map[*manifest.Object][]*manifest.Object) error {
	text, err := write(p.body, successors)
	if err != nil {
		return err
	}
	shared, err := write(p.body, e.successors)
	switch {
	case err != nil:
		return err
	case text == nil:
		e.removeEntry(p)
	case p.inline != nil:
		p.inline.SetText(asBlock(string(text), p.inline))
		e.touch(p.layer)
	case e.files[p.body] && !bytes.Equal(text, shared):
		// Another kustomization needs something else of this file, so this one gets a patch of its own.
		setInlineText(p.entry, strings.ReplaceAll(manifest.Decode(text), "\r\n", "\n"))
		e.touch(p.layer)
	default:
		maps.Copy(e.successors, successors)
		e.files[p.body] = true
	}
	return nil
}

func (e *edits) removeEntry(p *patch) {
	root := p.layer.draft.Root
	root.Get(p.field).RemoveFunc(func(entry *manifest.Node) bool { return entry == p.entry })
	// kustomize refuses a kustomization that says nothing, and takes an empty list.
	if slices.ContainsFunc(root.Children, func(n *manifest.Node) bool {
		return n.Key != p.field && n.Key != "apiVersion" &&
			n.Key != "kind"
	}) {
		root.DropEmpty(p.field)
	}
	e.touch(p.layer)
	if p.inline == nil {
		e.dropped[p.body] = true
	}
}

func setInline(entry, body *manifest.Node) error {
	text, err := body.YAML()
	setInlineText(entry, text)
	return err
}

func setInlineText(entry *manifest.Node, text string) {
	if entry.Is(manifest.String) {
		entry.SetText(asBlock(text, nil))
		return
	}
	entry.Move("path", "patch")
	entry.Set("patch", manifest.NewString(asBlock(text, entry.Get("patch"))))
}

// asBlock ends a patch so that it is printed as a block, with the header of the one that it replaces.
// A patch whose last value would gain or lose a line break by that is left as it is.
func asBlock(text string, old *manifest.Node) string {
	block := strings.TrimSpace(text)
	if strings.HasSuffix(old.Text(), "\n") || !strings.Contains(block, "\n") {
		block += "\n"
	}
	same := func(a, b *manifest.Object) bool { return a.Root.Equal(b.Root) }
	if !slices.EqualFunc(manifest.ParseAll("", []byte(block)).Objects, manifest.ParseAll("", []byte(text)).Objects, same) {
		return text
	}
	return block
}

// write returns a file with its documents replaced, and nil if none is left.
func write(f *file, successors map[*manifest.Object][]*manifest.Object) ([]byte, error) {
	var objects []*manifest.Object
	for _, o := range f.objects() {
		if now, replaced := successors[o]; replaced {
			objects = append(objects, now...)
		} else {
			objects = append(objects, o)
		}
	}
	switch {
	case slices.Equal(objects, f.objects()):
		return f.data, nil
	case !slices.ContainsFunc(objects, func(o *manifest.Object) bool { return !o.Blank() }):
		return nil, nil
	case len(objects) == 1 && objects[0].Root.Is(manifest.List) && json.Valid(f.data):
		return writeOperations(objects[0].Root, f.data)
	}
	return f.parsed.Rewrite(objects)
}

var (
	// The entries of an operation are indented by four spaces or more.
	afterComma   = regexp.MustCompile(`,\n {4,}`)
	insideBraces = regexp.MustCompile(`\n {4,}|\n  (\})`)
)

// writeOperations prints a JSON patch as JSON, with one operation a line if the old text has that.
func writeOperations(operations *manifest.Node, old []byte) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(operations)
	text := out.Bytes()
	if !bytes.Contains(bytes.ReplaceAll(old, []byte("\r"), nil), []byte("{\n")) {
		text = insideBraces.ReplaceAll(afterComma.ReplaceAll(text, []byte(", ")), []byte("$1"))
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, err
}

// Replace puts other objects in the place of one of the group's.
func (t *Translation) Replace(old *manifest.Object, successors []*manifest.Object) {
	t.edits.replace(t.graph.files[old.File], old, successors...)
}

// Files returns the new bytes of each file that differs, and nil for one that is deleted.
func (t *Translation) Files() (map[string][]byte, error) {
	changed := maps.Clone(t.edits.created)
	for f := range t.edits.files {
		data, err := write(f, t.edits.successors)
		if err != nil {
			return nil, fmt.Errorf("printing %s: %w", f.path, err)
		}
		if !bytes.Equal(data, f.data) {
			changed[f.path] = data
		}
	}
	for f := range t.edits.dropped {
		if !t.stillNames(f) {
			changed[f.path] = nil
		}
	}
	return changed, nil
}

func (t *Translation) stillNames(f *file) bool {
	return slices.ContainsFunc(t.graph.Layers, func(l *Layer) bool {
		return slices.ContainsFunc(l.patches, func(p *patch) bool {
			return p.body == f && slices.Contains(l.draft.Root.Get(p.field).Items(), p.entry)
		})
	})
}

// unlistEmptied takes the files that have lost all their objects out of the kustomizations.
func (t *Translation) unlistEmptied() {
	for _, l := range t.layers() {
		for _, r := range l.resources {
			if r.file == nil || !t.edits.files[r.file] {
				continue
			}
			if data, err := write(r.file, t.edits.successors); data == nil && err == nil {
				for _, field := range []string{"resources", "bases"} {
					l.draft.Root.Get(field).RemoveFunc(func(entry *manifest.Node) bool { return t.graph.file(l.locate(entry.Text())) == r.file })
				}
				t.edits.touch(l)
			}
		}
	}
}
