package manifest

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// Kind is the type of a value as Kubernetes reads it.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	String
	Number
	Bool
	Map
	List
)

func (k Kind) String() string {
	return [...]string{"null", "a string", "a number", "a boolean", "a map", "a list"}[k]
}

// A Node is a value, with its key if it is in a map. The reading methods accept a nil node, which
// stands for an absent value.
type Node struct {
	Kind Kind
	Key  string
	// Value is a string's content, or the JSON text of a number or boolean.
	Value    string
	Children []*Node
	finding.Position

	// Most nodes have no comments, and a large input has millions of nodes, so these are pointers.
	noted    *notes
	spelling *spelling
}

// NewString returns a string, which is printed with quotes only if it needs them.
func NewString(value string) *Node {
	return &Node{Kind: String, Value: value}
}

// NewInt returns a whole number.
func NewInt(value int64) *Node {
	return &Node{Kind: Number, Value: strconv.FormatInt(value, 10)}
}

// NewBool returns a boolean.
func NewBool(value bool) *Node {
	return &Node{Kind: Bool, Value: strconv.FormatBool(value)}
}

// NewMap returns a map of nodes that have been given keys with Named.
func NewMap(entries ...*Node) *Node {
	return &Node{Kind: Map, Children: entries}
}

// NewList returns a list.
func NewList(items ...*Node) *Node {
	return &Node{Kind: List, Children: items}
}

// NewStrings returns a list of strings that is printed on one line.
func NewStrings(values ...string) *Node {
	list := &Node{Kind: List, spelling: &spelling{flow: true}}
	for _, value := range values {
		list.Append(NewString(value))
	}
	return list
}

// Named sets the node's key and returns the node.
func (n *Node) Named(key string) *Node {
	n.Key = key
	return n
}

// Exists reports whether there is a value. The API server treats null as absent.
func (n *Node) Exists() bool {
	return n != nil && n.Kind != Null
}

// Is reports whether the node exists and is of the given kind.
func (n *Node) Is(kind Kind) bool {
	return n != nil && n.Kind == kind
}

// Empty reports whether the node is absent, null, or a map or list with nothing in it.
func (n *Node) Empty() bool {
	return !n.Exists() || n.Kind >= Map && len(n.Children) == 0
}

// Text returns a scalar's value, and "" for anything else.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.Value
}

// Int returns the value of a whole number.
func (n *Node) Int() (int64, bool) {
	value, err := strconv.ParseInt(n.Text(), 10, 64)
	return value, err == nil && n.Is(Number)
}

// Items returns a list's items, and nil for anything else.
func (n *Node) Items() []*Node {
	if !n.Is(List) {
		return nil
	}
	return n.Children
}

// Entries returns a map's entries, and nil for anything else.
func (n *Node) Entries() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Children
}

// Get follows keys, or indexes in lists, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := n.index(key)
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// At is Get for a dotted path, such as "spec.taints.0.key". The empty path is the node itself.
func (n *Node) At(path string) *Node {
	if path == "" {
		return n
	}
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}

func (n *Node) index(key string) int {
	if n.Is(List) {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Children) {
			return i
		}
	}
	return slices.IndexFunc(n.Entries(), func(entry *Node) bool { return entry.Key == key })
}

// Walk yields the node and everything below it, each with its keys and indexes from the node.
// The path is only valid until the next step.
func (n *Node) Walk() iter.Seq2[[]string, *Node] {
	return func(yield func([]string, *Node) bool) {
		if n != nil {
			n.walk(make([]string, 0, 16), yield)
		}
	}
}

func (n *Node) walk(path []string, yield func([]string, *Node) bool) bool {
	if !yield(path, n) {
		return false
	}
	for i, child := range n.Children {
		key := child.Key
		if n.Kind == List {
			key = strconv.Itoa(i)
		}
		if !child.walk(append(path, key), yield) {
			return false
		}
	}
	return true
}

// Clone returns a deep copy, with the comments.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Children = slices.Clone(n.Children)
	for i, child := range clone.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// Data returns the value in the form that Kubernetes' libraries use for unstructured objects.
func (n *Node) Data() any {
	switch {
	case !n.Exists():
		return nil
	case n.Kind == String:
		return n.Value
	case n.Kind == Bool:
		return n.Value == "true"
	case n.Kind == Number:
		if whole, ok := n.Int(); ok {
			return whole
		}
		fraction, _ := strconv.ParseFloat(n.Value, 64)
		return fraction
	case n.Kind == List:
		items := make([]any, len(n.Children))
		for i, item := range n.Children {
			items[i] = item.Data()
		}
		return items
	}
	return n.Fields()
}

// Fields is Data for a map.
func (n *Node) Fields() map[string]any {
	fields := make(map[string]any, len(n.Entries()))
	for _, entry := range n.Entries() {
		fields[entry.Key] = entry.Data()
	}
	return fields
}

// Equal reports whether two nodes hold the same value, whatever their key order and spelling.
func (n *Node) Equal(other *Node) bool {
	switch {
	case !n.Exists() || !other.Exists():
		return n.Exists() == other.Exists()
	case n.Kind != other.Kind || len(n.Children) != len(other.Children):
		return false
	case n.Kind == Map:
		return slices.EqualFunc(n.sorted(), other.sorted(), func(a, b *Node) bool { return a.Key == b.Key && a.Equal(b) })
	case n.Kind == List:
		return slices.EqualFunc(n.Children, other.Children, (*Node).Equal)
	}
	return n.Value == other.Value || n.Kind == Number && n.Data() == other.Data()
}

func (n *Node) sorted() []*Node {
	byKey := func(a, b *Node) int { return strings.Compare(a.Key, b.Key) }
	if slices.IsSortedFunc(n.Children, byKey) {
		return n.Children
	}
	sorted := slices.Clone(n.Children)
	slices.SortFunc(sorted, byKey)
	return sorted
}

// Spelt returns a scalar as its author wrote it, without quotes: 1.10 where Text gives 1.1.
func (n *Node) Spelt() string {
	if n.Exists() && n.spelling != nil && n.spelling.plain != "" && n.spelling.sum == n.sum() {
		return n.spelling.plain
	}
	return n.Text()
}

// Folded reports whether a string was written as a folded (>) block.
func (n *Node) Folded() bool {
	return n.spelling != nil && n.spelling.folded
}

// Respell forgets how a value was written, so that it is printed as a new one would be.
func (n *Node) Respell() {
	n.spelling = nil
}
