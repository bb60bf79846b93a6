package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// A line is a line of source, indented relative to the entry that it belongs to.
type line struct {
	indent int
	text   string
	// empty tells a line with nothing on it from one that holds only spaces.
	empty bool
}

// notes are the comments and blank lines of one entry. Clones share the slices, so they are
// replaced and never appended to.
type notes struct {
	above, below []line
	// beside is the comment on the entry's first line, with the space before it.
	beside string
	// inside are the comments within a value that is written over several lines in brackets.
	inside []line
}

// takeGap removes the blank lines that set the entry apart from the one before, and returns them.
func (n *notes) takeGap() []line {
	end := 0
	for end < len(n.above) && !isComment(n.above[end].text) {
		end++
	}
	gap := n.above[:end]
	n.above = n.above[end:]
	return gap
}

func isComment(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " \t"), "#")
}

// Comments returns every comment on the node and below it, in order.
func (n *Node) Comments() []string {
	var texts []string
	for _, comment := range n.comments() {
		texts = append(texts, comment.text)
	}
	return texts
}

func (n *Node) comments() []line {
	if n == nil {
		return nil
	}
	all := commentsIn(n.notes.above, []line{{text: n.notes.beside}}, n.notes.inside)
	for _, child := range n.Children {
		all = append(all, child.comments()...)
	}
	return append(all, commentsIn(n.notes.below)...)
}

func commentsIn(groups ...[]line) []line {
	var comments []line
	for _, l := range slices.Concat(groups...) {
		if isComment(l.text) {
			comments = append(comments, line{text: strings.TrimLeft(l.text, " \t")})
		}
	}
	return comments
}

// AddComments puts comments, each beginning with #, above the node, and returns the node.
func (n *Node) AddComments(comments ...string) *Node {
	for _, comment := range comments {
		n.notes.above = slices.Concat(n.notes.above, []line{{text: comment}})
	}
	return n
}

// Succeed gives the node the comments and the position of an old one that it stands in for, and
// returns the node. A nil old node changes nothing.
func (n *Node) Succeed(old *Node) *Node {
	if old == nil {
		return n
	}
	n.Position = cmp.Or(n.Position, old.Position)
	rest := &Node{Children: old.Children, notes: notes{inside: old.notes.inside, below: old.notes.below}}
	if n.notes.beside == "" {
		n.notes.beside = old.notes.beside
	} else {
		rest.notes.beside = old.notes.beside
	}
	n.notes.above = slices.Concat(old.notes.above, rest.comments(), n.notes.above)
	return n
}

// Bare returns a deep copy without comments, for a value that is repeated elsewhere.
func (n *Node) Bare() *Node {
	clone := n.Clone()
	for _, node := range clone.Walk() {
		if len(node.notes.inside) > 0 {
			node.spelling = nil
		}
		node.notes = notes{}
	}
	return clone
}
