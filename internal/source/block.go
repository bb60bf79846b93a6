package source

import (
	"maps"
	"regexp"

	"github.com/karpenter-render/karpenter-render/internal/source/terraform"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Block is manifests that are held as text inside another file: in a Terraform heredoc, or in a ConfigMap's value.
type Block struct {
	// File holds the objects, at their lines in the outer file. It is nil for a block that is a
	// template, which cannot be read as YAML.
	File *manifest.File
	// Text is the block as written, from Start on.
	Text  string
	Start finding.Position
	// Cause says why there is no File. Broken is set too if the text is a plain manifest with a mistake in it.
	Cause  string
	Broken *finding.Finding
	// Heredoc is nil for the value of a ConfigMap.
	Heredoc *terraform.Heredoc
}

var (
	apiVersion = regexp.MustCompile(`apiVersion\W{1,8}karpenter\.`)
	// manifestStart tells a manifest from a script that holds one.
	manifestStart = regexp.MustCompile(`^(?:\s*#.*\n)*\s*(?:apiVersion|kind):`)
	// filledInLater finds the placeholders of Terraform and other tools, which may stand for whole lines.
	filledInLater = regexp.MustCompile(`\$[\w{(]|\{[{%]|<%`)
)

// Heredocs returns the outermost heredocs of a Terraform file that hold one of Karpenter's API versions.
func Heredocs(name string, data []byte) []*Block {
	text := manifest.Decode(data)
	found := terraform.Heredocs(name, text, apiVersion.MatchString)
	if len(found) == 0 {
		return nil
	}
	terraform.BindScopes(name, text, found)
	var blocks []*Block
	for _, h := range found {
		b := &Block{Text: h.Text, Start: h.Position, Heredoc: h}
		if h.HasDirective {
			b.Cause = "It has a %{ } directive."
		} else {
			b.parse(h.YAML)
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// Masks returns a heredoc's interpolations, by the placeholders that stand for them.
func (b *Block) Masks() map[string]string {
	if b == nil || b.Heredoc == nil {
		return nil
	}
	return b.Heredoc.Masks
}

// Unmasker returns a function that puts the interpolations of any of the blocks back into text.
func Unmasker(blocks []*Block) func(text string) string {
	masks := map[string]string{}
	for _, b := range blocks {
		maps.Copy(masks, b.Masks())
	}
	return func(text string) string { return terraform.Unmask(text, masks) }
}

// parse reads the block's YAML, unless it is broken or has an API version that is no object's own.
func (b *Block) parse(yaml string) {
	f := manifest.ParseText(yaml, b.Start)
	for _, o := range f.Objects {
		text, _ := o.YAML() // an object that was read has its own text
		switch {
		case o.Problem != nil:
			b.Cause = o.Problem.Message
			if manifestStart.MatchString(text) && apiVersion.MatchString(text) && !filledInLater.MatchString(text) {
				b.Broken = o.Problem
			}
			return
		case apiVersion.MatchString(text) && !o.Root.Get("apiVersion").Exists():
			b.Cause = "The object is inside other text."
			return
		}
	}
	b.File = f
}

// InConfigMap returns the blocks among an object's values, if it is a ConfigMap.
func InConfigMap(o *manifest.Object) []*Block {
	var blocks []*Block
	for _, value := range ManifestValues(o) {
		b := &Block{Text: value.Value, Start: finding.Position{File: o.File, Line: value.Line + 1}}
		b.parse(value.Value)
		blocks = append(blocks, b)
	}
	return blocks
}

// ManifestValues returns the entries of a ConfigMap that hold one of Karpenter's API versions.
func ManifestValues(o *manifest.Object) []*manifest.Node {
	if o.APIVersion() != "v1" || o.Kind() != "ConfigMap" {
		return nil
	}
	var values []*manifest.Node
	for _, entry := range o.Root.Get("data").Entries() {
		if apiVersion.MatchString(entry.Value) {
			values = append(values, entry)
		}
	}
	return values
}
