package discover

import (
	"context"
	"path"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// findKustomizations builds the top-level kustomizations that have to do with Karpenter.
func findKustomizations(ctx context.Context, s search) ([]*cluster.App, error) {
	var apps []*cluster.App
	for _, root := range s.workspace.Kustomizations() {
		built, err := s.workspace.Build(ctx, source.Spec{Path: root.Dir})
		if err != nil {
			return nil, err
		}
		app := &cluster.App{
			Name: root.Dir, Kind: cluster.Kustomization, Position: finding.Position{File: root.Path},
			Paths: []string{root.Dir}, Reads: root.Reads, Objects: relevant(built.Objects),
		}
		if built.Findings.Failed() {
			app.Unread, app.Objects = s.buildFailures(root, built), s.unpatchedResources(root)
		}
		apps = append(apps, app)
	}
	// A ConfigMap's value is found where it is written, since that has its lines.
	for _, app := range apps {
		for _, name := range app.Reads {
			if f, ok := s.workspace.File(name); ok && source.IsManifestName(name) && !s.seen[name] {
				s.seen[name] = true
				s.manifests.AddConfigMaps(f.Parse().Objects)
				s.manifests.Unread.Add(BrokenOthers(f.Parse().Objects)...)
			}
		}
	}
	return apps, nil
}

func relevant(objects []*manifest.Object) []*manifest.Object {
	var kept []*manifest.Object
	for _, o := range objects {
		if IsRelevant(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

var namesKind = regexp.MustCompile(`\bkind\W{1,4}(Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)\b`)

// buildFailures reports a failed build that reaches Karpenter's objects. A broken app that only
// mentions Karpenter is not our finding.
func (s search) buildFailures(root kustomize.Root, built source.Result) finding.List {
	hasObjects, fetchesKarpenter := false, false
	for _, name := range root.Reads {
		f, ok := s.workspace.File(name)
		if !ok {
			continue
		}
		if kustomize.IsKustomization(name) {
			hasObjects = hasObjects || namesKind.MatchString(f.Text())
			fetchesKarpenter = fetchesKarpenter || manifest.MentionsKarpenter(f.Text())
			continue
		}
		hasObjects = hasObjects || slices.ContainsFunc(f.Parse().Objects, func(o *manifest.Object) bool {
			return karpenter.IsAnyProvider(o) || o.Problem != nil && o.LooksLikeKarpenter()
		})
	}
	switch {
	case built.Obstacle != nil && (hasObjects || fetchesKarpenter):
		return finding.List{finding.NotRead.New(
			"This kustomization was not built, because "+built.Obstacle.Cause+". Objects that only its build gives are not checked.",
			"Pipe kustomize build, with the flags that you deploy it with, into karpenter-render render -.").At(finding.Position{File: root.Path})}
	case hasObjects, slices.Contains(s.named, root.Dir) && fetchesKarpenter:
		return built.Findings
	}
	return nil
}

// unpatchedResources returns what can be known of a kustomization that was not built: the objects of
// its local resources, if no layer changes them.
func (s search) unpatchedResources(root kustomize.Root) []*manifest.Object {
	var objects []*manifest.Object
	for _, name := range root.Reads {
		f, ok := s.workspace.File(name)
		if !ok || !kustomize.IsKustomization(name) || len(f.Parse().Objects) == 0 {
			continue
		}
		layer := manifest.FromText(f.Text()).Parsed().Root
		for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "components", "vars"} {
			if !layer.Get(key).Empty() {
				return nil
			}
		}
		for _, entry := range layer.Get("resources").Items() {
			if resource, ok := s.workspace.File(path.Join(path.Dir(name), entry.Text())); ok {
				objects = append(objects, relevant(resource.Parse().Objects)...)
			}
		}
	}
	return objects
}
