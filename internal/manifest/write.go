package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
)

func printAll(objects []*Object) ([]string, error) {
	return iter.MapErr(objects, func(o **Object) (string, error) { return (*o).YAML() })
}

// Print writes objects as one YAML stream. A List is replaced by its items, unless all of them are
// untouched non-Karpenter resources.
func Print(objects []*Object) ([]byte, error) {
	objects = regroup(objects)
	texts, err := printAll(objects)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, text := range texts {
		size += len(text) + len("---\n")
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	for i, text := range texts {
		marker := ""
		if source := objects[i].Source(); i == 0 || objects[i-1].Source() != source {
			marker = source.marker
		}
		// kubectl reads a stream that opens with a brace as JSON to its end.
		if i > 0 || len(texts) > 1 && strings.HasPrefix(strings.TrimSpace(text), "{") {
			marker = cmp.Or(marker, "---\n")
		}
		out.WriteString(marker)
		out.WriteString(withFinalNewline(text))
	}
	return out.Bytes(), nil
}

// regroup puts each List whose items are all untouched non-Karpenter resources back together.
func regroup(objects []*Object) []*Object {
	regrouped := make([]*Object, 0, len(objects))
	for i := 0; i < len(objects); i++ {
		o := objects[i]
		if l := o.list; l != nil && o == l.items[0] && slices.Equal(l.items, objects[i:min(i+len(l.items), len(objects))]) &&
			!slices.ContainsFunc(l.items, func(item *Object) bool { return strings.HasPrefix(item.Group(), "karpenter") }) {
			o, i = l.whole, i+len(l.items)-1
		}
		regrouped = append(regrouped, o)
	}
	return regrouped
}
