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

func (n *Node) notes() notes {
	if n.noted == nil {
		return notes{}
	}
	return *n.noted
}

// note changes a node's notes, and not those of its clones.
func (n *Node) note(change func(*notes)) {
	changed := n.notes()
	change(&changed)
	n.noted = nil
	if len(changed.above)+len(changed.below)+len(changed.beside)+len(changed.inside) > 0 {
		n.noted = new(changed)
	}
}

func (n *Node) addAbove(lines []line) {
	n.note(func(own *notes) { own.above = slices.Concat(own.above, lines) })
}

// takeGap removes the blank lines that set the entry apart from the one before, and returns them.
func (n *Node) takeGap() []line {
	above, end := n.notes().above, 0
	for end < len(above) && !isComment(above[end].text) {
		end++
	}
	n.note(func(own *notes) { own.above = above[end:] })
	return above[:end]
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
	own := n.notes()
	all := commentsIn(own.above, []line{{text: own.beside}}, own.inside)
	for _, child := range n.Children {
		all = append(all, child.comments()...)
	}
	return append(all, commentsIn(own.below)...)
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
	n.addAbove(relative(comments, 0))
	return n
}

// Succeed gives the node the comments and the position of an old one that it stands in for, and
// returns the node. A nil old node changes nothing.
func (n *Node) Succeed(old *Node) *Node {
	if old == nil {
		return n
	}
	n.Position = cmp.Or(n.Position, old.Position)
	n.note(func(own *notes) {
		rest := old.notes()
		above := rest.above
		rest.above = nil
		if own.beside == "" {
			own.beside, rest.beside = rest.beside, ""
		}
		own.above = slices.Concat(above, (&Node{Children: old.Children, noted: &rest}).comments(), own.above)
	})
	return n
}

// Bare returns a deep copy without comments, for a value that is repeated elsewhere.
func (n *Node) Bare() *Node {
	clone := n.Clone()
	for _, node := range clone.Walk() {
		if len(node.notes().inside) > 0 {
			node.spelling = nil
		}
		node.noted = nil
	}
	return clone
}
