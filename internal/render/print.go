package render

import (
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// lintAndPrint lints, which takes one core, and has the others print the edited objects. It returns the printed form of each.
func (r *run) lintAndPrint(objects []*manifest.Object) map[*manifest.Object]*manifest.Object {
	// Annotations hold lint's warnings, so they have to be printed later.
	if !r.OnlyPrinted || r.options.Annotate {
		r.lint(objects)
		return nil
	}
	edited := manifest.Filter(objects, func(o *manifest.Object) bool { return o.Edited() && o.Root != nil })
	var linting conc.WaitGroup
	linting.Go(func() { r.lint(objects) })
	asText := iter.Map(edited, func(o **manifest.Object) *manifest.Object {
		text, err := (*o).YAML()
		if err != nil {
			return *o // the caller meets the same error
		}
		return (*o).Replace(text)
	})
	linting.Wait()
	printed := make(map[*manifest.Object]*manifest.Object, len(edited))
	for i, o := range edited {
		printed[o] = asText[i]
	}
	return printed
}
