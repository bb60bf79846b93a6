// Package embedded finds manifests that are held as text inside other files, in Terraform heredocs
// and in the values of ConfigMaps, and writes migrated ones back in their place.
package embedded

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Block is the manifests of one heredoc or value.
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

	// masks holds the interpolations, by the placeholders that stand for them.
	masks map[string]string
	// carried holds those that have moved here from other heredocs.
	carried map[string]string
	// scope holds the variables that are bound around a heredoc.
	scope map[string]string
	// written holds the objects of each heredoc that Rewrite has put in this one's place.
	written [][]*manifest.Object
}

var (
	apiVersion = regexp.MustCompile(`apiVersion\W{1,8}karpenter\.`)
	// manifestStart tells a manifest from a script that holds one.
	manifestStart = regexp.MustCompile(`^(?:\s*#.*\n)*\s*(?:apiVersion|kind):`)
	// filledInLater finds the placeholders of Terraform and other tools, which may stand for whole lines.
	filledInLater = regexp.MustCompile(`\$[\w{(]|\{[{%]|<%`)
)

// IsTerraform reports whether a file is written in HCL.
func IsTerraform(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name))
}

// parse reads the block's YAML, unless it is broken or has an API version that is no object's own.
func (b *Block) parse(yaml string) {
	f := manifest.ParseText(yaml, b.Start)
	for _, o := range f.Objects {
		switch text := textOf(o); {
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

func textOf(o *manifest.Object) string {
	text, _ := o.YAML() // an object that was read has its own text
	return text
}

// Made holds what has become of each object. One that it does not have stays as it is.
type Made map[*manifest.Object][]*manifest.Object

// Successors returns what takes the place of some objects.
func (m Made) Successors(objects []*manifest.Object) []*manifest.Object {
	var all []*manifest.Object
	for _, o := range objects {
		if made, rendered := m[o]; rendered {
			all = append(all, made...)
		} else {
			all = append(all, o)
		}
	}
	return all
}

// successors returns the objects that were made from the block's, and whether they are a change.
func (b *Block) successors(made Made) (own []*manifest.Object, changed bool) {
	if b.File == nil {
		return nil, false
	}
	own = made.Successors(b.File.Objects)
	return own, !slices.Equal(own, b.File.Objects)
}

// InConfigMap returns the blocks among an object's values, if it is a ConfigMap.
func InConfigMap(o *manifest.Object) []*Block {
	var blocks []*Block
	for _, value := range values(o) {
		b := &Block{Text: value.Value, Start: finding.Position{File: o.File, Line: value.Line + 1}}
		b.parse(value.Value)
		blocks = append(blocks, b)
	}
	return blocks
}

func values(o *manifest.Object) []*manifest.Node {
	if o.APIVersion() != "v1" || o.Kind() != "ConfigMap" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.Root.Get("data").Entries()), func(n *manifest.Node) bool { return !apiVersion.MatchString(n.Value) })
}

// Rewrite returns a file with the objects of its blocks replaced by those made from them. The
// rest of the file may have been edited since the blocks were found.
func Rewrite(name string, data []byte, blocks []*Block, made Made) ([]byte, finding.List, error) {
	if !slices.ContainsFunc(blocks, func(b *Block) bool { _, changed := b.successors(made); return changed }) {
		return data, nil, nil
	}
	if IsTerraform(name) {
		return rewriteHeredocs(name, data, blocks, made)
	}
	f := manifest.Parse(name, data)
	outer := slices.Clone(f.Objects)
	for i, o := range f.Objects {
		for _, value := range values(o) {
			if len(blocks) == 0 || blocks[0].Text != value.Value {
				return nil, nil, fmt.Errorf("the value %s of the ConfigMap %s is not the one that was read", value.Key, o.Name())
			}
			b := blocks[0]
			blocks = blocks[1:]
			own, changed := b.successors(made)
			if !changed {
				continue
			}
			text, err := b.File.Rewrite(own)
			if err != nil {
				return nil, nil, fmt.Errorf("the ConfigMap %s: %w", o.Name(), err)
			}
			if !outer[i].Edited() {
				outer[i] = o.Edit()
			}
			outer[i].Root.Get("data", value.Key).SetText(string(text))
		}
	}
	data, err := f.Rewrite(outer)
	return data, nil, err
}
