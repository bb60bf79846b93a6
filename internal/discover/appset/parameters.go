package appset

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// parameters are what one Application is rendered with.
type parameters struct {
	// data has Argo CD's own Go types, since a template can tell them apart.
	data map[string]any
	// origins are in order of precedence.
	origins []origin
	// subject names the file, folder, cluster or element, for a message.
	subject string
}

// An origin lists the scalars of one source of parameters by their text.
type origin map[string][]*manifest.Node

func newOrigin(roots ...*manifest.Node) origin {
	o := origin{}
	for _, root := range roots {
		for _, n := range root.Walk() {
			// A value that many parameters share says little about where it came from.
			const mostAlike = 16
			if n.Value != "" && n.File != "" && len(o[n.Value]) < mostAlike {
				o[n.Value] = append(o[n.Value], n)
			}
		}
	}
	return o
}

// writtenAt finds the parameter that a template's whole result was taken from. Among equal
// values, it is the one with the longest key that the template mentions.
func (p parameters) writtenAt(result, template string) (finding.Position, bool) {
	var best *manifest.Node
	longest := -1
	for _, o := range p.origins {
		for _, n := range o[result] {
			length := 0
			if strings.Contains(template, n.Key) {
				length = len(n.Key)
			}
			if length > longest {
				best, longest = n, length
			}
		}
	}
	// A default that the template spells out can equal an unrelated parameter.
	if best == nil || longest == 0 && strings.Contains(template, result) {
		return finding.Position{}, false
	}
	return best.Position, true
}

// jsonValue is a node as encoding/json reads it. Every number is a float64, so 1000000 prints as 1e+06.
func jsonValue(n *manifest.Node) any {
	switch {
	case n.Is(manifest.Number):
		number, _ := strconv.ParseFloat(n.Value, 64)
		return number
	case n.Is(manifest.Map):
		return jsonMap(n)
	case n.Is(manifest.List):
		return jsonList(n)
	}
	return n.Data()
}

func jsonMap(n *manifest.Node) map[string]any {
	fields := make(map[string]any, len(n.Entries()))
	for _, entry := range n.Entries() {
		fields[entry.Key] = jsonValue(entry)
	}
	return fields
}

func jsonList(n *manifest.Node) []any {
	items := make([]any, len(n.Items()))
	for i, item := range n.Items() {
		items[i] = jsonValue(item)
	}
	return items
}

// copyValue copies the maps and lists of a value, and keeps their types.
func copyValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return copyMap(value)
	case map[string]string:
		return maps.Clone(value)
	case []any:
		items := slices.Clone(value)
		for i, item := range items {
			items[i] = copyValue(item)
		}
		return items
	}
	return value
}

func copyMap(fields map[string]any) map[string]any {
	copied := make(map[string]any, len(fields))
	for key, value := range fields {
		copied[key] = copyValue(value)
	}
	return copied
}

// flatten gives each scalar as text, under its keys and indexes joined with dots.
func flatten(data map[string]any, b *budget) map[string]string {
	flat := map[string]string{}
	var add func(name string, value any)
	add = func(name string, value any) {
		if !b.spend(len(name) + valueCost) {
			return
		}
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				add(name+"."+key, value[key])
			}
		case map[string]string:
			// Since Argo CD 3.5. Earlier releases cannot select on a cluster's labels or values under goTemplate.
			for key, text := range value {
				add(name+"."+key, text)
			}
		case []any:
			for i, item := range value {
				add(name+"."+strconv.Itoa(i), item)
			}
		case string:
			flat[name] = value
		default:
			flat[name] = fmt.Sprint(value)
			b.spend(len(flat[name]))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		add(key, data[key])
	}
	return flat
}

// readDocument returns the first YAML document of a text, as Argo CD reads no other. It is nil for an empty text.
func readDocument(text string, start finding.Position) (*manifest.Node, error) {
	for _, o := range manifest.ParseText(text, start).Objects {
		if o.Blank() {
			continue
		}
		if o.Problem != nil {
			// A bare list is refused as a manifest, but is fine as parameters.
			own, err := o.YAML()
			if err != nil {
				return nil, err
			}
			at := o.Position
			o = manifest.FromText(own)
			o.Position = at
		}
		if o.Parsed().Problem != nil {
			return nil, errors.New(strings.TrimSuffix(o.Problem.Message, "."))
		}
		return o.Root, nil
	}
	return nil, nil
}

// readEmbedded reads the YAML that a string was rendered to. A value is placed at its own line if the string
// is a block that has that line, else at the parameter that it equals, else at the string.
func readEmbedded(rendered string, written *manifest.Node, p parameters) (*manifest.Node, error) {
	root, err := readDocument(rendered, finding.Position{Line: 1})
	if err != nil {
		return nil, err
	}
	isBlock := written.Line > 0 && !written.Folded() && strings.Contains(written.Value, "\n")
	offsets := map[string]int{}
	for i, line := range slices.Backward(strings.Split(written.Value, "\n")) {
		offsets[strings.TrimSpace(line)] = i + 1
	}
	lines := strings.Split(rendered, "\n")
	for _, n := range root.Walk() {
		offset := n.Line
		if rendered != written.Value && n.Line > 0 && n.Line <= len(lines) {
			offset = offsets[strings.TrimSpace(lines[n.Line-1])]
		}
		n.Position = written.Position
		if offset > 0 && isBlock {
			n.Line += offset
		} else if at, ok := p.writtenAt(n.Value, n.Key); ok && offset == 0 {
			n.Position = at
		}
	}
	return root, nil
}
