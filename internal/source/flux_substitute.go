package source

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// FluxVariables are the variables of a Flux Kustomization's postBuild.
type FluxVariables struct {
	Values map[string]string
	// Hidden are the variables that are set, and whose values are not to be read.
	Hidden map[string]bool
	// IsPartial says that a source of variables could not be read, so that any other variable may be set.
	IsPartial bool
}

// A Substituted is an object after Flux has substituted its variables.
type Substituted struct {
	*manifest.Object
	// Unknown are the variables that stay as placeholders, and Unset those that have no value and no default.
	Unknown, Unset []string
}

const (
	// standIn takes the place of an unknown expression while the text is parsed. Any YAML reader takes it for plain text.
	standIn = "zzUnknownFluxVariable"
	// maxSubstituted is above what the API server stores. A long value that is used many times can come to gigabytes.
	maxSubstituted = 8 << 20
	// maxNesting bounds expressions within expressions.
	maxNesting = 16
)

var (
	standInUse     = regexp.MustCompile(standIn + `(\d+)z`)
	variableName   = regexp.MustCompile(`^#?([_\pL][_\pL\pN]*)`)
	hasDefault     = regexp.MustCompile(`^(:?[=?+]|:-)`)
	lineFold       = regexp.MustCompile(`\n\s*`)
	exemptFromVars = regexp.MustCompile(`(?m)^    kustomize\.toolkit\.fluxcd\.io/substitute: disabled$`)
)

// IsExemptFromFlux reports whether a built object has the label or annotation that keeps Flux from substituting its variables.
func IsExemptFromFlux(o *manifest.Object) bool {
	text, _ := o.YAML() // what cannot be printed is not substituted either
	return exemptFromVars.MatchString(text)
}

// Substitute works on an object's text, as Flux does, so that ${count} can become a number. An expression whose variable
// is unknown stays whole, with its default. The object must come from a Flux build, and is not changed.
func (v FluxVariables) Substitute(o *manifest.Object) (Substituted, *finding.Finding) {
	text, err := o.YAML()
	if err != nil || !strings.Contains(text, "$") || exemptFromVars.MatchString(text) {
		return Substituted{Object: o}, nil
	}
	s := substitution{FluxVariables: v}
	if text, err = s.evaluate(s.protect(text, 0)); err != nil {
		return Substituted{}, new(o.Finding(finding.BuildFailed, "",
			fmt.Sprintf("Flux cannot substitute the variables of this object: %v. It will apply nothing of this Kustomization.", err),
			"Write $${ for a ${ that is not Flux's, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled."))
	}
	next := manifest.FromText(text)
	next.Position = o.Position
	if o.Root == nil && !manifest.MentionsKarpenter(text) {
		return Substituted{Object: o}, nil
	}
	if next.Parsed().Problem != nil {
		return Substituted{}, new(o.Finding(finding.BuildFailed, "",
			"With its variables substituted, this object is not valid YAML. Flux will apply nothing of this Kustomization.",
			"Correct the values of the variables."))
	}
	for _, n := range next.Root.Walk() {
		n.Key, n.Value = s.restore(n.Key), s.restore(n.Value)
	}
	slices.Sort(s.unknown)
	slices.Sort(s.unset)
	return Substituted{Rebuilt(o, next.Root), slices.Compact(s.unknown), slices.Compact(s.unset)}, nil
}

// Rebuilt returns a built object with other content. Each field keeps the position that it had.
func Rebuilt(o *manifest.Object, root *manifest.Node) *manifest.Object {
	written := manifest.New(o.Root)
	written.Position = o.Origin()
	next := manifest.New(root)
	next.Relocate(o.File, written)
	next.Position, next.Chart, next.Tree, next.Repeats = o.Position, o.Chart, o.Tree, o.Repeats
	return next
}

// A substitution is the work on one object.
type substitution struct {
	FluxVariables
	// kept holds the expression for each stand-in.
	kept           []string
	unknown, unset []string
	size           int
}

func (s *substitution) evaluate(text string) (string, error) {
	result, err := envsubst.Eval(text, func(name string) (string, bool) {
		s.size += len(s.Values[name])
		return strings.ReplaceAll(s.Values[name], "\n", ""), s.size <= maxSubstituted
	})
	if s.size > maxSubstituted {
		return "", fmt.Errorf("they come to more than the limit of %d MiB", maxSubstituted>>20)
	}
	return result, err
}

// protect puts a stand-in in the place of each expression whose variable is unknown.
func (s *substitution) protect(text string, depth int) string {
	var out strings.Builder
	for depth < maxNesting {
		start, end := nextExpression(text)
		if start < 0 {
			break
		}
		out.WriteString(text[:start])
		out.WriteString(s.expression(text[start+len("${"):end], depth))
		text = text[end+len("}"):]
	}
	return out.String() + text
}

func (s *substitution) expression(body string, depth int) string {
	match := variableName.FindStringSubmatch(body)
	if match == nil {
		return "${" + body + "}"
	}
	name, rest := match[1], s.protect(body[len(match[0]):], depth+1)
	whole := "${" + match[0] + rest + "}"
	if _, isSet := s.Values[name]; isSet {
		return whole
	}
	if !s.Hidden[name] && !s.IsPartial {
		if !hasDefault.MatchString(rest) {
			s.unset = append(s.unset, name)
		}
		return whole
	}
	_, malformed := envsubst.Parse(whole)
	rest, err := s.evaluate(rest)
	if malformed != nil || err != nil {
		return whole // the evaluation of the whole text reports it
	}
	s.unknown = append(s.unknown, name)
	s.kept = append(s.kept, "${"+match[0]+lineFold.ReplaceAllString(s.restore(rest), " ")+"}")
	return standIn + strconv.Itoa(len(s.kept)-1) + "z"
}

// nextExpression finds the first ${ that is not escaped, and its closing brace. start is negative if there is none.
func nextExpression(text string) (start, end int) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "$$") && depth == 0:
			i++
		case strings.HasPrefix(text[i:], "${"):
			if depth == 0 {
				start = i
			}
			depth++
		case text[i] == '}' && depth == 1:
			return start, i
		case text[i] == '}' && depth > 1:
			depth--
		}
	}
	return -1, -1
}

func (s *substitution) restore(text string) string {
	if !strings.Contains(text, standIn) {
		return text
	}
	return standInUse.ReplaceAllStringFunc(text, func(use string) string {
		if i, err := strconv.Atoi(use[len(standIn) : len(use)-1]); err == nil && i < len(s.kept) {
			return s.kept[i]
		}
		return use
	})
}

// WithCommonMetadata returns a built object with the labels and annotations of a Flux object's spec.commonMetadata.
func WithCommonMetadata(o *manifest.Object, common *manifest.Node) *manifest.Object {
	if common.Empty() || !o.Root.Is(manifest.Map) {
		return o
	}
	next := Rebuilt(o, o.Root.Clone())
	for _, field := range []string{"labels", "annotations"} {
		for _, entry := range common.Get(field).Entries() {
			next.Root.Ensure("metadata."+field).Set(entry.Key, entry.Clone())
		}
	}
	return next
}
