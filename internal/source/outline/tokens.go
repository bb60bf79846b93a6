package outline

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A place is a node's key or its value.
type place struct {
	node *manifest.Node
	key  bool
}

// A tokenFinder says where a key or a value is written. The readers of HCL and of commands record
// that. A manifest.Node has only its line, so YAML's parser is asked for the column.
type tokenFinder struct {
	*File
	// parsed holds the parser's tree for each document's root.
	parsed map[*manifest.Node]*yaml.Node
}

func (t *tokenFinder) find(s step) (span, bool) {
	n := descend(manifest.NewList(t.Roots...), s.path)
	if n == nil {
		return span{}, false
	}
	text := n.Value
	if s.Action == RespellKey {
		text = n.Key
	}
	if !strings.HasSuffix(text, s.Old) {
		return span{}, false
	}
	if at, recorded := t.spans[place{n, s.Action == RespellKey}]; recorded {
		return t.within(at, s.Old)
	}
	if at, ok := t.inYAML(s, text); ok {
		return at, true
	}
	// YAML in a quoted string, or behind a merge key, has no column in the file.
	if n.Line < 1 || n.Line > len(t.lines) {
		return span{}, false
	}
	return t.within(span{t.starts[n.Line-1], t.starts[n.Line]}, text)
}

// within returns where a text is in a span, if it is there exactly once.
func (f *File) within(s span, text string) (span, bool) {
	source := f.Text[s.start:s.end]
	start := s.start + strings.Index(source, text)
	return span{start, start + len(text)}, strings.Count(source, text) == 1
}

func (t *tokenFinder) inYAML(s step, text string) (span, bool) {
	root, rest := t.documentOf(s.path)
	d := t.documents[root]
	if root == nil || d.text == "" {
		return span{}, false
	}
	token := t.token(root, rest, s.Action == RespellKey)
	if token == nil || token.Value != text {
		return span{}, false
	}
	line := d.line + token.Line - 1
	if line > len(t.lines) {
		return span{}, false
	}
	start, column := t.starts[line-1]+len(d.block.margin), 1
	for offset := range t.Text[min(start, t.starts[line]):t.starts[line]] {
		if column == token.Column {
			if start += offset; token.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
				start++
			}
			return span{start, start + len(text)}, strings.HasPrefix(t.Text[start:], text)
		}
		column++
	}
	return span{}, false
}

// token returns the parser's node for a key or value at a path from a document's root, or nil.
func (t *tokenFinder) token(root *manifest.Node, path []int, wantsKey bool) *yaml.Node {
	if t.parsed == nil {
		t.parsed = map[*manifest.Node]*yaml.Node{}
	}
	if t.parsed[root] == nil {
		t.parsed[root] = &yaml.Node{}
		_ = yaml.Unmarshal([]byte(t.documents[root].text), t.parsed[root]) // with no tree, nothing is found
	}
	if len(t.parsed[root].Content) == 0 {
		return nil
	}
	var key *yaml.Node
	n, value := root, t.parsed[root].Content[0]
	for _, i := range path {
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		switch n = n.Children[i]; {
		case value.Kind == yaml.SequenceNode && i < len(value.Content):
			key, value = nil, value.Content[i]
		case value.Kind == yaml.MappingNode && 2*i+1 < len(value.Content) && value.Content[2*i].Value == n.Key:
			key, value = value.Content[2*i], value.Content[2*i+1]
		default:
			return nil
		}
	}
	if wantsKey {
		return key
	}
	return value
}

// lineOf returns the number of the line that an offset is on.
func (f *File) lineOf(offset int) int {
	line, _ := slices.BinarySearch(f.starts, offset+1)
	return min(line, len(f.lines))
}
