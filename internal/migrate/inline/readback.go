package inline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// ReadBack parses a Terraform file that Rewrite has made, and compares its heredocs with the
// objects that they are meant to hold. A line of text can end a heredoc early, for one.
func (w *Writer) ReadBack(name string, before, after []byte, blocks []*source.Block) error {
	text := manifest.Decode(after)
	if _, diagnostics := terraform.Parse(name, text); diagnostics.HasErrors() {
		if _, old := terraform.Parse(name, manifest.Decode(before)); !old.HasErrors() {
			return fmt.Errorf("the new text is not valid HCL: %w", diagnostics)
		}
	}
	found := source.Heredocs(name, after)
	for _, b := range blocks {
		written := w.written[b]
		if len(found) < max(len(written), 1) {
			return fmt.Errorf("the heredoc on line %d is missing from the new text", b.Start.Line)
		}
		same := written != nil || found[0].Text == b.Text
		for i, objects := range written {
			same = same && found[i].File != nil && slices.EqualFunc(documents(found[i].File.Objects), documents(objects), sameValue)
		}
		if !same {
			return fmt.Errorf("the heredoc on line %d does not read back as the objects that were written to it", b.Start.Line)
		}
		found = found[max(len(written), 1):]
	}
	if len(found) > 0 {
		return errors.New("the new text has more heredocs than were written")
	}
	return nil
}

func sameValue(a, b *manifest.Object) bool {
	if a.Root == nil || b.Root == nil {
		a, b = manifest.FromText(textOf(a)).Parsed(), manifest.FromText(textOf(b)).Parsed()
	}
	return a.Root.Equal(b.Root)
}
