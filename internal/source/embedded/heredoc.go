package embedded

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A heredoc is a block between two offsets of a Terraform file.
type heredoc struct {
	*Block
	start, end int
	// indent is what all of its lines begin with.
	indent string
}

// Heredocs returns the outermost heredocs of a Terraform file that hold one of Karpenter's API versions.
func Heredocs(name string, data []byte) []*Block {
	var blocks []*Block
	text := manifest.Decode(data)
	found := heredocs(name, text)
	if len(found) == 0 {
		return nil
	}
	body, _ := parseHCL(name, text) // a file with errors still has the blocks that could be read
	bindScopes(body, text, found)
	for _, h := range found {
		h.carried = map[string]string{}
		blocks = append(blocks, h.Block)
	}
	return blocks
}

func heredocs(name, text string) []heredoc {
	// A file with errors elsewhere still has its tokens.
	tokens, _ := hclsyntax.LexConfig([]byte(text), name, hcl.InitialPos)
	var found []heredoc
	depth, first := 0, 0
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOHeredoc:
			if depth++; depth == 1 {
				first = i
			}
		case hclsyntax.TokenCHeredoc:
			depth--
			if opening := tokens[first].Range.End; depth == 0 && apiVersion.MatchString(text[opening.Byte:token.Range.Start.Byte]) {
				h := heredoc{start: opening.Byte, end: token.Range.Start.Byte}
				h.Block = &Block{Text: text[h.start:h.end], Start: finding.Position{File: name, Line: opening.Line}, masks: map[string]string{}}
				if yaml, ok := h.mask(text, tokens[first+1:i]); ok {
					h.indent = commonIndent(yaml)
					h.parse(mapLines(yaml, func(line string) string { return line[len(h.indent):] }))
				} else {
					h.Cause = "It has a %{ } directive."
				}
				found = append(found, h)
			}
		}
	}
	return found
}

// mask puts a placeholder that is plain YAML anywhere in the place of each ${...}, which may hold
// quotes, colons and brackets. It fails on a %{...} directive, which can hide or repeat any lines.
func (h heredoc) mask(text string, tokens hclsyntax.Tokens) (string, bool) {
	var yaml strings.Builder
	depth, copied := 0, h.start
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateInterp:
			if depth++; depth > 1 {
				continue
			}
			if token.Type == hclsyntax.TokenTemplateControl {
				return "", false
			}
			yaml.WriteString(text[copied:token.Range.Start.Byte])
			copied = token.Range.Start.Byte
		case hclsyntax.TokenTemplateSeqEnd:
			if depth--; depth == 0 {
				interpolation := text[copied:token.Range.End.Byte]
				placeholder := fmt.Sprintf("$hcl_%.6x", sha256.Sum256([]byte(interpolation)))
				h.masks[placeholder], copied = interpolation, token.Range.End.Byte
				yaml.WriteString(placeholder)
			}
		}
	}
	return yaml.String() + text[copied:h.end], true
}

var masked = regexp.MustCompile(`\$hcl_[0-9a-f]{12}`)

// Unmask puts the block's interpolations back into text that was made from its objects.
func (b *Block) Unmask(text string) string {
	return masked.ReplaceAllStringFunc(text, func(placeholder string) string {
		return cmp.Or(b.masks[placeholder], b.carried[placeholder], placeholder)
	})
}

// Unmasker returns a function that puts the interpolations of any of the blocks back into text.
func Unmasker(blocks []*Block) func(text string) string {
	all := &Block{masks: map[string]string{}}
	for _, b := range blocks {
		maps.Copy(all.masks, b.masks)
	}
	return all.Unmask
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
