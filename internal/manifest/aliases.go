package manifest

import (
	"fmt"
	"iter"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

const (
	// aliasedPerByte bounds a document's aliases by its own size, whoever parses it and however often.
	aliasedPerByte = 10
	// bytesPerNode is how much aliased text counts as one more node.
	bytesPerNode = 64
	// maxEmbedding is how many levels of YAML within a string are counted.
	maxEmbedding = 3
)

var (
	anchorName = regexp.MustCompile(`&[\w-]+`)
	aliasName  = regexp.MustCompile(`\*[\w-]+`)
)

// anchorsIn returns the aliases that text may define. It can hold too many, and never too few.
func anchorsIn(text string) map[string]bool {
	anchors := map[string]bool{}
	for name := range matches(anchorName, text) {
		anchors["*"+name[1:]] = true
	}
	return anchors
}

// matches yields one match at a time, as a long text may have millions.
func matches(pattern *regexp.Regexp, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; ; {
			match := pattern.FindStringIndex(rest)
			if match == nil || !yield(rest[match[0]:match[1]]) {
				return
			}
			rest = rest[match[1]:]
		}
	}
}

// hasAliases reports whether text may hold an anchor and an alias of it.
func hasAliases(text string) bool {
	if !strings.Contains(text, "&") || !strings.Contains(text, "*") {
		return false
	}
	anchors := anchorsIn(text)
	for alias := range matches(aliasName, text) {
		if anchors[alias] {
			return true
		}
	}
	return false
}

// An aliasCounter measures what aliases expand to without expanding them, in time linear in the text.
type aliasCounter struct {
	// sizes holds the nodes of each anchored value whose end has been reached.
	sizes   map[*yaml.Node]int
	added   int
	circles bool
}

// countAliased returns the number of nodes that the aliases of a parsed text add, or the limit that they are past.
func countAliased(document *yaml.Node, text string, at position) (int, error) {
	if !strings.Contains(text, "*") {
		return 0, nil
	}
	c := aliasCounter{sizes: map[*yaml.Node]int{}}
	c.size(document)
	switch {
	case c.circles:
		return 0, tooDeep(at)
	case c.added > maxNodes:
		return 0, tooManyNodes(at)
	case c.added > aliasedPerByte*len(text):
		return 0, newProblem(finding.LimitExceeded, at,
			fmt.Sprintf("The aliases in this document of %d bytes expand to %d YAML nodes, and the limit is %d for each byte.",
				len(text), c.added, aliasedPerByte),
			"Use fewer aliases within anchored values, or write the values out.")
	}
	return c.added, nil
}

func (c *aliasCounter) size(y *yaml.Node) int {
	if y.Kind == yaml.AliasNode {
		size, complete := c.sizes[y.Alias]
		c.circles = c.circles || !complete
		c.added = min(c.added+size, maxNodes+1)
		return size
	}
	size := 1 + len(y.Value)/bytesPerNode
	for i, child := range y.Content {
		size += c.size(child)
		if y.Kind == yaml.MappingNode && i%2 == 0 {
			size-- // a key and its value are one node
		}
	}
	size = min(size, maxNodes+1)
	if y.Anchor != "" {
		c.sizes[y] = size
	}
	return size
}

// aliasedNodes is countAliased for a document's text. It is not ok if that cannot be parsed within the limits.
// Depth is the number of strings that the text lies within.
func aliasedNodes(text string, depth int) (added int, ok bool) {
	if !hasAliases(text) {
		return 0, true
	}
	var document yaml.Node
	if checkSize(text, position{}) != nil || yaml.Unmarshal([]byte(text), &document) != nil {
		return 0, false
	}
	added, err := countAliased(&document, text, position{})
	if err != nil {
		return 0, false
	}
	return added + aliasedInText(&document, depth), true
}

// aliasedInText counts the aliases of the YAML that strings hold, as check and migrate parse a ConfigMap's values too.
func aliasedInText(y *yaml.Node, depth int) int {
	added := 0
	if depth < maxEmbedding && hasAliases(y.Value) {
		for d := range split(y.Value, 1) {
			own, _ := aliasedNodes(d.text, depth+1)
			added += own
			if added > maxRunAliased {
				break
			}
		}
	}
	for _, child := range y.Content {
		if added <= maxRunAliased {
			added += aliasedInText(child, depth)
		}
	}
	return added
}
