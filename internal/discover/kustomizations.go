package discover

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// findKustomizations builds the top-level kustomizations that have to do with Karpenter.
func (s search) findKustomizations(ctx context.Context) ([]*cluster.App, error) {
	var apps []*cluster.App
	roots := s.workspace.Kustomizations()
	if slices.ContainsFunc(roots, func(root kustomize.Root) bool { return root.IsIncomplete }) {
		s.overlayFolders = s.overlayFoldersOf(roots)
	}
	for _, root := range roots {
		if s.claimed[root.Path] || !root.IsRelevant && !s.wasOurs(root) && !s.mayBeOurs(root) {
			continue
		}
		tree, spec := s.treeOf(root.Dir), source.Spec{Path: root.Dir}
		built, err := tree.Build(ctx, spec)
		if err != nil {
			return nil, err
		}
		app := &cluster.App{
			Name: root.Dir, Kind: cluster.Kustomization, Position: finding.Position{File: root.Path},
			Paths: []string{root.Dir}, Reads: root.Reads, Objects: manifest.Filter(built.Objects, IsRelevant),
		}
		s.otherObjects[app] = manifest.Filter(built.Objects, func(o *manifest.Object) bool { return !IsRelevant(o) })
		reach := s.builder.Reach(tree, spec)
		if built.Findings.Failed() {
			app.Unread, app.Objects = s.buildFailures(root, built), s.unpatchedResources(root)
			for _, name := range root.Reads {
				if f, ok := s.workspace.File(name); ok && len(app.Unread) > 0 {
					app.Unbuilt = append(app.Unbuilt, manifest.Filter(f.Parse().Objects, karpenter.IsAnyProvider)...)
				}
			}
			setBasis(app.Unread, s.builder.Basis(tree, reach.Files))
		}
		if len(built.Skipped) > 0 && len(app.Unread) == 0 {
			err = s.builder.ReportSkipped(ctx, app, tree, built, reach)
		}
		if len(built.Skipped)+len(root.Charts) > 0 {
			app.Paths = nil // render would need the network, or a flag
		}
		if err != nil {
			return nil, err
		}
		for _, chart := range root.Charts {
			app.Reads = append(app.Reads, path.Join(chart, "Chart.yaml"))
			s.claimed[path.Join(chart, "Chart.yaml")] = true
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

// treeOf returns the repository of a kustomization or a chart. Outside git there is none to keep a build in, so one
// that the user names may reach anywhere, as in a render.
func (s search) treeOf(dir string) deliver.Tree {
	tree := s.builder.Here(path.Join(dir, "-"))
	if dir != "." && slices.Contains(s.named, dir) && !tree.IsRepository() {
		return deliver.Tree{Tree: tree.Unconfined()}
	}
	return tree
}

// setBasis says what some places that were not read depend on.
func setBasis(findings finding.List, basis string) {
	for i, f := range findings {
		if f.Code == finding.NotRead && f.Basis == "" {
			findings[i].Basis = basis
		}
	}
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
			return karpenter.IsAnyProvider(o) || o.IsBrokenKarpenter()
		})
	}
	switch {
	case len(built.Skipped) > 0 && !root.IsIncomplete && (hasObjects || fetchesKarpenter):
		return finding.List{finding.NotRead.New(
			"This kustomization does not build without "+deliver.ShowURL(built.Skipped[0].Name)+", which is remote. "+
				"Objects that only its build gives are not checked.", deliver.Supply).At(finding.Position{File: root.Path})}
	case built.Obstacle != nil && (hasObjects || fetchesKarpenter):
		return finding.List{finding.NotRead.New(
			"This kustomization was not built, because "+built.Obstacle.Cause+". Objects that only its build gives are not checked.",
			"Pipe kustomize build, with the flags that you deploy it with, into karpenter-render check -.").At(finding.Position{File: root.Path})}
	case hasObjects, slices.Contains(s.named, root.Dir) && fetchesKarpenter, s.wasOurs(root):
		return built.Findings
	case s.mayBeOurs(root):
		return finding.List{finding.NotRead.New(built.Findings[0].Message+" It may be meant to deliver Karpenter objects.",
			"Fix it until kustomize build succeeds.").At(finding.Position{File: root.Path})}
	}
	return nil
}

// wasOurs finds the kustomization whose broken entry is the one that led to Karpenter's objects.
func (s search) wasOurs(root kustomize.Root) bool {
	if s.earlier.apps[root.Path] {
		return true
	}
	isBeside := func(o *manifest.Object) bool { return karpenter.IsAnyProvider(o) && path.Dir(o.File) == root.Dir }
	return root.IsIncomplete && (root.Dir != "." && slices.Contains(s.named, root.Dir) || slices.ContainsFunc(s.manifests.Objects, isBeside))
}

// mayBeOurs finds an incomplete kustomization that lies above Karpenter's objects, or beside an overlay that has them.
func (s search) mayBeOurs(root kustomize.Root) bool {
	if !root.IsIncomplete {
		return false
	}
	isBelow := func(o *manifest.Object) bool { return karpenter.IsAnyProvider(o) && cluster.IsWithin(root.Dir, o.File) }
	if manifest.MentionsKarpenter(path.Base(root.Dir)) || slices.ContainsFunc(s.manifests.Objects, isBelow) {
		return true
	}
	text, _ := s.workspace.Read(root.Path)
	return strings.Contains(text, "../") && slices.Contains(s.overlayFolders, path.Dir(root.Dir))
}

// overlayFoldersOf returns the folders that hold an overlay of a base with Karpenter's objects, or such a base that nothing includes.
func (s search) overlayFoldersOf(roots []kustomize.Root) []string {
	var folders []string
	for _, root := range roots {
		for _, name := range root.Reads {
			f, ok := s.workspace.File(name)
			isShared := !cluster.IsWithin(root.Dir, name) || path.Base(root.Dir) == "base"
			if ok && isShared && !slices.Contains(folders, path.Dir(root.Dir)) && slices.ContainsFunc(f.Parse().Objects, karpenter.IsAnyProvider) {
				folders = append(folders, path.Dir(root.Dir))
			}
		}
	}
	return folders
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
				objects = append(objects, manifest.Filter(resource.Parse().Objects, IsRelevant)...)
			}
		}
	}
	return objects
}
