package helm

import (
	"path"
	"strings"
)

// ignoreRules are the lines of a .helmignore. Helm's package for them comes only with all of Helm's module.
type ignoreRules []string

func parseIgnoreRules(text string) ignoreRules {
	var rules ignoreRules
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			rules = append(rules, line)
		}
	}
	return rules
}

// match reports whether Helm leaves a file or folder out. For Helm, a rule after ! leaves out all that it does not match.
func (rules ignoreRules) match(name string, isDir bool) bool {
	for _, rule := range rules {
		rule, negated := strings.CutPrefix(rule, "!")
		rule, dirOnly := strings.CutSuffix(rule, "/")
		subject := name
		if !strings.Contains(rule, "/") {
			subject = path.Base(name)
		}
		matched, _ := path.Match(strings.TrimPrefix(rule, "/"), subject)
		if (matched && (isDir || !dirOnly)) != negated {
			return true
		}
	}
	return false
}
