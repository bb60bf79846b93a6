package fn

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// Run in place, the function is handed whole folders: kustomizations, patches that look like
// objects, and the objects of several clusters.

// markOverlays tells patches from objects and one cluster's files from another's. It refuses a
// patch that would have to be translated, since a function cannot verify that with a build.
func markOverlays(request render.Request) finding.List {
	files := filesOf(request.Objects)
	graph := overlay.Load(slices.Sorted(maps.Keys(files)), func(path string) (string, []byte, bool) {
		return path, files[path], files[path] != nil
	})
	var parsed []*manifest.Object
	for _, o := range request.Objects {
		if o.Root != nil {
			parsed = append(parsed, o)
		}
	}
	graph.Mark(parsed)
	settings := request.Settings()
	if settings.Release.IsZero() {
		return nil
	}
	var findings finding.List
	for _, group := range graph.Groups() {
		translation := group.Translate(overlay.Engine{Target: settings.Release, Options: settings.Options})
		places := translation.Translated
		for _, f := range translation.Findings {
			if f.Severity == finding.Error {
				places = append(places, f.Position)
			}
		}
		for _, place := range places {
			findings.Add(finding.PatchNeedsMigrate.New(
				"A patch or target in this file is written for the old API. After conversion it would not match, or would set the wrong fields.",
				"List this function under transformers: in the outermost kustomization, or run karpenter-render migrate on the folder.",
			).At(finding.Position{File: place.File}))
		}
	}
	return findings
}

// filesOf puts the items back together as files, if there is a kustomization among them.
func filesOf(items []*manifest.Object) map[string][]byte {
	texts := make([]string, len(items))
	for i, o := range items {
		texts[i], _ = o.YAML() // an item that cannot be printed fails the answer
	}
	if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "ustomization") }) {
		return nil
	}
	files := map[string][]byte{}
	for _, text := range texts {
		if path := pathOf(manifest.FromText(text).Parsed()); path != "" {
			files[path] = append(files[path], "---\n"+text+"\n"...)
		}
	}
	return files
}
