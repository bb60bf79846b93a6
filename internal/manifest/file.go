package manifest

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"

	parallel "github.com/sourcegraph/conc/iter"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const byteOrderMark = "\ufeff"

// A File is a stream of documents.
type File struct {
	Path string
	// Objects are the documents in order, with each List that mentions Karpenter replaced by its items.
	Objects []*Object

	documents []document
	// head is the first bytes of the file, where its byte order mark would be.
	head []byte
}

// A document is one part of a file. Joined together, the gaps and texts give the file back.
type document struct {
	// gap is what precedes the text: markers, directives and byte order marks.
	gap  string
	text string
	line int
	// mentions is MentionsKarpenter of the text.
	mentions bool
	object   *Object
	list     *list
}

// objects returns the document's object, or its items if it is a List.
func (d document) objects() []*Object {
	if d.list != nil {
		return d.list.items
	}
	return []*Object{d.object}
}

// Decode turns a file's bytes into text, by its byte order mark if it has one.
func Decode(data []byte) string {
	// Neither decoder fails: a broken UTF-16 sequence becomes U+FFFD.
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return decoded
}

// Decoding is Decode for a stream.
func Decoding(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

// Parse splits a file into objects, and parses those that mention Karpenter.
// Whatever is wrong with a document is recorded on its object.
func Parse(path string, data []byte) *File {
	f := ParseText(Decode(data), position{File: path, Line: 1})
	f.head = bytes.Clone(data[:min(len(data), 3)])
	return f
}

// ParseAll is Parse for a file whose every document is wanted, such as a kustomization.
func ParseAll(path string, data []byte) *File {
	f := Parse(path, data)
	for _, o := range f.Objects {
		o.Parsed()
	}
	return f
}

// ParseKustomized is ParseAll for a file that kustomize reads. The two differ on a | or > block that
// ends the file with no final newline: kubectl adds one to the value, and kustomize does not.
func ParseKustomized(path string, data []byte) *File {
	f := ParseAll(path, data)
	if len(f.Objects) > 0 {
		f.Objects[len(f.Objects)-1].stripOpenBlock()
	}
	return f
}

// ParseText is Parse for text that begins at a given line of a file.
func ParseText(text string, start finding.Position) *File {
	f := &File{Path: start.File, documents: slices.Collect(split(text, start.Line))}
	var budget Budget
	var past *finding.Finding
	for _, d := range f.documents {
		past = budget.admitDocument(d, f.Path, false)
		if past != nil {
			break
		}
	}
	return f.parse(past)
}

// An Admitted is a file that a Budget has split and found to be within the limits.
type Admitted struct {
	path, text string
	documents  []document
}

// MentionsKarpenter is that function of the whole text.
func (a *Admitted) MentionsKarpenter() bool {
	return MentionsKarpenter(a.text)
}

// Parse is ParseText, without splitting and counting the file again.
func (a *Admitted) Parse() *File {
	return (&File{Path: a.path, documents: a.documents}).parse(nil)
}

// parse makes the documents' objects. Past a limit, it refuses those that would have to be parsed.
func (f *File) parse(past *finding.Finding) *File {
	f.Objects = slices.Grow(f.Objects, len(f.documents))
	var relevant []*Object
	for i := range f.documents {
		d := &f.documents[i]
		d.object = &Object{text: d.text, marker: lastMarker(d.gap), Position: position{File: f.Path, Line: d.line}}
		switch {
		case past != nil && (d.mentions || hasAliases(d.text)):
			d.object.refuse(*past)
		case d.mentions:
			d.list = splitList(d.object)
		}
		f.Objects = append(f.Objects, d.objects()...)
		if d.mentions || d.object.Binary() {
			relevant = append(relevant, d.objects()...)
		}
	}
	parseRelevant(relevant)
	return f
}

func parseRelevant(objects []*Object) {
	parallel.ForEach(objects, func(slot **Object) {
		switch o := *slot; {
		case o.Binary():
			o.refuse(NotText(o.Position))
		case MentionsKarpenter(o.text):
			o.Parsed().refuseBareList()
		}
	})
}

// NotText is the finding for a manifest that holds NUL bytes, as UTF-32 and UTF-16 with no byte order mark do.
func NotText(at finding.Position) finding.Finding {
	return finding.InvalidYAML.New("This is not text: it holds NUL bytes.",
		"Save the file as UTF-8, or as UTF-16 with a byte order mark.").At(at)
}

// Binary reports whether the document holds NUL bytes, and so could hide anything.
func (o *Object) Binary() bool {
	return strings.Contains(o.text, "\x00")
}

// split cuts a stream at --- and ... lines, and where a byte order mark shows that two files were joined.
func split(text string, firstLine int) iter.Seq[document] {
	return func(yield func(document) bool) {
		gapStart, textStart, offset := 0, 0, 0
		row, textRow, commented := firstLine, firstLine, false
		flush := func() bool {
			for _, body := range splitJSON(text[textStart:offset]) {
				if !yield(document{gap: text[gapStart:textStart], text: body, line: textRow, mentions: MentionsKarpenter(body)}) {
					return false
				}
				textRow += strings.Count(body, "\n")
				textStart += len(body)
				gapStart = textStart
			}
			return true
		}
		for l := range strings.Lines(text) {
			if length := gapLength(l, offset == textStart); length > 0 {
				// An empty document counts only if its marker bears a comment.
				if (offset > textStart || commented && isMarker(l)) && !flush() {
					return
				}
				commented = isMarker(l) && strings.Contains(l, "#")
				textStart, textRow = offset+length, row+strings.Count(l[:length], "\n")
			}
			offset += len(l)
			row++
		}
		if offset > gapStart {
			flush()
		}
	}
}

// gapLength measures the start of a line that belongs between documents.
func gapLength(l string, betweenDocuments bool) int {
	if first := l[0]; first != '-' && first != '.' && first != '%' && first != byteOrderMark[0] {
		return 0 // nearly every line
	}
	rest := strings.TrimLeft(l, byteOrderMark)
	switch {
	case isMarker(rest), strings.HasPrefix(rest, "...") && isMargin(rest[3:]), betweenDocuments && strings.HasPrefix(rest, "%"):
		return len(l)
	case strings.HasPrefix(rest, "--- "):
		return len(l) - len(rest) + len("--- ")
	}
	return len(l) - len(rest)
}

func isMarker(l string) bool {
	return strings.HasPrefix(l, "---") && isMargin(l[3:])
}

func lastMarker(gap string) string {
	marker := ""
	for l := range strings.Lines(gap) {
		l = strings.TrimLeft(l, byteOrderMark)
		if isMarker(l) {
			marker = withFinalNewline(l)
		}
	}
	return marker
}

// splitJSON cuts JSON objects that follow one another, as jq prints them. Other text stays whole.
func splitJSON(text string) []string {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return []string{text}
	}
	var parts []string
	decoder := json.NewDecoder(strings.NewReader(text))
	for start := 0; start < len(text); {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return []string{text}
		}
		end := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
		parts, start = append(parts, text[start:end]), end
	}
	return parts
}
