package manifest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A list is a List or ResourceList, cut into its items before it is parsed, so that each item is
// held to an object's limits and a non-Karpenter resource among them stays unparsed.
type list struct {
	whole *Object
	items []*Object
	// head and tail are the YAML before and after the items, and column is that of their dashes.
	head, tail string
	column     int
}

var listKind = regexp.MustCompile(`^["']?\w*List["']?\s*(#.*)?$`)

// splitList returns nil if the document is not a list, or cannot be read as one. A list that would
// lose items if it were cut gets a Problem.
func splitList(whole *Object) *list {
	if !strings.Contains(whole.text, "List") || !strings.Contains(whole.text, "items") {
		return nil
	}
	if len(whole.text) > maxList {
		if mayBeList(whole.text) {
			whole.refuse(pastLimit(whole.Position, "The list is larger than the limit of 64 MiB.").Finding)
		}
		return nil
	}
	l := &list{whole: whole}
	if !l.cut() {
		return nil
	}
	for _, item := range l.items {
		item.list = l
	}
	return l
}

func mayBeList(text string) bool {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return strings.Contains(text, "List") && strings.Contains(text, "items")
	}
	return hasListKind(text)
}

// cut finds the items by their text where that accounts for the whole document, and else by parsing it.
func (l *list) cut() bool {
	var ok bool
	l.whole.json = isJSON(l.whole.text)
	if l.whole.json {
		ok = l.cutJSON()
		if !ok {
			return false
		}
	} else {
		ok = hasListKind(l.whole.text) && l.cutBlock()
	}
	if ok {
		shell := l.shell()
		if l.refuseJoined(shell) {
			return false
		}
		if shell.Problem == nil && shell.Root.Get("items").Empty() && (l.whole.json || !l.sharesAnchors()) {
			return true
		}
	}
	return l.reprint()
}

// refuseJoined refuses a list with a repeated top-level key, which is what two files joined with no --- give.
// One tool would read the first's items, and another the second's.
func (l *list) refuseJoined(parsed *Object) bool {
	for _, repeat := range parsed.Repeats {
		if entry := parsed.Root.Get(repeat.Field); entry != nil && entry.Line == repeat.Line {
			l.whole.refuse(repeatedKey(entry, 0))
			return true
		}
	}
	return false
}

// sharesAnchors reports whether an item has an alias of another's anchor, and so cannot be read alone.
func (l *list) sharesAnchors() bool {
	if !hasAliases(l.whole.text) {
		return false
	}
	all := anchorsIn(l.whole.text)
	for _, item := range l.items {
		own := anchorsIn(item.text)
		for alias := range matches(aliasName, item.text) {
			// Text such as a shell script can look like an alias, and then the item parses.
			if all[alias] && !own[alias] {
				if FromText(item.text).Parsed().Problem != nil {
					return true
				}
				break
			}
		}
	}
	return false
}

// refuseBareList refuses Karpenter's objects in a list that is no List, as jq .items prints them.
func (o *Object) refuseBareList() {
	items := o.Root.Items()
	if o.Root.Get("apiVersion") == nil && o.Root.Get("kind") == nil && items == nil {
		items = o.Root.Get("items").Items()
	}
	for _, item := range items {
		if strings.HasPrefix(item.Get("apiVersion").Text(), "karpenter.") && item.Get("kind").Exists() && item.Get("metadata").Exists() {
			o.refuse(finding.InvalidYAML.New(
				fmt.Sprintf("This %s is an item of a plain list, which is not a Kubernetes object and is not read.", item.Get("kind").Text()),
				"Put --- between the objects, or wrap them in a List: {apiVersion: v1, kind: List, items: [...]}.").At(item.Position))
			return
		}
	}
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
	if !strings.HasSuffix(parsed.Kind(), "List") || items == nil || items.Exists() && items.Kind != List || l.refuseJoined(parsed) {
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

// shell returns the list without its items. The other keys are on the lines that they have in the file.
func (l *list) shell() *Object {
	tail := l.tail
	// The items of a second list, joined to this one, may be too many to parse, and its key is enough to refuse it.
	if before, _, joined := strings.Cut(tail, "\nitems:"); joined {
		tail = before + "\nitems:\n"
	}
	skipped := strings.Count(l.whole.text, "\n") - strings.Count(l.head, "\n") - strings.Count(l.tail, "\n")
	shell := (&Object{text: l.head + tail, Position: l.whole.Position}).Parsed()
	last := l.whole.Line + strings.Count(l.head, "\n")
	move := func(at *position) {
		if at.Line >= last {
			at.Line += max(skipped, 0)
		}
	}
	for _, n := range shell.Root.Walk() {
		move(&n.Position)
	}
	for i := range shell.Repeats {
		move(&shell.Repeats[i].Position)
	}
	return shell
}

// ParseList reads a document that must be a list, such as a ResourceList. The shell is the list
// without its items. If it is no list, the shell is the whole document and ok is false.
func ParseList(path string, data []byte) (shell *Object, items []*Object, ok bool) {
	shell = &Object{Position: finding.Position{File: path}}
	text := Decode(data)
	if past := new(Budget).Admit(path, text); past != nil {
		shell.refuse(*past)
		return shell, nil, false
	}
	for d := range split(text, 1) {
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
