package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkIndirect covers the edits that reach a NodePool's nodes from outside it and its EC2NodeClass.
func (d *diff) checkIndirect(pool *Pool, after *manifest.Object) {
	objects := []*manifest.Object{after}
	if class := d.end[classOf(after)]; class != nil {
		objects = append(objects, class)
	}
	for _, o := range objects {
		for _, edit := range d.planner.pair.head.SelectionEdits {
			if edit.Concerns(o) {
				pool.doubt(fmt.Sprintf("%s, at %s. That may alter what %s selects.", edit.Text, edit.Place(), idOf(o)))
			}
		}
		for _, input := range d.planner.request.Manifests.changed {
			if input.Placeholder == "" || !hasVariable(o, input.Placeholder) {
				continue
			}
			d.planner.reportInput(input)
			if !d.planner.options.Allows(finding.NotRead) {
				pool.doubt(fmt.Sprintf("%s has the placeholder %s, and the change edits its value in %s.", idOf(o), input.Placeholder, input.File))
			}
		}
	}
}

// hasVariable looks at the fields that can replace a node.
func hasVariable(o *manifest.Object, name string) bool {
	for keys, n := range o.Root.Walk() {
		field := strings.Join(keys, ".")
		if mayReplaceNodes(field) && slices.Contains(manifest.VariablesIn(n.Key+" "+n.Value), name) {
			return true
		}
	}
	return false
}
