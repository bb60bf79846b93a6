package discover

import (
	"context"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// findFiles takes what no other finder has: plain manifests, heredocs, and templates outside charts.
func findFiles(_ context.Context, s search) ([]*cluster.App, error) {
	apps := cluster.FileApps(s.manifests.Objects)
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
		app.Unread.Add(finding.NotRead.New("The Karpenter objects in this text were not read, so they are not checked. "+t.Cause,
			"Pipe what it expands to into karpenter-render render -.").At(t.Headers()[0].Position))
	}
	return apps, nil
}
