package appset

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	errPathspecMagic = errors.New("uses a form of git pathspec that is not supported")
	errOutside       = errors.New("is empty or leads outside the repository")

	// pathspecToken finds an escaped character, a character class, a run of stars, or one character.
	pathspecToken = regexp.MustCompile(`(?s)\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]])*\]|\*+|.`)
)

// A pattern is one path of a git generator.
type pattern struct {
	text string
	// prefix begins every match, and part is somewhere in every match. Both are cheaper to test than the pattern.
	prefix, part string
	match        func(name string) bool
}

func (x *expander) newPattern(text string, ofFiles bool) (pattern, error) {
	x.budget.spend(len(text) * valueCost)
	if !ofFiles {
		return withLiterals(text, func(name string) bool {
			matched, _ := path.Match(text, name) // Argo CD logs a malformed pattern, and goes on.
			return matched
		}), nil
	}
	if x.env.NewGlobbing {
		return newGlob(strings.TrimPrefix(path.Clean("/"+text), "/")), nil
	}
	text, isGlob := strings.CutPrefix(text, ":(glob)")
	clean := path.Clean(text)
	switch {
	case strings.HasPrefix(text, ":"):
		return pattern{}, errPathspecMagic
	case text == "" || path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../"):
		return pattern{}, errOutside
	case isGlob:
		return newGlob(clean), nil
	case clean == ".":
		return newPathspec("*"), nil
	case strings.HasSuffix(text, "/"):
		return newPathspec(clean + "/"), nil
	}
	return newPathspec(clean), nil
}

func newGlob(text string) pattern {
	p := withLiterals(text, func(name string) bool {
		matched, _ := doublestar.Match(text, name)
		return matched
	})
	// Each pair of braces multiplies the work of a match.
	if strings.Count(text, "{") > 4 {
		p.match = func(string) bool { return false }
	}
	return p
}

// newPathspec matches as `git ls-files` does: * and ? also match a slash, and a folder's name selects all below it.
func newPathspec(text string) pattern {
	folder := strings.TrimSuffix(text, "/") + "/"
	var wildcards *regexp.Regexp
	if strings.ContainsAny(text, `*?[\`) {
		// A malformed class matches nothing, as in git.
		wildcards, _ = regexp.Compile("(?s)^" + pathspecToken.ReplaceAllStringFunc(text, tokenExpression) + "$")
	}
	return withLiterals(text, func(name string) bool {
		return name == text || strings.HasPrefix(name, folder) || wildcards != nil && wildcards.MatchString(name)
	})
}

func tokenExpression(token string) string {
	switch {
	case token[0] == '*':
		return ".*"
	case token == "?":
		return "."
	case strings.HasPrefix(token, "[!"):
		return "[^" + token[2:]
	case len(token) > 1 && token[0] == '[':
		return token
	}
	return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
}

func withLiterals(text string, match func(string) bool) pattern {
	p := pattern{text: text, prefix: text, match: match}
	if i := strings.IndexAny(text, `*?[\{`); i >= 0 {
		p.prefix = text[:i]
		// A ** can stand for no folder, and then takes a slash with it.
		p.part = strings.Trim(text[strings.LastIndexAny(text, `*?[]\{}`)+1:], "/")
	}
	return p
}

// below is the deepest folder that holds every match. It never leads out of the repository.
func (p pattern) below() string {
	folder := p.prefix[:max(strings.LastIndexByte(p.prefix, '/'), 0)]
	if path.IsAbs(folder) || slices.Contains(strings.Split(folder, "/"), "..") {
		return ""
	}
	return folder
}

func (p pattern) matches(name string, b *budget) bool {
	return b.spend(1) && strings.HasPrefix(name, p.prefix) && strings.Contains(name, p.part) &&
		b.spend(len(name)+len(p.text)) && p.match(name)
}

func (p pattern) among(sorted []string, b *budget) []string {
	var names []string
	first, _ := slices.BinarySearch(sorted, p.prefix)
	for _, name := range sorted[first:] {
		if !strings.HasPrefix(name, p.prefix) || b.exceeded != nil {
			break
		}
		if p.matches(name, b) {
			names = append(names, name)
		}
	}
	return names
}
