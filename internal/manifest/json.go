package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// isJSON tells JSON from YAML. YAML parsers refuse some of JSON's escapes, such as \/.
func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") && json.Valid([]byte(text))
}

// jsonOnlyEscape also matches an escaped backslash, so that what follows one is not taken for an escape.
var jsonOnlyEscape = regexp.MustCompile(`\\\\|\\/|(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})`)

// readableAsYAML spells out the escapes that PHP and Python write in JSON and
// that Kubernetes refuses once the document is part of a YAML stream.
func readableAsYAML(text string) string {
	if !isJSON(text) {
		return text
	}
	return jsonOnlyEscape.ReplaceAllStringFunc(text, func(escape string) string {
		var plain string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &plain) != nil {
			return escape
		}
		return plain
	})
}

// A jsonReader turns JSON into Nodes.
type jsonReader struct {
	text    string
	decoder *json.Decoder
	// at is the position of offset.
	at      position
	offset  int
	budget  tally
	repeats finding.List
	// unlimited turns the budget off.
	unlimited bool
}

func newJSONReader(text string, start position) *jsonReader {
	r := &jsonReader{text: text, decoder: json.NewDecoder(strings.NewReader(text)), at: start}
	r.decoder.UseNumber()
	return r
}

// readJSON reads what this package has encoded, to which the limits on input do not apply.
func readJSON(text string, start position) (*Node, error) {
	r := newJSONReader(text, start)
	r.unlimited = true
	return r.node(0)
}

// advance moves the position to the end of what has been decoded.
func (r *jsonReader) advance() {
	offset := int(r.decoder.InputOffset())
	r.at.Line += strings.Count(r.text[r.offset:offset], "\n")
	r.offset = offset
}

func (r *jsonReader) node(depth int) (*Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	r.advance()
	n := &Node{Position: r.at}
	if err := r.budget.spend(0, depth, r.at); err != nil && !r.unlimited {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		n.Kind, n.Value = String, token
	case bool:
		n.Kind, n.Value = Bool, strconv.FormatBool(token)
	case json.Number:
		n.Kind, n.Value = Number, token.String()
		if value, err := token.Float64(); err == nil && strings.ContainsAny(n.Value, ".eE") && value == float64(int64(value)) {
			n.Value = strconv.FormatInt(int64(value), 10)
		}
	case json.Delim:
		n.Kind = List
		if token == '{' {
			n.Kind = Map
		}
		err = r.children(n, depth)
	}
	return n, err
}

func (r *jsonReader) children(n *Node, depth int) error {
	index := map[string]int{}
	for r.decoder.More() {
		child, err := r.node(depth + 1)
		if key := child; err == nil && n.Kind == Map {
			r.budget.nodes-- // a key and its value are one node, as in YAML
			if child, err = r.node(depth + 1); err == nil {
				child.Key, child.Position = key.Value, key.Position
			}
		}
		if err != nil {
			return err
		}
		if i, seen := index[child.Key]; seen && n.Kind == Map {
			r.repeats.Add(repeatedKey(child, depth+1))
			n.Children[i] = child
			continue
		}
		index[child.Key] = len(n.Children)
		n.Children = append(n.Children, child)
	}
	_, err := r.decoder.Token()
	return err
}

// MarshalJSON writes the value with its keys in their order.
func (n *Node) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	err := n.writeJSON(&b)
	return b.Bytes(), err
}

func (n *Node) writeJSON(b *bytes.Buffer) error {
	switch n.Kind {
	case Null:
		b.WriteString("null")
	case Number, Bool:
		b.WriteString(n.Value)
	case String:
		return writeJSONString(b, n.Value)
	case Map, List:
		brackets := n.Kind.brackets()
		b.WriteByte(brackets[0])
		for i, child := range n.Children {
			if i > 0 {
				b.WriteByte(',')
			}
			if n.Kind == Map {
				if err := writeJSONString(b, child.Key); err != nil {
					return err
				}
				b.WriteByte(':')
			}
			if err := child.writeJSON(b); err != nil {
				return err
			}
		}
		b.WriteByte(brackets[1])
	}
	return nil
}

func writeJSONString(b *bytes.Buffer, text string) error {
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(text); err != nil {
		return fmt.Errorf("encoding %q: %w", text, err)
	}
	b.Truncate(b.Len() - 1)
	return nil
}

func (k Kind) brackets() string {
	if k == Map {
		return "{}"
	}
	return "[]"
}

// jsonLike writes a value as JSON, indented like the text that it replaces.
func jsonLike(n *Node, old string) (string, error) {
	compact, err := n.MarshalJSON()
	if err != nil {
		return "", err
	}
	body := strings.TrimSpace(old)
	before, after, _ := strings.Cut(old, body)
	_, second, indented := strings.Cut(body, "\n")
	if !indented {
		return before + string(compact) + after, nil
	}
	var b bytes.Buffer
	err = json.Indent(&b, compact, "", second[:len(second)-len(strings.TrimLeft(second, " \t"))])
	return before + b.String() + after, err
}
