package manifest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

type position = finding.Position

// A problem is why a document has no tree.
type problem struct{ finding.Finding }

func (p problem) Error() string { return p.Message }

func newProblem(code finding.Code, at position, message, fix string) problem {
	return problem{code.New(message, fix).At(at)}
}

// A yamlReader turns the parser's tree into Nodes.
type yamlReader struct {
	start   position
	layouts map[*yaml.Node]*entryLayout
	budget  tally
	// copying is set while an alias is expanded. A copy takes no comments or anchors.
	copying bool
	repeats finding.List
}

// readYAML parses one document, which begins at start. The root is nil if it holds no value.
func readYAML(text string, start position) (*Node, finding.List, error) {
	// Kubernetes ends the last line, which matters to a block scalar that ends the file.
	text = withFinalNewline(strings.ReplaceAll(text, "\r\n", "\n"))
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, syntaxProblem(err, text, start)
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, nil, newProblem(finding.InvalidYAML, start, "The documents are not separated by a line that holds only ---.",
			"Save the file with LF or CRLF line ends.")
	} else if !errors.Is(err, io.EOF) {
		return nil, nil, syntaxProblem(err, text, start)
	}
	if _, err := countAliased(&document, text, start); err != nil {
		return nil, nil, err
	}
	r := yamlReader{start: start, layouts: scanLayout(text, document.Content[0])}
	root, err := r.node(document.Content[0], 0)
	if err == nil && r.layouts == nil {
		root.AddComments(parsedComments(&document)...)
	}
	return root, r.repeats, err
}

var (
	parserMessage = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	tabIndent     = regexp.MustCompile(`(?m)^ *\t`)
	templateMark  = regexp.MustCompile(`(?m)(^|[:-] )\s*\{[{%]`)
	gluedMarker   = regexp.MustCompile(`(?m)[^-\s#]---$|\SapiVersion: `)
)

func syntaxProblem(err error, text string, start position) problem {
	at, cause := start, err.Error()
	if parts := parserMessage.FindStringSubmatch(cause); parts != nil {
		row, _ := strconv.Atoi(parts[1])
		at.Line, cause = start.Line+max(row-1, 0), parts[2]
	}
	lineOf := func(match []int) position {
		return position{File: start.File, Line: start.Line + strings.Count(text[:match[1]], "\n")}
	}
	if strings.HasPrefix(cause, "exceeded max depth") {
		return tooDeep(at)
	}
	if match := templateMark.FindStringIndex(text); match != nil {
		return templateProblem(lineOf(match))
	}
	fix := "Fix the YAML at or just before this line."
	if match := gluedMarker.FindStringIndex(text); match != nil {
		at, fix = lineOf(match), "Two files seem to be joined here. Put --- on a line of its own between them."
	} else if match := tabIndent.FindStringIndex(text); match != nil {
		at, fix = lineOf(match), "Indent with spaces: YAML does not allow tabs there."
	} else if i := strings.Index(text, "\u00a0"); i >= 0 {
		at, fix = lineOf([]int{i, i}), "Retype the no-break space on this line as a plain one."
	} else if strings.Contains(cause, "UTF-8") {
		fix = "Save the file as UTF-8."
	}
	return newProblem(finding.InvalidYAML, at, "This is not valid YAML: "+cause+".", fix)
}

func templateProblem(at position) problem {
	return newProblem(finding.Template, at, "This is a template, not a manifest.",
		"Render the template first, or give the chart's folder as the source.")
}

func parsedComments(y *yaml.Node) []string {
	var comments []string
	for text := range strings.Lines(y.HeadComment + "\n" + y.LineComment + "\n" + y.FootComment) {
		if isComment(text) {
			comments = append(comments, strings.TrimSpace(text))
		}
	}
	for _, child := range y.Content {
		comments = append(comments, parsedComments(child)...)
	}
	return comments
}

func (r *yamlReader) at(y *yaml.Node) position {
	return position{File: r.start.File, Line: r.start.Line + y.Line - 1}
}

func (r *yamlReader) node(y *yaml.Node, depth int) (*Node, error) {
	if err := r.budget.spend(len(y.Value), depth, r.start); err != nil {
		return nil, err
	}
	n, err := r.value(y, depth)
	if err != nil {
		return nil, err
	}
	n.Position = r.at(y)
	r.recordStyle(n, y)
	return n, nil
}

func (r *yamlReader) value(y *yaml.Node, depth int) (*Node, error) {
	switch y.Kind {
	case yaml.AliasNode:
		was := r.copying
		r.copying = true
		defer func() { r.copying = was }()
		return r.node(y.Alias, depth+1)
	case yaml.MappingNode:
		return r.mapping(y, depth)
	case yaml.SequenceNode:
		list := &Node{Kind: List, Children: make([]*Node, len(y.Content))}
		for i, item := range y.Content {
			var err error
			if list.Children[i], err = r.node(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		kind, value, err := r.scalar(y)
		return &Node{Kind: kind, Value: value}, err
	}
}

func (r *yamlReader) scalar(y *yaml.Node) (kind Kind, value string, err error) {
	switch {
	case y.Style&yaml.TaggedStyle != 0:
		kind, value, err = readScalar(y.Tag + " " + strconv.Quote(y.Value))
	case y.Style != 0:
		return String, y.Value, nil
	default:
		kind, value, err = resolve(y.Value)
	}
	if err != nil {
		return Null, "", newProblem(finding.InvalidYAML, r.at(y), fmt.Sprintf("Kubernetes cannot read the value %q.", y.Value), "Quote it.")
	}
	return kind, value, nil
}

// mapping applies entries in order, as Kubernetes does: the last of a repeated key wins, and a
// merge overrides the keys before it.
func (r *yamlReader) mapping(y *yaml.Node, depth int) (*Node, error) {
	n := &Node{Kind: Map, Children: make([]*Node, 0, len(y.Content)/2)}
	index, written := map[string]int{}, map[string]bool{}
	store := func(entry *Node) {
		if i, seen := index[entry.Key]; seen {
			// An object with a repeated key is never printed, so its comments need not move.
			if old := n.Children[i]; len(r.repeats) == 0 {
				entry.Succeed(old)
			}
			n.Children[i] = entry
			return
		}
		index[entry.Key] = len(n.Children)
		n.Children = append(n.Children, entry)
	}
	for pair := range slices.Chunk(y.Content, 2) {
		entries, merged, err := r.entries(pair[0], pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !merged && written[entry.Key] && !r.copying {
				r.repeats.Add(repeatedKey(entry, depth))
			}
			written[entry.Key] = written[entry.Key] || !merged
			store(entry)
		}
	}
	return n, nil
}

// entries reads one key and value, which for a merge key stand for several entries.
func (r *yamlReader) entries(key, value *yaml.Node, depth int) (entries []*Node, merged bool, err error) {
	if key.Kind == yaml.AliasNode {
		key = key.Alias
	}
	if key.Kind != yaml.ScalarNode {
		return nil, false, templateProblem(r.at(key))
	}
	n, err := r.node(value, depth)
	if err != nil {
		return nil, false, err
	}
	if key.Tag == yaml.MergeTag {
		entries, err = mergedEntries(n)
		return entries, true, err
	}
	_, n.Key, err = r.scalar(key)
	n.Position, n.spelling.key = r.at(key), n.Key
	r.budget.bytes += len(n.Key)
	return []*Node{n}, false, err
}

func mergedEntries(n *Node) ([]*Node, error) {
	sources := []*Node{n}
	if n.Kind == List {
		sources = n.Children
	}
	var entries []*Node
	for _, source := range slices.Backward(sources) {
		if source.Kind != Map {
			return nil, newProblem(finding.InvalidYAML, n.Position, "A merge key (<<) takes a map or a list of maps.", "Point it at a map's anchor.")
		}
		for _, entry := range source.Children {
			entries = append(entries, entry.Bare())
		}
	}
	if len(entries) > 0 {
		entries[0].AddComments(n.Comments()...)
	}
	return entries, nil
}

func repeatedKey(entry *Node, depth int) finding.Finding {
	fix := "Delete one of the two."
	if depth == 0 {
		fix = "If two documents are joined here, put --- on a line between them. Otherwise delete one of the two."
	}
	f := finding.RepeatedKey.New(fmt.Sprintf("The key %q appears twice in one map.", entry.Key), fix).At(entry.Position)
	f.Field = entry.Key
	return f
}

// recordStyle records how the value was written.
func (r *yamlReader) recordStyle(n *Node, y *yaml.Node) {
	s := &spelling{}
	layout := r.layouts[y]
	if layout != nil && !r.copying {
		*s = layout.spelling
		n.note(func(own *notes) { *own = layout.notes })
		s.anchor = y.Anchor
	}
	if y.Kind == yaml.AliasNode {
		s.alias, y = y.Value, y.Alias
	}
	switch {
	case isBlock(y):
		if layout != nil && !r.copying && !s.leaf {
			s.block = n.Kind
		}
	case y.Kind != yaml.ScalarNode:
		s.flow = len(y.Content) > 0 && y.Content[len(y.Content)-1].Line == y.Line
	case y.Style == yaml.SingleQuotedStyle:
		s.quote = '\''
	case y.Style == yaml.DoubleQuotedStyle:
		s.quote = '"'
	case y.Style&yaml.FoldedStyle != 0:
		s.folded = true
	case y.Style&yaml.LiteralStyle != 0:
		s.literal = true
	case y.Style == 0 && isPrintable(y.Value):
		s.plain = y.Value
	}
	if s.leaf || s.plain != "" {
		s.sum = n.sum()
	}
	n.spelling = s
}

func withFinalNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
