// Package inline writes migrated manifests back into the Terraform heredocs and ConfigMap values that held them,
// and refuses the edits that Terraform would carry out by deleting an object.
package inline

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// A Writer puts the objects of one migration into their blocks: call Carry, Rewrite and ReadBack in that order.
type Writer struct {
	made Made
	// carried holds the interpolations that have moved to a heredoc from others, by placeholder.
	carried map[*source.Block]map[string]string
	// written holds the objects of each heredoc that Rewrite has put in a block's place.
	written map[*source.Block][][]*manifest.Object
}

// NewWriter returns a writer for the objects, which may still be added to.
func NewWriter(made Made) *Writer {
	return &Writer{made: made, carried: map[*source.Block]map[string]string{}, written: map[*source.Block][][]*manifest.Object{}}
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
func (w *Writer) successors(b *source.Block) (own []*manifest.Object, changed bool) {
	if b.File == nil {
		return nil, false
	}
	own = w.made.Successors(b.File.Objects)
	return own, !slices.Equal(own, b.File.Objects)
}

// Rewrite returns a file with the objects of its blocks replaced by those made from them. The
// rest of the file may have been edited since the blocks were found.
func (w *Writer) Rewrite(name string, data []byte, blocks []*source.Block) ([]byte, finding.List, error) {
	if !slices.ContainsFunc(blocks, func(b *source.Block) bool { _, changed := w.successors(b); return changed }) {
		return data, nil, nil
	}
	if terraform.Is(name) {
		return w.rewriteHeredocs(name, data, blocks)
	}
	f := manifest.Parse(name, data)
	outer := slices.Clone(f.Objects)
	for i, o := range f.Objects {
		for _, value := range source.ManifestValues(o) {
			if len(blocks) == 0 || blocks[0].Text != value.Value {
				return nil, nil, fmt.Errorf("the value %s of the ConfigMap %s is not the one that was read", value.Key, o.Name())
			}
			b := blocks[0]
			blocks = blocks[1:]
			own, changed := w.successors(b)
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
