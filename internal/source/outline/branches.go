package outline

import (
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

var (
	blockEntry = regexp.MustCompile(`^( *)([\w-]+):[ \t]+["']?([^\s"'#]+)`)
	elseAction = regexp.MustCompile(`\{[{%]-?\s*el(se|if)\b`)
)

// Branches returns every value that a template's conditions can give to an entry of a map. The outline itself has only the last.
func (f *File) Branches(n *manifest.Node) []*manifest.Node {
	if n == nil || n.Line < 1 || n.Line > len(f.lines) || !elseAction.MatchString(f.Text) {
		return []*manifest.Node{n}
	}
	var values []*manifest.Node
	add := func(text string, line int) {
		value := manifest.NewString(text)
		value.Position = f.at(line)
		values = append(values, value)
	}
	own := f.lines[n.Line-1]
	if elseAction.MatchString(own) {
		for part := range strings.SplitSeq(n.Text(), Masked) {
			add(strings.Trim(part, ` "'`), n.Line)
		}
		return values
	}
	indent := len(own) - len(strings.TrimLeft(own, " "))
	for line := n.Line - 1; line > 0; line-- {
		text := f.lines[line-1]
		if rest := strings.TrimSpace(MaskTemplate(text)); rest == "" || strings.HasPrefix(rest, "#") {
			continue
		}
		if len(text)-len(strings.TrimLeft(text, " ")) < indent || strings.HasPrefix(text, "---") {
			break
		}
		if entry := blockEntry.FindStringSubmatch(text); entry != nil && len(entry[1]) == indent && entry[2] == n.Key {
			add(entry[3], line)
		}
	}
	return append(values, n)
}
