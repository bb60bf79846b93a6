package manifest

import (
	"slices"
	"strings"
)

// SetText makes the node a string with the given value. Its comments and quotes stay.
func (n *Node) SetText(value string) {
	n.Kind, n.Value, n.Children = String, value, nil
}

// Set stores a value in a map and returns it. It takes the place and the comments of the entry
// that it replaces, and otherwise goes last.
func (n *Node) Set(key string, value *Node) *Node {
	return n.SetAt(len(n.Children), key, value)
}

// SetAfter is Set for a new entry that belongs right after another one, if that exists.
func (n *Node) SetAfter(sibling, key string, value *Node) *Node {
	if i := n.index(sibling); i >= 0 {
		return n.SetAt(i+1, key, value)
	}
	return n.Set(key, value)
}

// SetAt is Set for a new entry that belongs at a given index.
func (n *Node) SetAt(index int, key string, value *Node) *Node {
	if n.Kind == Null {
		n.Kind = Map
	}
	value.Key = key
	if i := n.index(key); i >= 0 {
		n.Children[i] = value.Succeed(n.Children[i])
	} else {
		n.Children = slices.Insert(n.Children, min(index, len(n.Children)), value)
	}
	return value
}

// Append adds items to a list.
func (n *Node) Append(items ...*Node) {
	if n.Kind == Null {
		n.Kind = List
	}
	n.Children = append(n.Children, items...)
}

// Ensure returns the map at a dotted path, and makes what is missing on the way. Where a value of
// another kind is in the way it is left for validation to report, and the map is a loose one.
func (n *Node) Ensure(path string) *Node {
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		next := n.Get(key)
		switch {
		case next == nil:
			next = n.Set(key, NewMap())
		case next.Kind == Null:
			next.Kind = Map
		case next.Kind != Map:
			return NewMap()
		}
		n = next
	}
	return n
}

// Put is Set for a dotted path.
func (n *Node) Put(path string, value *Node) *Node {
	parent, key := splitPath(path)
	return n.Ensure(parent).Set(key, value)
}

// Default puts a value at a dotted path unless there is one, and reports whether it did.
func (n *Node) Default(path string, value *Node) bool {
	missing := !n.At(path).Exists()
	if missing {
		n.Put(path, value)
	}
	return missing
}

// Take detaches an entry or item, with its comments, and returns it. It is nil if there is none.
func (n *Node) Take(key string) *Node {
	i := n.index(key)
	if i < 0 {
		return nil
	}
	taken := n.Children[i]
	n.Children = slices.Delete(n.Children, i, i+1)
	return taken
}

// Remove deletes an entry or item and reports whether there was one. Its comments go to the
// nearest node that stays.
func (n *Node) Remove(key string) bool {
	child := n.Get(key)
	return child != nil && n.RemoveFunc(func(other *Node) bool { return other == child })
}

// RemoveFunc is Remove for every entry or item that matches.
func (n *Node) RemoveFunc(match func(*Node) bool) bool {
	if n == nil {
		return false
	}
	var kept []*Node
	var orphans []line
	for _, child := range n.Children {
		if match(child) {
			orphans = append(orphans, child.comments()...)
			continue
		}
		if len(orphans) > 0 {
			child.note(func(own *notes) { own.above, orphans = slices.Concat(orphans, own.above), nil })
		}
		kept = append(kept, child)
	}
	if len(kept) > 0 {
		kept[len(kept)-1].note(func(own *notes) { own.below = slices.Concat(own.below, orphans) })
	} else {
		n.addAbove(orphans)
	}
	removed := len(kept) < len(n.Children)
	n.Children = kept
	return removed
}

// Drop is Remove for a dotted path.
func (n *Node) Drop(path string) bool {
	parent, key := splitPath(path)
	return n.At(parent).Remove(key)
}

// DropEmpty drops the value at a dotted path if it is null, or an empty map or list.
func (n *Node) DropEmpty(path string) bool {
	return n.At(path).Empty() && n.Drop(path)
}

// Move carries the value at one dotted path to another, with its comments and spelling, and
// returns it. It does nothing if there is no value.
func (n *Node) Move(from, to string) *Node {
	fromParent, fromKey := splitPath(from)
	toParent, toKey := splitPath(to)
	source := n.At(fromParent)
	index := source.index(fromKey)
	if index < 0 {
		return nil
	}
	moved := source.Take(fromKey)
	if fromParent == toParent {
		return source.SetAt(index, toKey, moved)
	}
	// A new map that wraps the value stands where the value stood, which keeps the diff small.
	if below, ok := strings.CutPrefix(to, fromParent+"."); ok {
		if wrapper, _, _ := strings.Cut(below, "."); source.Get(wrapper) == nil {
			source.SetAt(index, wrapper, NewMap()).addAbove(moved.takeGap())
		}
	}
	target := n.Ensure(toParent)
	if len(target.Children) == 0 {
		moved.takeGap()
	}
	return target.Set(toKey, moved)
}

func splitPath(path string) (parent, key string) {
	i := strings.LastIndexByte(path, '.')
	return path[:max(i, 0)], path[i+1:]
}
