package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// configObjects returns the repository's KarpenterRender objects.
func configObjects(texts map[string]string) []*manifest.Object {
	var objects []*manifest.Object
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if !outline.IsYAML(name) || !strings.Contains(texts[name], config.Kind) {
			continue
		}
		for _, o := range manifest.ParseText(texts[name], finding.Position{File: name, Line: 1}).Objects {
			if config.IsObject(o) {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

// sharedOptions are those for the findings that belong to no one cluster: the flags, over the
// repository's KarpenterRender objects if these agree.
func sharedOptions(configs []*manifest.Object, flags config.Layer) (config.Options, finding.List) {
	fromInput, conflicts := config.FromInput(configs)
	if len(conflicts) > 0 {
		fromInput = nil
	}
	return config.Resolve(fromInput, flags)
}

// A setting is an option and the place where it is set. A flag has no place.
type setting struct {
	name string
	at   finding.Position
}

// validSettings returns the settings whose value the option takes, whatever the release.
func validSettings(configs []*manifest.Object, flags config.Layer) map[setting]bool {
	all := slices.Clone(flags)
	for _, o := range configs {
		layer, _ := config.FromObject(o) // a setting with a finding is left out, and so is not valid
		all = append(all, layer...)
	}
	valid := map[setting]bool{}
	for _, s := range all {
		_, findings := config.Resolve(config.Layer{s})
		valid[setting{s.Name, s.Position}] = !findings.Failed()
	}
	return valid
}

// isAboutTheMove reports whether a finding refuses to go to the target in one step. A user who
// named no version has not asked for that, and is shown the pins and the route instead.
func isAboutTheMove(f finding.Finding, valid map[setting]bool) bool {
	if f.Code == finding.InvalidOption {
		// Each of these has values that only older releases take.
		return (f.Field == "legacy" || f.Field == "sharedKubelet") && valid[setting{f.Field, f.Position}]
	}
	return slices.Contains([]finding.Code{finding.ControllerMismatch, finding.StopSkipped, finding.AlphaStillLive}, f.Code)
}
