package manifest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A list is a List or ResourceList, cut into its items before it is parsed, so that each item is
// held to an object's limits and a bystander among them stays unparsed.
type list struct {
	whole *Object
	items []*Object
	// head and tail are the YAML before and after the items, and column is that of their dashes.
	head, tail string
	column     int
}

var listKind = regexp.MustCompile(`^["']?\w*List["']?\s*(#.*)?$`)

// splitList returns nil if the document is not a list, or cannot be read as one.
func splitList(whole *Object) *list {
	if !strings.Contains(whole.text, "List") || !strings.Contains(whole.text, "items") {
		return nil
	}
	if len(whole.text) > maxList {
		if strings.HasPrefix(strings.TrimSpace(whole.text), "{") || hasListKind(whole.text) {
			p := pastLimit(whole.Position, "The list is larger than the limit of 64 MiB.")
			whole.Problem = &p.Finding
		}
		return nil
	}
	l := &list{whole: whole}
	var ok bool
	if whole.json = isJSON(whole.text); whole.json {
		ok = l.cutJSON()
	} else {
		ok = hasListKind(whole.text) && l.cutBlock()
		if !ok || len(whole.text) <= maxObject && l.sharesAnchors() {
			ok = l.reprint() || ok
		}
	}
	if !ok {
		return nil
	}
	for _, item := range l.items {
		item.list = l
	}
	return l
}

// sharesAnchors reports whether an item has an alias of another's anchor, and so cannot be read alone.
func (l *list) sharesAnchors() bool {
	return hasAliases(l.whole.text) && slices.ContainsFunc(l.items, func(item *Object) bool {
		return slices.ContainsFunc(aliasUse.FindAllStringSubmatch(item.text, -1), func(alias []string) bool {
			return !strings.Contains(item.text, "&"+alias[1]) && strings.Contains(l.whole.text, "&"+alias[1])
		})
	})
}

func hasListKind(text string) bool {
	for l := range strings.Lines(text) {
		if kind, ok := strings.CutPrefix(l, "kind:"); ok {
			return listKind.MatchString(strings.TrimSpace(kind))
		}
	}
	return false
}

// cutBlock cuts items that are written with dashes. Comments go with the item below them.
func (l *list) cutBlock() bool {
	lines := slices.Collect(strings.Lines(l.whole.text))
	start := 1 + slices.IndexFunc(lines, func(text string) bool {
		rest, ok := strings.CutPrefix(text, "items:")
		return ok && isMargin(rest)
	})
	first := slices.IndexFunc(lines[start:], func(text string) bool { return !isMargin(text) })
	if start == 0 || first < 0 {
		return false
	}
	l.head, l.column = strings.Join(lines[:start], ""), indentOf(lines[start+first])
	isDash := func(row int) bool {
		return row < len(lines) && indentOf(lines[row]) == l.column && startsItem(strings.TrimSpace(lines[row]))
	}
	for dash := start + first; isDash(dash); {
		end, next := dash+1, dash+1
		for ; next < len(lines) && (isMargin(lines[next]) || indentOf(lines[next]) > l.column); next++ {
			if end == next && !isComment(lines[next]) || indentOf(lines[next]) > l.column {
				end = next + 1
			}
		}
		at := position{File: l.whole.File, Line: l.whole.Line + start}
		l.items = append(l.items, &Object{text: outdentItem(lines[start:end], dash-start, l.column), Position: at})
		start, dash = end, next
	}
	l.tail = strings.Join(lines[start:], "")
	return len(l.items) > 0
}

// outdentItem turns the lines of an item into a document.
func outdentItem(lines []string, dash, column int) string {
	lines = slices.Clone(lines)
	lines[dash] = lines[dash][:column] + " " + lines[dash][column+1:]
	width := column + 2
	if i := slices.IndexFunc(lines, func(text string) bool { return !isMargin(text) }); i >= 0 {
		width = indentOf(lines[i])
	}
	var b strings.Builder
	for _, text := range lines {
		b.WriteString(text[min(width, indentOf(text)):])
	}
	return b.String()
}

// indentItem turns a document into an item whose dash is in the given column. Its leading comments
// go above the dash, or after it.
func indentItem(document string, column int, commentsAbove bool) string {
	var b strings.Builder
	margin, dashed := strings.Repeat(" ", column), false
	for text := range strings.Lines(withFinalNewline(document)) {
		switch {
		case strings.TrimRight(text, "\r\n") == "":
		case dashed:
			b.WriteString(margin + "  ")
		case isMargin(text) && (commentsAbove || !isComment(text)):
			b.WriteString(margin)
		default:
			b.WriteString(margin + "- ")
			dashed = true
		}
		b.WriteString(text)
	}
	return b.String()
}

// reprint cuts a list of any other form, by parsing it whole and printing each item alone.
func (l *list) reprint() bool {
	parsed := (&Object{text: l.whole.text, Position: l.whole.Position}).Parsed()
	items := parsed.Root.Get("items")
	if !strings.HasSuffix(parsed.Kind(), "List") || items == nil || items.Exists() && items.Kind != List {
		return false
	}
	parsed.Root.Take("items")
	head, err := parsed.Root.AddComments((&Node{noted: items.noted}).Comments()...).YAML()
	objects := make([]*Object, len(items.Children))
	for i, item := range items.Children {
		objects[i] = &Object{Root: item, Position: item.Position}
		for _, repeat := range parsed.Repeats {
			if repeat.Line >= item.Line && (i+1 == len(objects) || repeat.Line < items.Children[i+1].Line || repeat.Line == item.Line) {
				repeat.Resource = objects[i].Resource()
				objects[i].Repeats.Add(repeat)
			}
		}
		if err == nil {
			objects[i].text, err = item.YAML()
		}
	}
	if err == nil {
		*l = list{whole: l.whole, items: objects, head: head + "items:\n"}
	}
	return err == nil
}

func (l *list) cutJSON() bool {
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	if json.Unmarshal([]byte(l.whole.text), &fields) != nil || json.Unmarshal(fields["items"], &items) != nil ||
		!listKind.Match(fields["kind"]) {
		return false
	}
	rest, at := l.whole.text, l.whole.Position
	for _, item := range items {
		skipped, after, _ := strings.Cut(rest, string(item))
		at.Line += strings.Count(skipped, "\n")
		l.items = append(l.items, &Object{text: string(item), Position: at})
		at.Line += strings.Count(string(item), "\n")
		rest = after
	}
	before, after, _ := strings.Cut(l.whole.text, string(fields["items"]))
	l.head, l.tail = before+"[]", after
	return true
}

// shell returns the list without its items.
func (l *list) shell() *Object {
	return (&Object{text: l.head + l.tail, Position: l.whole.Position}).Parsed()
}

// ParseList reads a document that must be a list, such as a ResourceList. The shell is the list
// without its items. If it is no list, the shell is the whole document and ok is false.
func ParseList(path string, data []byte) (shell *Object, items []*Object, ok bool) {
	shell = &Object{Position: finding.Position{File: path}}
	for _, d := range split(Decode(data), 1) {
		if next := (&Object{text: d.text, Position: position{File: path, Line: d.line}}); !next.Blank() {
			if !shell.Blank() {
				return shell.Parsed(), nil, false
			}
			shell = next
		}
	}
	l := splitList(shell)
	if l == nil {
		return shell.Parsed(), nil, false
	}
	parseRelevant(l.items)
	return l.shell(), l.items, true
}

// PrintItems prints objects as the items of a ResourceList. A leading comment goes after the dash,
// where kyaml puts it: from above the dash it would come out twice.
func PrintItems(objects []*Object) (string, error) {
	return printItems(objects, 0, false)
}

func printItems(objects []*Object, column int, commentsAbove bool) (string, error) {
	texts, err := printAll(objects)
	for i, text := range texts {
		texts[i] = indentItem(text, column, commentsAbove)
	}
	return strings.Join(texts, ""), err
}
