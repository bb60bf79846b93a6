package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Rewrite returns the file's bytes with each of its objects replaced by those in the given list
// that were made from it. An object with none is deleted, and objects of other files are ignored.
// All else stays: markers, untouched documents, line ends, JSON, Lists and the encoding.
// The result is read back, and it is an error if it does not hold exactly those objects.
func (f *File) Rewrite(objects []*Object) ([]byte, error) {
	successors := map[*Object][]*Object{}
	for _, o := range objects {
		successors[o.Source()] = append(successors[o.Source()], o)
	}
	var out strings.Builder
	var intended []intent
	// gap is that of the last deleted document, for a JSON object that followed it with none of its own.
	gap := ""
	for _, d := range f.documents {
		old := d.objects()
		var now []*Object
		for _, o := range old {
			now = append(now, successors[o]...)
		}
		d.gap, gap = cmp.Or(d.gap, gap), ""
		switch {
		case slices.Equal(old, now):
			out.WriteString(d.gap + d.text)
			intended = append(intended, intent{object: d.object})
		case len(now) == 0:
			gap = d.gap
		default:
			text, err := d.rewrite(d.keepEnding(now))
			if err != nil {
				return nil, fmt.Errorf("rewriting %s: %w", f.Path, err)
			}
			out.WriteString(d.gapBefore(text) + d.finish(text))
			intended = append(intended, d.intents(now)...)
		}
	}
	data, err := f.Encode(out.String())
	if err == nil {
		err = readBack(Decode(data), intended)
	}
	if err != nil {
		return nil, fmt.Errorf("rewriting %s: %w", f.Path, err)
	}
	return data, nil
}

// gapBefore ends the --- line that the document began on, since only JSON can go on starting there.
func (d document) gapBefore(text string) string {
	if !strings.HasSuffix(d.gap, "--- ") || isJSON(text) {
		return d.gap
	}
	return strings.TrimSuffix(d.gap, " ") + d.lineEnd()
}

func (d document) lineEnd() string {
	if first, _, _ := strings.Cut(d.text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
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
	if d.lineEnd() == "\r\n" {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	last := d.text[strings.LastIndexByte(d.text, '\n')+1:]
	if trimmed := strings.TrimRight(text, "\r\n"); last != "" && strings.HasSuffix(trimmed, last) &&
		strings.Count(text[len(trimmed):], "\n") == 1 {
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
