package discover

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// Workloads are looked for in a second search, once the NodePools of both sides say which words matter. Nothing that it
// finds becomes an app, a cluster or a finding, and the workspace has kept the builds of the first.

// A podSearch is what the first search leaves for the second.
type podSearch struct {
	search
	// clusters are as they were found: a comparison renames the base's.
	clusters []cluster.Cluster
	// stream holds the objects of an input that has no files.
	stream []*manifest.Object
	// now gives the name that a file has after the change.
	now func(file string) string
	// placing holds the text of each file that chooses nodes for pods, by their labels, taints or size.
	placing map[string]string
}

// FindWorkloads gives the clusters their workloads. The base is nil if there is no change, and its files must still be there otherwise.
// The function gives the name that a file of the base has now.
func FindWorkloads(ctx context.Context, head, base *Result, now func(file string) string) error {
	head.pods.now = func(file string) string { return file }
	sides := []*Result{head}
	if base != nil {
		base.pods.now, sides = now, append(sides, base)
	}
	w := wantedIn(sides)
	found := make([][]*cluster.App, len(sides))
	// An app that matters on one side is built on the other too, since the change may have removed the word.
	for turn := 0; turn < 2*len(sides)-1; turn++ {
		i := turn % len(sides)
		known := len(w.apps)
		var err error
		if found[i], err = sides[i].pods.find(ctx, w); err != nil {
			return err
		}
		for _, app := range found[i] {
			w.apps[sides[i].pods.keyOf(app)] = true
		}
		if turn > 0 && len(w.apps) == known {
			break
		}
	}
	for i, side := range sides {
		side.placeWorkloads(found[i])
	}
	return nil
}

func (p *podSearch) readPlacing(largest fit.Size) {
	p.placing = map[string]string{}
	if p.workspace == nil {
		return
	}
	files, room := p.sortedFiles(), manifest.MaxInput
	// A batch bounds what is held before it is counted.
	for batch := range slices.Chunk(files, 64) {
		texts := iter.Map(batch, func(f *source.PodFile) string {
			if text := f.Text(); f.Places || largest.MayNotHold(text) {
				return text
			}
			return ""
		})
		for i, text := range texts {
			if text != "" && len(text) <= room {
				p.placing[batch[i].Path], room = text, room-len(text)
			}
		}
	}
}

func (p *podSearch) sortedFiles() []source.PodFile {
	return slices.SortedFunc(slices.Values(p.workspace.PodFiles()), func(a, b source.PodFile) int { return strings.Compare(a.Path, b.Path) })
}

func (p *podSearch) placeholders() manifest.Placeholders {
	if p.manifests == nil || len(p.manifests.placeholders) == 0 {
		return manifest.Placeholders{}
	}
	var patterns []string
	for _, one := range p.manifests.placeholders {
		patterns = append(patterns, "(?:"+one.Extra.String()+")")
	}
	extra, _ := regexp.Compile(strings.Join(patterns, "|")) // each has compiled
	return manifest.Placeholders{Extra: extra}
}

func (p *podSearch) keyOf(app *cluster.App) string {
	if app.IsDeclared() {
		return app.Key()
	}
	return p.now(app.File)
}

// find returns the apps that hold workloads. They have no other objects.
func (p *podSearch) find(ctx context.Context, w wanted) ([]*cluster.App, error) {
	if p.workspace == nil {
		return []*cluster.App{{Kind: cluster.Files, Workloads: p.stream}}, nil
	}
	// files are true if they are worth a build, and false if they are only worth parsing.
	files := map[string]bool{}
	for _, f := range p.sortedFiles() {
		text, places := p.placing[f.Path]
		if isWanted := w.all || w.apps[p.now(f.Path)] || places && w.holds(text); isWanted || places {
			files[f.Path] = isWanted
		}
	}
	if len(files)+len(w.apps) == 0 {
		return nil, nil
	}
	s := p.search
	options := deliver.Options{Repos: s.options.Repos, Base: s.options.Base, Had: maps.Clone(w.apps), Wants: w.holds}
	s.builder = deliver.New(s.workspace, options)
	defer s.builder.Close()
	s.claimed, s.starts, s.otherObjects = map[string]bool{}, map[string]start{}, map[*cluster.App][]*manifest.Object{}
	apps, err := s.findWorkloadApps(ctx, files, func(file string) bool { return w.apps[p.now(file)] })
	if err != nil {
		return nil, err
	}
	var kept []*cluster.App
	written := map[string][]*manifest.Object{}
	for _, app := range apps {
		if len(app.Workloads) > 0 {
			p.locate(app, written)
			kept = append(kept, &cluster.App{
				Name: app.Name, Kind: app.Kind, Position: app.Position, Destination: app.Destination, Objects: app.Workloads, Workloads: app.Workloads,
			})
		}
	}
	s.builder.NameRevisions(kept)
	return kept, nil
}

// placeWorkloads gives each app's workloads to the clusters that get it.
func (r *Result) placeWorkloads(apps []*cluster.App) {
	p := r.pods
	placeholders := p.placeholders()
	pools := make([][]fit.Pool, len(p.clusters))
	for i, c := range p.clusters {
		pools[i] = fit.Pools(c.Objects(), placeholders)
	}
	all, nodeGroups := slices.Concat(pools...), sync.OnceValue(p.nodeGroupLabels)
	for _, app := range apps {
		workloads := fit.WorkloadsOf(app.Workloads, placeholders)
		for i := range workloads {
			if workloads[i].App, workloads[i].NodeGroups = p.keyOf(app), nodeGroups(); app.Destination.IsZero() {
				workloads[i].Anywhere = all
			}
		}
		receivers, isGuess := cluster.Receivers(p.clusters, app)
		if len(receivers) == 0 {
			r.Workloads = append(r.Workloads, workloads...)
		}
		for _, i := range receivers {
			var elsewhere []fit.Pool
			for _, other := range receivers {
				if isGuess && other != i {
					elsewhere = append(elsewhere, pools[other]...)
				}
			}
			for _, w := range workloads {
				w.Elsewhere = elsewhere
				r.Clusters[i].Workloads = append(r.Clusters[i].Workloads, w)
			}
		}
	}
}
