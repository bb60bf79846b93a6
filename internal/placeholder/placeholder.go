// Package placeholder recognises text that another tool substitutes after the render, such as
// envsubst, Flux, Terraform or a secrets plugin.
package placeholder

import (
	"regexp"
	"slices"
	"strings"
)

var usual = regexp.MustCompile(`\$\{[^}]*\}|\$\([^)]+\)|\$[A-Za-z_]\w*|<path:[^>]+>|<<?[A-Za-z_][\w.\- ]*>>?`)

// A Matcher finds ${VAR}, $VAR, $(VAR), <NAME>, <path:a#b>, and what Extra matches.
type Matcher struct {
	Extra *regexp.Regexp
}

// In reports whether text holds a placeholder.
func (m Matcher) In(text string) bool {
	return strings.ContainsAny(text, "$<") && usual.MatchString(text) || m.Extra != nil && m.Extra.MatchString(text)
}

// Split cuts text at each comma that is not inside a placeholder.
func (m Matcher) Split(text string) []string {
	spans := usual.FindAllStringIndex(text, -1)
	if m.Extra != nil {
		spans = append(spans, m.Extra.FindAllStringIndex(text, -1)...)
	}
	var parts []string
	start := 0
	for i, r := range text {
		if r == ',' && !slices.ContainsFunc(spans, func(span []int) bool { return span[0] <= i && i < span[1] }) {
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
