package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/text/encoding/unicode"
)

func printAll(objects []*Object) ([]string, error) {
	return iter.MapErr(objects, func(o **Object) (string, error) { return (*o).YAML() })
}

// Print writes objects as one YAML stream. A List is replaced by its items, unless all of them are
// untouched bystanders.
func Print(objects []*Object) ([]byte, error) {
	objects = regroup(objects)
	texts, err := printAll(objects)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, text := range texts {
		size += len(text) + len("---\n")
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	for i, text := range texts {
		marker := ""
		if source := objects[i].Source(); i == 0 || objects[i-1].Source() != source {
			marker = source.marker
		}
		// kubectl reads a stream that opens with a brace as JSON to its end.
		if i > 0 || len(texts) > 1 && strings.HasPrefix(strings.TrimSpace(text), "{") {
			marker = cmp.Or(marker, "---\n")
		}
		out.WriteString(marker)
		out.WriteString(withFinalNewline(text))
	}
	return out.Bytes(), nil
}

// regroup puts each List whose items are all untouched bystanders back together.
func regroup(objects []*Object) []*Object {
	regrouped := make([]*Object, 0, len(objects))
	for i := 0; i < len(objects); i++ {
		o := objects[i]
		if l := o.list; l != nil && o == l.items[0] && slices.Equal(l.items, objects[i:min(i+len(l.items), len(objects))]) &&
			!slices.ContainsFunc(l.items, func(item *Object) bool { return strings.HasPrefix(item.Group(), "karpenter") }) {
			o, i = l.whole, i+len(l.items)-1
		}
		regrouped = append(regrouped, o)
	}
	return regrouped
}

// Rewrite returns the file's bytes with each of its objects replaced by those in the given list
// that were made from it. An object with none is deleted, and objects of other files are ignored.
// All else stays: markers, untouched documents, line ends, JSON, Lists and the encoding.
func (f *File) Rewrite(objects []*Object) ([]byte, error) {
	successors := map[*Object][]*Object{}
	for _, o := range objects {
		successors[o.Source()] = append(successors[o.Source()], o)
	}
	var out strings.Builder
	for _, d := range f.documents {
		old := []*Object{d.object}
		if d.list != nil {
			old = d.list.items
		}
		var now []*Object
		for _, o := range old {
			now = append(now, successors[o]...)
		}
		switch {
		case slices.Equal(old, now):
			out.WriteString(d.gap + d.text)
		case len(now) > 0:
			text, err := d.rewrite(now)
			if err != nil {
				return nil, fmt.Errorf("rewriting %s: %w", f.Path, err)
			}
			out.WriteString(d.gap + d.finish(text))
		}
	}
	return f.Encode(out.String())
}

func (d document) rewrite(objects []*Object) (string, error) {
	switch {
	case d.object.json:
		return d.rewriteJSON(objects)
	case d.list != nil:
		items, err := printItems(objects, d.list.column, true)
		return d.list.head + items + d.list.tail, err
	}
	texts, err := printAll(objects)
	for i := range texts {
		texts[i] = withFinalNewline(texts[i])
	}
	return strings.Join(texts, "---\n"), err
}

// rewriteJSON makes a List where one object has become several.
func (d document) rewriteJSON(objects []*Object) (string, error) {
	items := NewList()
	for _, o := range objects {
		if o.Parsed().Root == nil {
			return "", fmt.Errorf("the item on line %d cannot be read", o.Line)
		}
		items.Append(o.Root)
	}
	if d.list == nil && len(objects) == 1 {
		return jsonLike(objects[0].Root, d.text)
	}
	root := NewMap(NewString("v1").Named("apiVersion"), NewString("List").Named("kind"))
	if d.list != nil {
		root = cmp.Or(d.list.shell().Root, root)
	}
	root.Set("items", items)
	return jsonLike(root, d.text)
}

// finish gives new text the line ends of the old, and leaves an unchanged last line as it was.
func (d document) finish(text string) string {
	if first, _, _ := strings.Cut(d.text, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	last := d.text[strings.LastIndexByte(d.text, '\n')+1:]
	if trimmed := strings.TrimRight(text, "\r\n"); last != "" && strings.HasSuffix(trimmed, last) && strings.Count(text[len(trimmed):], "\n") == 1 {
		return trimmed
	}
	return text
}

// Encode turns text into bytes in the encoding that the file was read in.
func (f *File) Encode(text string) ([]byte, error) {
	encoding := unicode.UTF8BOM
	switch {
	case bytes.HasPrefix(f.head, []byte{0xff, 0xfe}):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(f.head, []byte{0xfe, 0xff}):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case string(f.head) != byteOrderMark:
		return []byte(text), nil
	}
	return encoding.NewEncoder().Bytes([]byte(text))
}
