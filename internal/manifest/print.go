package manifest

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	k8syaml "sigs.k8s.io/yaml"
)

// YAML prints a map or list as one document, and verifies that Kubernetes reads the same value from it.
func (n *Node) YAML() (string, error) {
	// Reused text can change meaning in a new place, as a |+ block does above a blank line.
	// Quoted text cannot.
	for _, quoting := range []bool{false, true} {
		p := newPrinter(n, quoting)
		p.document(n)
		if text := p.String(); n.readsBack(text) {
			return text, nil
		}
	}
	return "", errors.New("printing it as YAML would change a value")
}

func (n *Node) readsBack(text string) bool {
	// This is the first step of YAMLToJSON. The others cost as much again, and change only floats, other keys than strings, and binary data.
	var decoded any
	if yamlv2.Unmarshal([]byte(text), &decoded) == nil && n.isPlainly(decoded) {
		return true
	}
	encoded, err := k8syaml.YAMLToJSON([]byte(text))
	if err != nil {
		return false
	}
	read, err := readJSON(string(encoded), position{})
	return err == nil && n.Equal(read)
}

// isPlainly reports whether the parser's value is the node's, and holds nothing that becoming JSON could change.
func (n *Node) isPlainly(decoded any) bool {
	switch decoded := decoded.(type) {
	case nil:
		return n.Kind == Null
	case string:
		return n.Kind == String && n.Value == decoded && utf8.ValidString(decoded)
	case bool:
		return n.Kind == Bool && n.Value == strconv.FormatBool(decoded)
	case int:
		return n.Kind == Number && n.Value == strconv.Itoa(decoded)
	case []any:
		return n.Kind == List && slices.EqualFunc(n.Children, decoded, (*Node).isPlainly)
	case map[any]any:
		for _, entry := range n.Children {
			value, found := decoded[entry.Key]
			if !found || !utf8.ValidString(entry.Key) || !entry.isPlainly(value) {
				return false
			}
			delete(decoded, entry.Key)
		}
		return n.Kind == Map && len(decoded) == 0
	}
	return false
}

type printer struct {
	strings.Builder
	// quoting turns off block scalars and the reuse of the author's text.
	quoting bool
	// steps is the author's indentation for a map and for a list under a key.
	steps map[Kind]int
	// anchors holds the sum of the value that each printed anchor stands for.
	anchors map[string]uint64
}

func newPrinter(root *Node, quoting bool) *printer {
	p := &printer{quoting: quoting, steps: map[Kind]int{}, anchors: map[string]uint64{}}
	for _, n := range root.Walk() {
		if s := n.spelling; n != root && s != nil && s.block != Null && s.keyText != "" {
			if _, known := p.steps[s.block]; !known {
				p.steps[s.block] = s.indent
			}
		}
	}
	p.steps[Map] = cmp.Or(p.steps[Map], 2)
	if _, known := p.steps[List]; !known {
		p.steps[List] = p.steps[Map]
	}
	return p
}

func (p *printer) document(root *Node) {
	p.lines(root.notes().above, 0)
	if len(root.Children) == 0 {
		p.WriteString(oneLine(root) + "\n")
	}
	p.children(root, 0, false)
	p.lines(root.notes().below, 0)
}

func (p *printer) lines(lines []line, column int) {
	for _, l := range lines {
		if !l.empty {
			p.pad(column + l.indent)
			p.WriteString(l.text)
		}
		p.WriteByte('\n')
	}
}

func (p *printer) pad(width int) {
	p.WriteString(strings.Repeat(" ", max(width, 0)))
}

// children prints a map or list in block style. With afterDash, the first child goes on the line
// that is already begun, and its comments have been printed above that line.
func (p *printer) children(n *Node, column int, afterDash bool) {
	for i, child := range n.Children {
		if i > 0 || !afterDash {
			p.lines(p.above(child, n.Kind), column)
			p.pad(column)
		}
		switch s := child.spelling; {
		case n.Kind == List:
			p.WriteByte('-')
		case s != nil && s.keyText != "" && s.key == child.Key:
			p.WriteString(s.keyText + ":")
		default:
			p.WriteString(spellString(child.Key, false) + ":")
		}
		p.value(child, n.Kind, column)
		p.lines(child.notes().below, column)
	}
}

func (p *printer) above(n *Node, parent Kind) []line {
	switch {
	case p.reusable(n):
		return n.notes().above
	case p.sharesDash(n, parent):
		return slices.Concat(n.notes().above, n.notes().inside, p.above(n.Children[0], n.Kind))
	}
	return slices.Concat(n.notes().above, n.notes().inside)
}

// reusable reports whether the author's text still spells the node's value.
func (p *printer) reusable(n *Node) bool {
	s := n.spelling
	return !p.quoting && s != nil && s.leaf && s.sum == n.sum() && (s.alias == "" || p.anchors[s.alias] == s.sum)
}

// sharesDash reports whether a list item's first child goes on the dash's line.
func (p *printer) sharesDash(n *Node, parent Kind) bool {
	s := n.spelling
	apart := s != nil && s.block != Null && s.keyText == "" && !s.compact
	return parent == List && len(n.Children) > 0 && !staysFlow(n) && !apart && n.notes().beside == ""
}

func (p *printer) value(n *Node, parent Kind, column int) {
	s := cmp.Or(n.spelling, &spelling{})
	header, body, isLiteral := literalBlock(n.Value)
	switch {
	case p.reusable(n):
		p.define(n)
		p.WriteString(s.text + n.notes().beside + "\n")
		p.lines(s.more, column)
	case isLiteral && !p.quoting && s.quote == 0:
		p.WriteString(" " + header + n.notes().beside + "\n")
		p.lines(relative(body, 0), column+p.steps[Map])
	case len(n.Children) == 0 || staysFlow(n):
		p.WriteString(" " + oneLine(n) + n.notes().beside + "\n")
	case p.sharesDash(n, parent):
		step := 2
		if s.compact {
			step = s.indent
		}
		p.pad(step - 1)
		p.children(n, column+step, true)
	default:
		p.nested(n, parent, column)
	}
}

// nested prints a map or list that begins on the line after its key or dash.
func (p *printer) nested(n *Node, parent Kind, column int) {
	step := p.steps[n.Kind]
	if s := n.spelling; s != nil && s.block == n.Kind {
		step = s.indent
		if !p.quoting {
			p.define(n)
			p.WriteString(s.text)
		}
	}
	if parent == List {
		step = cmp.Or(step, 2)
	}
	p.WriteString(n.notes().beside + "\n")
	p.children(n, column+step, false)
}

func (p *printer) define(n *Node) {
	if anchor := n.spelling.anchor; anchor != "" {
		p.anchors[anchor] = n.sum()
	}
}

// staysFlow reports whether a value that was in brackets can still go on one line. Unquoted text
// that brackets would need quoted, such as ${NAME}, is kept as typed by leaving them.
func staysFlow(n *Node) bool {
	if n.spelling == nil || !n.spelling.flow || len(n.Children) == 0 {
		return false
	}
	for _, child := range n.Children {
		for _, node := range child.Walk() {
			if s := node.spelling; s != nil && (s.block != Null || !fitsFlow(s.plain)) || strings.Contains(node.Value, "\n") {
				return false
			}
		}
		if len(child.comments()) > 0 {
			return false
		}
	}
	return true
}

func oneLine(n *Node) string {
	if n.Kind < Map {
		return spell(n, false)
	}
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if child.Kind < Map {
			parts[i] = spell(child, true)
		} else {
			parts[i] = oneLine(child)
		}
		if n.Kind == Map {
			parts[i] = spellString(child.Key, true) + ": " + parts[i]
		}
	}
	brackets, pad := n.Kind.brackets(), ""
	if s := n.spelling; s != nil && len(parts) > 0 && strings.HasPrefix(strings.TrimSpace(s.text), brackets[:1]+" ") {
		pad = " "
	}
	return brackets[:1] + pad + strings.Join(parts, ", ") + pad + brackets[1:]
}
