package manifest

import (
	"regexp"
	"strings"
)

var usualPlaceholder = regexp.MustCompile(`\$\{[^}]*\}|\$\([^)]+\)|\$[A-Za-z_]\w*|<path:[^>]+>|<<?[A-Za-z_][\w.\- ]*>>?`)

// Placeholders is the text that another tool substitutes after the render, such as envsubst, Flux,
// Terraform or a secrets plugin. It finds ${VAR}, $VAR, $(VAR), <NAME>, <path:a#b>, and what Extra matches.
type Placeholders struct {
	Extra *regexp.Regexp
}

// In reports whether text holds a placeholder.
func (m Placeholders) In(text string) bool {
	return strings.ContainsAny(text, "$<") && usualPlaceholder.MatchString(text) || m.Extra != nil && m.Extra.MatchString(text)
}

// Hides reports whether text is not known yet: it holds a placeholder, or an action of a template.
func (m Placeholders) Hides(text string) bool {
	return m.In(text) || strings.Contains(text, "{{")
}

// HidesPartOf reports whether Hides holds for any key or scalar of a value.
func (m Placeholders) HidesPartOf(value *Node) bool {
	for _, n := range value.Walk() {
		if m.Hides(n.Key) || m.Hides(n.Value) {
			return true
		}
	}
	return false
}

// Split cuts text at each comma that is not inside a placeholder.
func (m Placeholders) Split(text string) []string {
	spans := usualPlaceholder.FindAllStringIndex(text, -1)
	if m.Extra != nil {
		spans = append(spans, m.Extra.FindAllStringIndex(text, -1)...)
	}
	masked := []byte(text)
	for _, span := range spans {
		clear(masked[span[0]:span[1]])
	}
	var parts []string
	start := 0
	for i, b := range masked {
		if b == ',' {
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

// Replace puts other text in the place of each placeholder of the usual forms.
func (m Placeholders) Replace(text, with string) string {
	return usualPlaceholder.ReplaceAllLiteralString(text, with)
}

var variableUse = regexp.MustCompile(`\$[{(]?([A-Za-z_]\w*)`)

// VariablesIn returns the names in the placeholders ${VAR}, $VAR and $(VAR).
func VariablesIn(text string) []string {
	var names []string
	for _, match := range variableUse.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// WithFilled returns the object with another root, some of whose placeholders its delivery tool is certain to substitute.
func (o *Object) WithFilled(root *Node, placeholders []string) *Object {
	filled := *o
	filled.Root, filled.text, filled.filled = root, "", placeholders
	return &filled
}

// Unfilled returns a text of the object without the placeholders that are certain to be substituted.
func (o *Object) Unfilled(text string) string {
	for _, placeholder := range o.Source().filled {
		text = strings.ReplaceAll(text, placeholder, "")
	}
	return text
}
