package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// overriddenValues returns the values of a base that every overlay replaces. No build shows a change to
// one, and yet the base may be a cluster of its own, as when staging builds on production.
func (s search) overriddenValues(apps []*cluster.App) []Input {
	var inputs []Input
	isShown := map[string]bool{}
	for _, app := range apps {
		for _, built := range app.Objects {
			origin := built.Origin()
			if app.Kind != cluster.Kustomization || !karpenter.IsKarpenter(built) || cluster.IsWithin(path.Dir(app.File), origin.File) {
				continue
			}
			written := s.objectAt(origin)
			if written == nil {
				continue
			}
			for keys, n := range written.Root.Get("spec").Walk() {
				field := written.Resource().String() + " spec." + strings.Join(keys, ".")
				if n.Kind >= manifest.Map || n.Equal(built.Root.Get("spec").Get(keys...)) {
					isShown[origin.File+field] = true
					continue
				}
				inputs = append(inputs, Input{
					Position: n.Position, App: app.File, Field: field, Text: n.Value,
					Message: "This value changes, and every overlay replaces it. If this folder is also delivered by itself, its nodes may be replaced.",
					Fix:     "If it is, plan it by its own path. Otherwise allow " + string(finding.NotRead) + ".",
				})
			}
		}
	}
	return slices.DeleteFunc(inputs, func(input Input) bool { return isShown[input.File+input.Field] })
}

func (s search) objectAt(at finding.Position) *manifest.Object {
	if f, ok := s.workspace.File(at.File); ok {
		for _, o := range f.Parse().Objects {
			if o.Line == at.Line && o.Root != nil {
				return o
			}
		}
	}
	return nil
}
