package validate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
)

// A check is one walk over one object.
type check struct {
	isPlaceholder func(string) bool
	path          []string
	problems      []Problem
	err           error
	oversized     int // how many lists and maps have more entries than their schema allows

	// What pruning did is kept, so that one slip is not also reported as the field that it was meant to be.
	meant   map[string][]string // an object's path -> the fields that its unknown ones resemble
	emptied map[string]bool     // the paths of objects that had only unknown fields
}

func (c *check) report(kind Kind, message, suggestion string, below ...string) {
	c.problems = append(c.problems, Problem{slices.Concat(c.path, below), kind, message, suggestion})
}

func (c *check) enter(step string) { c.path = append(c.path, step) }
func (c *check) leave()            { c.path = c.path[:len(c.path)-1] }

func (c *check) here(below ...string) string {
	return strings.Join(slices.Concat(c.path, below), "\x00")
}

func (c *check) fail(err error) { c.err = errors.Join(c.err, err) }

func (c *check) hidden(value any) bool {
	text, ok := value.(string)
	return ok && c.isPlaceholder(text)
}

// children calls visit, at the child's path, for each child of value that n describes.
func (c *check) children(n *node, value any, visit func(*node, any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			if schema := n.child(key); schema != nil {
				c.enter(key)
				visit(schema, child)
				c.leave()
			}
		}
	case []any:
		if n.props.Type != "array" || n.each == nil {
			return
		}
		for i, item := range value {
			c.enter(strconv.Itoa(i))
			visit(n.each, item)
			c.leave()
		}
	}
}

// prune reports and removes unknown fields.
func (c *check) prune(n *node, value any) {
	if object, ok := value.(map[string]any); ok && n.isObject() && !n.structural.XPreserveUnknownFields {
		for key := range object {
			if n.fields[key] != nil || c.isPlaceholder(key) || n.isRoot && (key == "apiVersion" || key == "kind" || key == "metadata") {
				continue
			}
			suggestion := c.unknown(key, slices.Collect(maps.Keys(n.fields)))
			delete(object, key)
			if c.meant == nil {
				c.meant, c.emptied = map[string][]string{}, map[string]bool{}
			}
			c.meant[c.here()] = append(c.meant[c.here()], suggestion)
			c.emptied[c.here()] = len(object) == 0
		}
	}
	c.children(n, value, c.prune)
}

func (c *check) unknown(key string, known []string) (suggestion string) {
	suggestion = nearest(key, known)
	c.report(Unknown, fmt.Sprintf("unknown field %q", key), suggestion, key)
	return suggestion
}

// value checks a value and all under it, and reports whether any of that is a placeholder.
func (c *check) value(n *node, value any) (vague bool) {
	if c.hidden(value) {
		return true
	}
	problems, oversized := len(c.problems), c.oversized
	if !c.openAPI(n, value) || c.oversized > oversized {
		return false
	}
	c.children(n, value, func(n *node, child any) { vague = c.value(n, child) || vague })
	switch value := value.(type) {
	case map[string]any:
		if c.hasHiddenKey(n, value) {
			vague = true
		} else {
			c.required(n, value)
		}
	case []any:
		c.duplicates(n, value)
	}
	// Rules are costed for the schema's bounds. Past them they can take minutes, so the server skips them too.
	if c.oversized == oversized {
		c.rules(n, value, vague, len(c.problems) > problems)
	}
	return vague
}

func (c *check) hasHiddenKey(n *node, object map[string]any) bool {
	for key := range object {
		if n.fields[key] == nil && c.isPlaceholder(key) {
			return true
		}
	}
	return false
}

func (c *check) required(n *node, object map[string]any) {
	for _, name := range n.props.Required {
		if _, ok := object[name]; !ok && !slices.Contains(c.meant[c.here()], name) {
			c.report(Required, fmt.Sprintf("required field %q is missing", name), "", name)
		}
	}
}

// duplicates checks a list that is a set or a keyed map.
func (c *check) duplicates(n *node, list []any) {
	if n.structural.XListType == nil || *n.structural.XListType == "atomic" {
		return
	}
	// The library starts from an object, so the list is handed over as the only field of one.
	alone := schema.Structural{Extensions: n.structural.Extensions}
	holder := &schema.Structural{Properties: map[string]schema.Structural{"list": alone}}
	for _, err := range listtype.ValidateListSetsAndMaps(nil, holder, map[string]any{"list": list}) {
		index := strings.TrimSuffix(strings.TrimPrefix(err.Field, "list["), "]")
		if i, err := strconv.Atoi(index); err == nil && !c.hidden(list[i]) {
			c.report(Invalid, "repeats an earlier item of the list", "", index)
		}
	}
}

// nearest returns the candidate that word may be a slip for, or "".
func nearest(word string, candidates []string) string {
	const longest = 100 // no name is longer, and the distance costs the product of the lengths
	if len(word) > longest {
		return ""
	}
	best, limit := "", max(2, len(word)/4)+1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < limit && distance < len(candidate) {
			best, limit = candidate, distance
		}
	}
	return best
}
