package manifest

// SingleQuote has a string printed in single quotes, which keep JSON readable.
func (n *Node) SingleQuote() {
	n.spelling = &spelling{quote: '\''}
}

// Unquote has a string printed without quotes wherever it means the same so. A placeholder for a
// number needs that, to be a number once it is substituted.
func (n *Node) Unquote() {
	if spellString(n.Value, false) == n.Value {
		n.spelling = &spelling{plain: n.Value, sum: n.sum()}
	}
}
