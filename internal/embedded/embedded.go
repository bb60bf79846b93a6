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

	// masks holds the interpolations, by the placeholders that stand for them.
	masks map[string]string
}

var apiVersion = regexp.MustCompile(`apiVersion\W{1,8}karpenter\.`)

// IsTerraform reports whether a file is written in HCL.
func IsTerraform(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name))
}

// parse reads the block's YAML, unless some of it is not Karpenter's API as Kubernetes would get it.
func (b *Block) parse(yaml string) {
	f := manifest.ParseText(yaml, b.Start)
	for _, o := range f.Objects {
		if o.Problem != nil || apiVersion.MatchString(textOf(o)) && !o.Root.Get("apiVersion").Exists() {
			return
		}
	}
	b.File = f
}

func textOf(o *manifest.Object) string {
	text, _ := o.YAML() // an object that was read has its own text
	return text
}

// rewrite returns the block's YAML with its objects replaced, and whether that is a change.
func (b *Block) rewrite(objects []*manifest.Object) (string, bool, error) {
	if b.File == nil {
		return "", false, nil
	}
	own := slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return !slices.Contains(b.File.Objects, o.Source()) })
	if slices.Equal(own, b.File.Objects) {
		return "", false, nil
	}
	data, err := b.File.Rewrite(own)
	return string(data), true, err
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
func Rewrite(name string, data []byte, blocks []*Block, objects []*manifest.Object) ([]byte, error) {
	if IsTerraform(name) {
		return rewriteHeredocs(name, data, blocks, objects)
	}
	f := manifest.Parse(name, data)
	outer := slices.Clone(f.Objects)
	for i, o := range outer {
		for j := range values(o) {
			text, changed, err := blocks[0].rewrite(objects)
			if blocks = blocks[1:]; err != nil {
				return nil, fmt.Errorf("ConfigMap %s: %w", o.Name(), err)
			}
			if changed {
				outer[i] = outer[i].Edit()
				outer[i].Root.Get("data", values(o)[j].Key).SetText(text)
			}
		}
	}
	return f.Rewrite(outer)
}
