package report

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// These functions keep users' text from being read as Markdown.

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return text
}

// plainWord matches what Markdown and GitHub make nothing of: a word, a number or a version, and its punctuation.
var plainWord = regexp.MustCompile(`^\(?([A-Za-z0-9]+(['-][A-Za-z]+)*|\d+(\.\d+)*%?|→)\)?[,.:;]?$`)

// inline puts every other word in a code span. Escaping is not enough, since GitHub finds mentions,
// issue numbers and links in the text that escapes leave.
func inline(text string) string {
	words := joinBracketed(strings.Fields(finding.Printable(clip(text, longestProse))))
	for i, word := range words {
		if plainWord.MatchString(word) {
			continue
		}
		core := cmp.Or(strings.TrimRight(word, ",.:;"), word)
		words[i] = codeSpan(core) + word[len(core):]
	}
	return strings.Join(words, " ")
}

// joinBracketed makes one word of a map or a list, so that it can be read and copied.
func joinBracketed(words []string) []string {
	var joined []string
	depth := 0
	for _, word := range words {
		if depth > 0 {
			joined[len(joined)-1] += " " + word
		} else {
			joined = append(joined, word)
		}
		depth = max(0, depth+strings.Count(word, "{")+strings.Count(word, "[")-strings.Count(word, "}")-strings.Count(word, "]"))
	}
	return joined
}

func codeSpan(text string) string {
	text = cmp.Or(finding.Printable(text), " ")
	ticks := ticksAround(text, "`")
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fence is a code block inside a numbered item.
func fence(language, text string) string {
	if text == "" {
		return ""
	}
	const indent = "    "
	ticks := ticksAround(text, "```")
	fenced := indent + ticks + language + "\n"
	for line := range strings.SplitSeq(text, "\n") {
		fenced += indent + finding.Printable(line) + "\n"
	}
	return fenced + indent + ticks + "\n\n"
}

// ticksAround returns a run of backticks that the text does not hold.
func ticksAround(text, ticks string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
