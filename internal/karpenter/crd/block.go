package crd

import (
	"bytes"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// A block is the text of one key or list item of a generated YAML file, with all that lies under it.
type block []byte

// split cuts text before each line that has exactly the given indentation.
func split(data []byte, indent string) []block {
	var blocks []block
	var start, end int
	for line := range bytes.Lines(data) {
		rest, ok := bytes.CutPrefix(line, []byte(indent))
		if ok && len(rest) > 0 && rest[0] != ' ' && rest[0] != '\n' && end > start {
			blocks = append(blocks, data[start:end:end])
			start = end
		}
		end += len(line)
	}
	return append(blocks, data[start:end:end])
}

func (b block) key() string {
	line, _, _ := bytes.Cut(b, []byte("\n"))
	key, _, _ := bytes.Cut(line, []byte(":"))
	return string(bytes.TrimSpace(key))
}

// text is a user's string, which must read back the same whatever it holds.
type text string

// MarshalYAML quotes what the library would print as a block scalar, which it gets wrong for
// some strings, and the merge key, which it would print bare.
func (t text) MarshalYAML() (any, error) {
	if t == "<<" || strings.ContainsFunc(string(t), func(r rune) bool { return !unicode.IsPrint(r) }) {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(t)}, nil
	}
	return string(t), nil
}
