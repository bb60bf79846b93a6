package cluster

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// declaredInstallations reads the HelmReleases and Applications among some objects, for a render, which follows no reference.
// Values from any other place leave an installation partial.
func declaredInstallations(objects []*manifest.Object) []Installation {
	var all []Installation
	for _, o := range objects {
		if o.Kind() != "HelmRelease" && o.Kind() != "Application" {
			continue
		}
		for _, source := range chartSources(o) {
			chart, repository, _ := ChartSource(source)
			if chart == "" && strings.HasPrefix(repository, "oci://") {
				chart = path.Base(repository)
			}
			if IsControllerChart(chart, repository) {
				in := declaredValues(source)
				in.Position = o.Position
				all = append(all, in)
			}
		}
	}
	return all
}

func declaredValues(source *manifest.Node) Installation {
	elsewhere := []string{
		"valuesFrom", "postRenderers", "chart.spec.valuesFiles", "plugin", "helm.valueFiles", "helm.parameters", "helm.fileParameters",
	}
	in := Installation{
		Values:    source.Get("values"),
		IsPartial: slices.ContainsFunc(elsewhere, func(path string) bool { return !source.At(path).Empty() }),
	}
	if object, text := source.At("helm.valuesObject"), source.At("helm.values"); object.Exists() {
		in.Values = object
	} else if text.Text() != "" {
		start := text.Position
		if start.Line > 0 && strings.Contains(text.Value, "\n") {
			start.Line++ // a block starts below its key
		}
		if documents := manifest.ParseText(text.Value, start).Objects; len(documents) == 1 {
			in.Values = documents[0].Parsed().Root
		}
		in.IsPartial = in.IsPartial || in.Values == nil
	}
	return in
}
