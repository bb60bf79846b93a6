package manifest

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	k8syaml "sigs.k8s.io/yaml"
)

// resolve reads an unquoted scalar as Kubernetes does, by the rules of YAML 1.1.
func resolve(text string) (Kind, string, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "", nil
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return Bool, "true", nil
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return Bool, "false", nil
	}
	if !strings.ContainsAny(text[:1], "+-.0123456789") {
		return String, text, nil
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(whole, 10) == text {
		return Number, text, nil
	}
	if !numberLike.MatchString(text) {
		return String, text, nil
	}
	return readScalar(text)
}

var numberLike = regexp.MustCompile(`^(?i)[+-]?(\.inf|\.nan|[0-9.][0-9a-fxo_.+-]*)$`)

// readScalar asks Kubernetes' own reader, for the rare spellings: 0x1f, 1e3, 1_000, !!tags.
func readScalar(text string) (Kind, string, error) {
	encoded, err := k8syaml.YAMLToJSON([]byte(text))
	if err != nil {
		return Null, "", err
	}
	n, err := readJSON(string(encoded), position{})
	if err != nil {
		return Null, "", err
	}
	return n.Kind, n.Value, nil
}

// spell writes a scalar on one line, in the quotes that its author chose if they still fit.
func spell(n *Node, inFlow bool) string {
	s := n.spelling
	switch {
	case s != nil && s.plain != "" && s.sum == n.sum() && (!inFlow || fitsFlow(s.plain)):
		return s.plain
	case n.Kind == Null:
		return "null"
	case n.Kind != String:
		return n.Value
	case s != nil && s.quote == '\'' && isPrintable(n.Value):
		return "'" + strings.ReplaceAll(n.Value, "'", "''") + "'"
	case s != nil && s.quote == '"':
		return strconv.Quote(n.Value)
	}
	return spellString(n.Value, inFlow)
}

// spellString quotes text unless every YAML reader takes it for that same string. Go's escapes
// are a subset of YAML's.
func spellString(text string, inFlow bool) string {
	kind, _, err := resolve(text)
	bare := err == nil && kind == String && isPrintable(text) && text == strings.TrimSpace(text) &&
		!strings.ContainsAny(text[:1], "-?:,[]{}#&*!|>'\"%@`=") && text != "<<" && !strings.HasPrefix(text, "...") &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.HasSuffix(text, ":") &&
		!dateOrTime.MatchString(text)
	if bare && (!inFlow || fitsFlow(text)) {
		return text
	}
	return strconv.Quote(text)
}

var dateOrTime = regexp.MustCompile(`^(\d{4}-\d\d?-\d|[\d_]+:\d)`)

func fitsFlow(text string) bool {
	return !strings.ContainsAny(text, ",[]{}?:")
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// literalBlock returns the header and lines of a | block that holds text, where that is safe.
func literalBlock(text string) (header string, lines []string, ok bool) {
	body, endsLine := strings.CutSuffix(text, "\n")
	if !strings.Contains(text, "\n") || body == "" || body != strings.TrimSpace(body) {
		return "", nil, false
	}
	lines = strings.Split(body, "\n")
	for _, l := range lines {
		if !isPrintable(l) {
			return "", nil, false
		}
	}
	if endsLine {
		return "|", lines, true
	}
	return "|-", lines, true
}
