package discover

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// findFiles takes what no other finder has: plain manifests and templates outside charts.
func (s search) findFiles() []*cluster.App {
	var apps []*cluster.App
	for _, app := range cluster.FileApps(manifest.Filter(s.manifests.Objects, s.isManifest)) {
		if !s.isUnlisted(app) {
			apps = append(apps, app)
			continue
		}
		s.manifests.Unread.Add(finding.NotRead.New("The kustomization in this folder does not list this file, so it is taken to be switched off.",
			"If it is delivered in another way, give it as a path of its own.").At(app.Position).As(finding.Info))
	}
	byFile := map[string]*cluster.App{}
	for _, app := range apps {
		byFile[app.File] = app
	}
	for _, b := range s.manifests.Blocks {
		if app := byFile[b.Start.File]; app != nil {
			app.Paths = nil // render does not look inside other text
		}
	}
	for _, t := range s.manifests.Templates {
		if t.Chart != "" {
			continue
		}
		app := byFile[t.Start.File]
		if app == nil {
			app = &cluster.App{Name: t.Start.File, Kind: cluster.Files, Position: finding.Position{File: t.Start.File},
				Reads: []string{t.Start.File}}
			byFile[app.File], apps = app, append(apps, app)
		}
		f := finding.NotRead.New("The Karpenter objects in this text were not read, so they are not checked. "+t.Cause,
			"Pipe what it expands to into karpenter-render check -.").At(t.Headers()[0].Position)
		f.Basis = s.basisOfProject(t.Start.File)
		app.Unread.Add(f)
	}
	return apps
}

// isManifest is false for YAML of another kind that only holds an object somewhere, as a workflow or a chart's values may.
func (s search) isManifest(o *manifest.Object) bool {
	isHeader := func(n *manifest.Node) bool {
		return slices.Contains([]string{"apiversion", "kind", "metadata", "spec", "items"}, strings.ToLower(n.Key))
	}
	return !o.Root.Is(manifest.Map) || slices.ContainsFunc(o.Root.Entries(), isHeader) || slices.Contains(s.named, o.File)
}

// isUnlisted finds a manifest that lies beside a kustomization, and that no kustomization reads.
func (s search) isUnlisted(app *cluster.App) bool {
	return source.IsManifestName(app.File) && !s.workspace.Kustomized(app.File) && !s.claimed[app.File] && s.isBesideKustomization(app.File) &&
		slices.ContainsFunc(app.Objects, karpenter.IsAnyProvider)
}

// isBesideKustomization is false for a file that the user has named.
func (s search) isBesideKustomization(file string) bool {
	return !slices.Contains(s.named, file) && slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool {
		return s.workspace.Kustomized(path.Join(path.Dir(file), name))
	})
}
