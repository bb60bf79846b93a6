package scan

import (
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
)

// ownAnnotation matches what the option annotate writes, up to the end of a quoted or one-word value.
var ownAnnotation = regexp.MustCompile(regexp.QuoteMeta(config.Group) + `/(?:source-api|warnings)["']?[ \t]*[:=][ \t]*` +
	`(?:"(?:[^"\\]|\\(?s:.))*"|'(?:[^']|'')*'|([|>])|[\w./]+)`)

// withoutOwnAnnotations empties the annotations in which a render names old things on purpose. Each line keeps its number.
func withoutOwnAnnotations(text string) string {
	var out strings.Builder
	copied := 0
	for _, match := range ownAnnotation.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		if start < copied {
			continue
		}
		if isBlock := match[2] >= 0; isBlock {
			end = blockEnd(text, start)
		}
		out.WriteString(text[copied:start] + strings.Repeat("\n", strings.Count(text[start:end], "\n")))
		copied = end
	}
	return out.String() + text[copied:]
}

// blockEnd returns the end of the lines that are indented further than the key at an offset.
func blockEnd(text string, key int) int {
	end := strings.LastIndexByte(text[:key], '\n') + 1
	column := key - end
	for line := range strings.Lines(text[end:]) {
		if end > key && strings.TrimSpace(line) != "" && len(line)-len(strings.TrimLeft(line, " ")) <= column {
			break
		}
		end += len(line)
	}
	return end
}
