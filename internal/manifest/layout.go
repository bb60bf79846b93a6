package manifest

import (
	"hash/fnv"
	"io"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// spelling is how the author wrote one entry. It is never changed after parsing.
type spelling struct {
	// sum identifies the value that was read, so that the printer can tell whether it has changed.
	sum uint64
	// key is the key as read, and keyText as written.
	key, keyText string
	// text follows the colon or dash on the first line, and more holds the value's other lines.
	// For a map or list in block style, text holds at most an anchor or a tag.
	text string
	more []line
	// plain is an unquoted scalar as written.
	plain         string
	anchor, alias string
	// indent is the offset of the children of a map or list in block style, and block its kind.
	indent  int
	block   Kind
	compact bool
	// leaf says that text and more are the whole value.
	leaf bool
	// flow marks a map or list in brackets on one line.
	flow bool
	// quote is the mark around a quoted scalar.
	quote  byte
	folded bool
	// literal marks a | block.
	literal bool
}

func (n *Node) sum() uint64 {
	h := fnv.New64a()
	n.hash(h)
	return h.Sum64()
}

func (n *Node) hash(w io.Writer) {
	_, _ = w.Write(append([]byte(n.Value), 0, byte(n.Kind)))
	for _, child := range n.Children {
		_, _ = w.Write([]byte(child.Key))
		child.hash(w)
	}
	_, _ = w.Write([]byte{1})
}

// entryLayout is what the source says of one entry beyond its value.
type entryLayout struct {
	spelling
	notes
}

// A layoutScanner walks a document's lines beside its parsed tree, and gives each line to an entry.
// The parser's own comments are not used: it drops blank lines and the spacing around comments.
type layoutScanner struct {
	lines []string
	row   int
	// column is where the next entry starts when it shares a line with a dash, and otherwise 0.
	column int
	found  map[*yaml.Node]*entryLayout
	// last is the latest leaf, which owns the comments that are indented under it.
	last       *entryLayout
	lastColumn int
}

// scanLayout returns the layout of each value in block style, or nil for a document in a form that
// the scanner does not follow, such as one with explicit keys.
func scanLayout(text string, root *yaml.Node) map[*yaml.Node]*entryLayout {
	s := layoutScanner{lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n"), found: map[*yaml.Node]*entryLayout{}}
	if !isBlock(root) {
		return nil
	}
	column, ok := s.block(root, len(s.lines))
	below := s.margin(column)
	if !ok || s.row != len(s.lines) {
		return nil
	}
	s.found[root] = &entryLayout{spelling{indent: column}, notes{below: below}}
	return s.found
}

func isBlock(y *yaml.Node) bool {
	return len(y.Content) > 0 && y.Style&yaml.FlowStyle == 0
}

// block scans the entries of a map or list that ends before row end, and returns their column.
func (s *layoutScanner) block(y *yaml.Node, end int) (column int, ok bool) {
	step := 1
	if y.Kind == yaml.MappingNode {
		step = 2
	}
	for i := 0; i < len(y.Content); i += step {
		var key *yaml.Node
		if step == 2 {
			key = y.Content[i]
		}
		next := end
		if i+step < len(y.Content) {
			next = min(y.Content[i+step].Line-1, end)
		}
		column, ok = s.entry(key, y.Content[i+step-1], next)
		if !ok {
			return 0, false
		}
	}
	return column, true
}

func (s *layoutScanner) entry(key, value *yaml.Node, end int) (column int, ok bool) {
	e := &entryLayout{}
	s.found[value] = e
	column, s.column = s.column, 0
	if column == 0 {
		row := s.skipMargin()
		if row == len(s.lines) {
			return 0, false
		}
		column = indentOf(s.lines[row])
		e.above = s.margin(column)
	}
	rest := s.lines[s.row][column:]
	if key == nil {
		rest, ok = strings.CutPrefix(rest, "-")
	} else {
		e.keyText, rest, ok = cutKey(rest, key)
	}
	if !ok {
		return 0, false
	}
	e.text, e.beside = cutComment(rest, value.Style&(yaml.FlowStyle|yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0)
	if !isBlock(value) {
		s.row++
		s.leaf(e, value, column, end)
		return column, true
	}
	if key == nil && value.Content[0].Line-1 == s.row && strings.TrimSpace(e.text) != "" {
		e.text, e.beside, e.compact = "", "", true
		s.column = column + 1 + indentOf(rest)
	} else {
		s.row++
	}
	inner, ok := s.block(value, end)
	e.indent = inner - column
	return column, ok
}

// leaf takes the lines that continue a scalar or a value in brackets.
func (s *layoutScanner) leaf(e *entryLayout, value *yaml.Node, column, end int) {
	lines := s.lines[s.row:max(end, s.row)]
	isBlockScalar := value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	if isBlockScalar && strings.ContainsAny(e.text, "|>") {
		lines = lines[:blockScalarLength(e.text[strings.LastIndexAny(e.text, "|>"):], lines, column)]
	} else {
		lines = lines[:continuationLength(lines, column)]
	}
	if value.Style&yaml.FlowStyle != 0 {
		for _, text := range lines {
			_, comment := cutComment(" "+text, true)
			e.inside = append(e.inside, commentsIn([]line{{text: comment}})...)
		}
	}
	e.leaf, e.more = true, relative(lines, column)
	s.row += len(lines)
	s.last, s.lastColumn = e, column
}

func blockScalarLength(header string, lines []string, column int) int {
	content := 0
	if i := strings.IndexAny(header, "123456789"); i >= 0 {
		content = column + int(header[i]-'0')
	}
	length := 0
	for i, text := range lines {
		indent := indentOf(text)
		if indent == len(text) {
			if strings.Contains(header, "+") || content > 0 && indent > content {
				length = i + 1
			}
			continue
		}
		if content == 0 {
			content = max(indent, column+1)
		}
		if indent < content {
			break
		}
		length = i + 1
	}
	return length
}

func continuationLength(lines []string, column int) int {
	length := 0
	for i, text := range lines {
		if indentOf(text) <= column && startsItem(strings.TrimLeft(text, " ")) {
			break
		}
		if !isMargin(text) {
			length = i + 1
		}
	}
	return length
}

func (s *layoutScanner) skipMargin() int {
	row := s.row
	for row < len(s.lines) && isMargin(s.lines[row]) {
		row++
	}
	return row
}

// margin takes the comments and blank lines before an entry in the given column.
func (s *layoutScanner) margin(column int) []line {
	end := s.skipMargin()
	if s.last != nil {
		owned := s.row
		for row := s.row; row < end && isComment(s.lines[row]) && indentOf(s.lines[row]) > column; row++ {
			owned = row + 1
		}
		s.last.below = relative(s.lines[s.row:owned], s.lastColumn)
		s.row, s.last = owned, nil
	}
	lines := relative(s.lines[s.row:end], column)
	s.row = end
	return lines
}

func relative(texts []string, column int) []line {
	var lines []line
	for _, text := range texts {
		indent := indentOf(text)
		lines = append(lines, line{indent: indent - column, text: text[indent:], empty: text == ""})
	}
	return lines
}

func indentOf(text string) int {
	return len(text) - len(strings.TrimLeft(text, " "))
}

func isMargin(text string) bool {
	return strings.TrimSpace(text) == "" || isComment(text)
}

func startsItem(text string) bool {
	return text == "-" || strings.HasPrefix(text, "- ")
}

// cutKey splits a line at the colon after its key.
func cutKey(text string, key *yaml.Node) (keyText, rest string, ok bool) {
	// kyaml writes a merge key with its tag.
	name := strings.TrimPrefix(text, yaml.MergeTag+" ")
	end := len(text) - len(name)
	switch {
	case key.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		end += quotedLength(name)
	case strings.HasPrefix(name, key.Value):
		end += len(key.Value)
	default:
		return "", "", false
	}
	end += indentOf(text[end:])
	rest, ok = strings.CutPrefix(text[end:], ":")
	return text[:end], rest, ok
}

// cutComment splits a line before the space that precedes its comment, or that ends it.
func cutComment(text string, mayQuote bool) (value, comment string) {
	end := len(text)
	for i := 1; i < end; i++ {
		switch before := text[i-1]; {
		case text[i] == '#' && (before == ' ' || before == '\t'):
			end = i
		case mayQuote && (text[i] == '"' || text[i] == '\'') && strings.IndexByte(" \t[{,:", before) >= 0:
			i += quotedLength(text[i:]) - 1
		}
	}
	value = strings.TrimRight(text[:end], " \t")
	return value, text[len(value):]
}

// quotedLength measures the quoted scalar that text starts with, or text if it stays open.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}
