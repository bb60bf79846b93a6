package terraform

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Heredoc is the lines between a pair of markers.
type Heredoc struct {
	// Text is the heredoc as written. It starts at Position, and lies between the byte offsets Start and End.
	Text       string
	Position   finding.Position
	Start, End int
	// YAML is the text without Indent, which all of its lines begin with, and with a placeholder for each ${...}.
	YAML, Indent string
	// Masks holds the interpolations, by the placeholders that stand for them.
	Masks map[string]string
	// HasDirective says that a %{...} can hide or repeat lines. YAML then has each line once.
	HasDirective bool
	// Scope holds the variables that are bound around it, once BindScopes has run.
	Scope map[string]string
}

// Heredocs returns the outermost heredocs of a file whose text is wanted.
func Heredocs(name, text string, wanted func(text string) bool) []*Heredoc {
	// A file with errors elsewhere still has its tokens.
	tokens, _ := hclsyntax.LexConfig([]byte(text), name, hcl.InitialPos)
	var found []*Heredoc
	depth, first := 0, 0
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOHeredoc:
			if depth++; depth == 1 {
				first = i
			}
		case hclsyntax.TokenCHeredoc:
			depth--
			start, end := tokens[first].Range.End, token.Range.Start
			if depth != 0 || !wanted(text[start.Byte:end.Byte]) {
				continue
			}
			h := &Heredoc{
				Text: text[start.Byte:end.Byte], Position: finding.Position{File: name, Line: start.Line},
				Start: start.Byte, End: end.Byte, Masks: map[string]string{},
			}
			yaml := h.mask(text, tokens[first+1:i])
			h.Indent = commonIndent(yaml)
			h.YAML = mapLines(yaml, func(line string) string { return line[len(h.Indent):] })
			found = append(found, h)
		}
	}
	return found
}

// mask puts a placeholder that is plain YAML anywhere in the place of each ${...}, which may hold
// quotes, colons and brackets. It leaves out each %{...}.
func (h *Heredoc) mask(text string, tokens hclsyntax.Tokens) string {
	var yaml strings.Builder
	depth, copied, inDirective := 0, h.Start, false
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateInterp:
			if depth++; depth > 1 {
				continue
			}
			inDirective = token.Type == hclsyntax.TokenTemplateControl
			h.HasDirective = h.HasDirective || inDirective
			yaml.WriteString(text[copied:token.Range.Start.Byte])
			copied = token.Range.Start.Byte
		case hclsyntax.TokenTemplateSeqEnd:
			if depth--; depth != 0 {
				continue
			}
			interpolation := text[copied:token.Range.End.Byte]
			copied = token.Range.End.Byte
			if !inDirective {
				placeholder := fmt.Sprintf("$hcl_%.6x", sha256.Sum256([]byte(interpolation)))
				h.Masks[placeholder] = interpolation
				yaml.WriteString(placeholder)
			}
		}
	}
	return yaml.String() + text[copied:h.End]
}

var masked = regexp.MustCompile(`\$hcl_[0-9a-f]{12}`)

// Placeholders returns those in a text that stand for interpolations.
func Placeholders(text string) []string {
	return masked.FindAllString(text, -1)
}

// Unmask puts interpolations back in the place of their placeholders.
func Unmask(text string, masks map[string]string) string {
	return masked.ReplaceAllStringFunc(text, func(placeholder string) string { return cmp.Or(masks[placeholder], placeholder) })
}

// Indented gives YAML the heredoc's indentation.
func (h *Heredoc) Indented(yaml string) string {
	return mapLines(yaml, func(line string) string { return h.Indent + line })
}

func commonIndent(text string) string {
	indent, first := "", true
	mapLines(text, func(line string) string {
		if first {
			indent, first = line[:len(line)-len(strings.TrimLeft(line, " \t"))], false
		}
		for !strings.HasPrefix(line, indent) {
			indent = indent[:len(indent)-1]
		}
		return line
	})
	return indent
}

// mapLines changes each line that is not blank. Terraform leaves blank ones as they are, too.
func mapLines(text string, change func(line string) string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			line = change(line)
		}
		out.WriteString(line)
	}
	return out.String()
}
