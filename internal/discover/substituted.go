package discover

import (
	"maps"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/discover/tfapps"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

var runsCommands = regexp.MustCompile(`local-exec`)

// substitutedValues returns what scripts and pipelines assign to the placeholders of objects that no tool delivers, as for envsubst.
func (s search) substitutedValues(apps []*cluster.App) []Input {
	holders := map[string]string{}
	for _, app := range apps {
		for _, o := range manifest.Filter(app.Objects, karpenter.IsAnyProvider) {
			for _, n := range o.Root.Walk() {
				for _, name := range manifest.VariablesIn(n.Key + " " + n.Value) {
					holders[name] = app.File
				}
			}
		}
	}
	var inputs []Input
	setters := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(holders)) {
		tree := s.builder.Here(holders[name])
		if _, isListed := setters[tree.Top]; !isListed {
			scripts := slices.DeleteFunc(slices.Clone(s.builder.List(tree, tree.Top)), func(file string) bool { return !tfapps.IsScript(file) })
			setters[tree.Top] = append(scripts, s.builder.TerraformWith(tree, runsCommands)...)
		}
		byFile := map[string][]deliver.Assignment{}
		for _, a := range s.builder.Deciding(tree, setters[tree.Top], name) {
			byFile[a.File] = append(byFile[a.File], a)
		}
		for _, assignments := range byFile {
			input := newInput(assignments[0].Position, "What this file gives the placeholder "+name, "", deliver.DigestOf(assignments))
			input.Field, input.Placeholder = name, name
			inputs = append(inputs, input)
		}
	}
	return inputs
}
