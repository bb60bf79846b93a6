package release

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed fields.tsv
var fieldsTable string

// A fact is something that a schema may have: a field, one of its enum values, or a label key.
type fact struct {
	apiVersion, kind, path, value string
}

// Besides enum values, the value column holds these markers.
const (
	isField    = "(field)"
	isEnum     = "(enum)" // the field takes only listed values
	isLabel    = "(label)"
	isRequired = "(required)"
)

// A span is a run of consecutive releases. One that reaches the newest release has no last.
type span struct {
	first, last Release
}

var facts = sync.OnceValue(func() map[fact][]span {
	all := map[fact][]span{}
	for row := range rows(fieldsTable) {
		f := fact{row[0], row[1], row[2], row[3]}
		all[f] = parseSpans(row[4])
	}
	return all
})

// LoadFields reads the table of fields now, and not on first use.
func LoadFields() { facts() }

func parseSpans(cell string) []span {
	var spans []span
	for text := range strings.FieldsSeq(cell) {
		first, last, _ := strings.Cut(text, "-")
		s := span{first: bound(first)}
		if last != "" {
			s.last = bound(last)
		}
		spans = append(spans, s)
	}
	return spans
}

func (r Release) within(spans []span) bool {
	return slices.ContainsFunc(spans, func(s span) bool {
		return r.Compare(s.first) >= 0 && (s.last.IsZero() || r.Compare(s.last) <= 0)
	})
}

func (r Release) has(f fact) bool { return r.Nearest().within(facts()[f]) }

func (r Release) lacks(f fact) (Release, bool) {
	if spans := facts()[f]; spans == nil || r.Nearest().within(spans) {
		return Release{}, false
	}
	return r.firstLater(func(later Release) bool { return later.has(f) })
}

// Lacks reports whether a field is too new for r, and gives the first later release that has it.
// The path is dotted, with [] for a list's items: spec.amiSelectorTerms[].ssmParameter.
// With a value, the question is about that enum value at the path.
// A release that does not serve the apiVersion has no schema to lack anything; see FirstServing.
func (r Release) Lacks(apiVersion, kind, path, value string) (first Release, ok bool) {
	first, ok = r.lacks(fact{apiVersion, kind, path, cmp.Or(value, isField)})
	takesAnyValue := func() bool { return r.HasField(apiVersion, kind, path) && !r.ListsValues(apiVersion, kind, path) }
	if !ok || !r.Serves(apiVersion, kind) || value != "" && takesAnyValue() {
		return Release{}, false
	}
	return first, true
}

// HasField reports whether r's schema declares a field. The path is as for Lacks.
func (r Release) HasField(apiVersion, kind, path string) bool {
	return r.has(fact{apiVersion, kind, path, isField})
}

// Requires reports whether a field must be set wherever the map that holds it is.
func (r Release) Requires(apiVersion, kind, path string) bool {
	return r.has(fact{apiVersion, kind, path, isRequired})
}

// HasValue reports whether a field takes only listed values, and this is one of them.
func (r Release) HasValue(apiVersion, kind, path, value string) bool {
	return r.has(fact{apiVersion, kind, path, value})
}

// ListsValues reports whether a field takes only listed values.
func (r Release) ListsValues(apiVersion, kind, path string) bool {
	return r.has(fact{apiVersion, kind, path, isEnum})
}

// LacksLabel reports whether a karpenter.k8s.aws key is too new for r's NodePools, and gives the
// first later release that admits it. Releases without NodePools list no keys, so they lack none.
func (r Release) LacksLabel(key string) (first Release, ok bool) {
	if r.Storage("NodePool") == "" {
		return Release{}, false
	}
	return r.lacks(fact{"*", "NodePool", key, isLabel})
}

// Fields returns the sorted paths of the fields under spec and status that r knows for a kind.
func (r Release) Fields(apiVersion, kind string) []string {
	var paths []string
	for f := range facts() {
		if f.apiVersion == apiVersion && f.kind == kind && f.value == isField && !strings.HasSuffix(f.path, "[]") && r.has(f) {
			paths = append(paths, f.path)
		}
	}
	slices.Sort(paths)
	return paths
}
